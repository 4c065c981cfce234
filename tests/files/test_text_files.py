"""Text files as people save them: the same sample, or a stop that names the cause."""

import numpy as np
import pandas as pd
import pytest

import schubert_lp as sl
from schubert_lp.files import read_sample

ROWS = [["1234.5", "-2", "0.25"], ["3", "4.75", "-1"], ["0.1", "6", "7"], ["-8", "0.125", "9.5"]]
CLEAN = "1234.5,-2,0.25\n3,4.75,-1\n0.1,6,7\n-8,0.125,9.5\n"
NAMED = "x,y,z\n" + CLEAN
SPACED = CLEAN.replace(",", " ")
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def prefixed(*starts, text=CLEAN):
    return "".join(a + b for a, b in zip(starts, text.splitlines(True), strict=True))


SAME = {
    "clean": CLEAN,
    "header": NAMED,
    "names i, j, k": "i,j,k\n" + CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "Excel's Unicode Text": NAMED.replace(",", "\t").encode("utf-16"),
    "windows line ends": NAMED.replace("\n", "\r\n"),
    "old mac line ends": NAMED.replace("\n", "\r"),
    "no last line end": CLEAN[:-1],
    "tabs": NAMED.replace(",", "\t"),
    "spaces": "  " + CLEAN.replace(",", "   "),
    "spaces after commas": NAMED.replace(",", ", "),
    "markdown": "|x|y|z|\n|---|---|---|\n|" + CLEAN.replace(",", "|").replace("\n", "|\n|")[:-1],
    "title": "Survey of 4 sites\n\n" + NAMED,
    "title without header": "2024 survey\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + NAMED,
    "title in words": "Survey of 2024\n" + SPACED,
    "octave's display": "X =\n\n" + SPACED,
    "metadata": "Exported,2024-01-02\nRows,4\n" + NAMED,
    "units": "x,y,z\nkg,-,m\n" + CLEAN,
    "units that are dashes": "x,y,z\n-,-,-\n" + CLEAN,
    "comments": "# a, b\n% c\n" + CLEAN.replace("\n0.1", "\n#9,9,9\n0.1"),
    "empty rows": NAMED.replace("\n3", "\n\n  \n,,\n3") + ",,\n",
    "page break": SPACED.replace("\n3", "\n\f\n3"),
    "trailing separator": NAMED.replace("\n", ",\n"),
    "excel's sep line": "sep=;\n" + GERMAN,
    "decimal commas": "x;y;z\n" + GERMAN,
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "quoted": '"' + NAMED.replace(",", '","').replace("\n", '"\n"')[:-1],
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands spaces": GERMAN.replace("1234", "1\u00a0234"),
    "other spellings": CLEAN.replace("1234.5", "1.2345D+03").replace("-2", "−4/2"),
    "percentages": "123450%,-2,25 %\n300%,4.75,-100%\n10.0%,6,700%\n-800%,0.125,950%\n",
    "write.csv": '"","x","y","z"\n' + prefixed('"1",', '"7",', '"3",', '"9",'),
    "write.table": '"x" "y" "z"\n' + prefixed('"1" ', '"2" ', '"3" ', '"4" ', text=SPACED),
    "R's display": " [,1] [,2] [,3]\n" + prefixed("[1,] ", "[2,] ", "[3,] ", "[4,] ", text=SPACED),
    "pandas": ",0,1,2\n" + prefixed("0,", "1,", "2,", "3,"),
    "pandas, twice": ",Unnamed: 0,x,y,z\n" + prefixed("0,0,", "1,1,", "2,2,", "3,3,"),
    "labels": prefixed("a,", "i,", '"c,\n#d",', "Zoë,"),
    "dates": "day,x,y,z\n" + prefixed("2024-01-02,", "1/3/2024,", "04.01.2024,", "5 Jan 2024,"),
    "labels in another encoding": prefixed("é,", "ü,", "c,", "d,").encode("cp1252"),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_a_file_as_saved_gives_the_clean_sample(text, read, holds):
    assert holds(read(text), ROWS)


def test_the_comparison_notices_a_changed_digit_or_sign(read, holds):
    assert not holds(read(CLEAN.replace("4.75", "4.76")), ROWS)
    assert not holds(read(CLEAN.replace("3,4.75,-1", "-3,-4.75,1")), ROWS)


@pytest.mark.parametrize(
    "cell", ["1-2i", "1-2j", "(1-2j)", "1 - 2i", "(1,-2)", "1.0e+00+-2.0e+00j", "1 - 2im", "1-2*I"]
)
@pytest.mark.parametrize("separator", ["\t", " "])
def test_complex_numbers_are_read_in_each_spelling(cell, separator, read, holds):
    text = f"{cell}{separator}3\ni{separator}-0.5j\n"
    assert holds(read(text), [[(1, -2), (3, 0)], [(0, 1), (0, "-1/2")]])


STOPS = {
    "empty cell": (NAMED.replace("4.75", ""), r"row 2 \[line 3\], column y: .*empty"),
    "NA": (CLEAN.replace("4.75", "NA"), "row 2, column 2: 'NA' is not a finite.*--columns"),
    "infinity": (CLEAN.replace("4.75", "inf"), "row 2, column 2: 'inf'"),
    "first row missing": ("NA,NA,NA\n" + CLEAN, "row 1, column 1: 'NA'"),
    "first row broken": ("abc,def,1\n" + CLEAN, "row 1, column 1: 'abc'.*--header"),
    "first row short": ("1,2\n" + CLEAN, "line 1 has 2 cells, but line 2 has 3"),
    "only a label": ("s,x,y,z\na,,,\n" + prefixed("b,", "c,", "d,", "e,"), r"\[a, line 2\]"),
    "spreadsheet error": (CLEAN + "#N/A,1,2\n", "row 5, column 1: '#N/A'"),
    "narrow column": (CLEAN + "####,1,2\n", "row 5, column 1: '####'"),
    "ragged": (CLEAN + "1,2,3,4\n", "ragged: line 5 has 4 cells, but line 1 has 3"),
    "second header": (NAMED + NAMED, r"row 5 \[line 6\], column x: 'x'"),
    "open quote": (CLEAN + '"1,2,3\n4,5,6\n', "line 5 has a quote"),
    "accountant's minus": (CLEAN.replace("-2", "(2)"), r"row 1, column 2: '\(2\)'"),
    "some percentages": (
        NAMED.replace("0.25", "0.25%"),
        "column z: '0.25%' has a % sign, but '-1'",
    ),
    "currency": (NAMED.replace("\n", "€\n"), "column z€: '0.25€'.*--columns 1-2"),
    "only commas or thousands": ("1,200;2,500\n3,100;1,750\n2,000;4,250\n", "'1,200'.*--decimal"),
    "months": ("t,x,y\n2020/01,1,2\n2020/02,3,5\n2020/03,4,1\n", "months.*--columns"),
    "empty named column": ("x,y,z\n1,,2\n3,,5\n4,,1\n", "column y.*--columns 1,3"),
    "empty inner column": ("1,,2\n3,,5\n4,,1\n", "column 2: .*empty.*--columns 1,3"),
    "counter": ("id,x,y,z\n" + prefixed("1,", "2,", "3,", "4,"), "id just counts.*--columns 2-4"),
    "unnamed counter": ("".join(f"{i},0.{i}5,1.5\n" for i in range(9)), "1 just counts"),
    "total": (prefixed("a,", "b,", "c,", "Total,"), "row 4 .* 'Total'.*--skip-rows 4"),
    "wide": ("1,2,4\n4,5,7\n", "--transpose.*--no-transpose"),
    "variables in rows": (
        "gene,ann,bob,cy\nx,1,2,4\ny,4,5,7\n",
        "3 coordinates but only 2 rows.*--transpose.*--no-transpose.*--shrinkage",
    ),
    "pandas' names over integers": ("0,1,2\n4,5,7\n1,1,3\n2,9,4\n", "--header or --no-header"),
    "quantiles as names": ("5%,50%,95%\n" + CLEAN, "'5%' has a % sign.*--header"),
    "whole numbers as names": ("4,9,30\n" + "1.5,2.5,0.5\n" * 8, "--header or --no-header"),
    "numbers beside a corner": (",9,4\na,1,5\nb,4,2\nc,3,3\n", "--header or --no-header"),
    "years": ("state,2019,2020\na,1,5\nb,4,2\nc,3,3\n", "--header or --no-header"),
    "comma or thousands": ('"1,234",5\n"2,500",7\n', "'1,234'.*--decimal"),
    "point or thousands": ("1.234;5\n2.500;7\n", "'1.234'.*--decimal"),
    "both marks": ("1,5;2\n2.5;7\n", "decimal point, but row 1, column 1: '1,5'"),
    "zero is no thousand": ("0,125;2\n2.5;7\n", "decimal comma"),
    "spaced thousands": ("1 234,5;2 345,6\n3 456,7;4 567,8\n" * 2, "'1 234,5'"),
    "decimal commas between commas": ("x,y\n1,5,2,5\n3,5,4,5\n", "2 names, but the rows have 4"),
    "zero row": (CLEAN + "0,0.0,-0\n", "row 5 is zero.*--drop-zero-rows"),
    "one column": ("1\n2\n5\n", "0 < r < m"),
    "header only": ("x,y,z\n", "no row of numbers"),
    "nothing": ("", "it is empty"),
    "UTF-16 with no byte-order mark": (
        CLEAN.replace(",", "\t").encode("utf-16-be"),
        "must be UTF-8",
    ),
}


@pytest.mark.parametrize(("text", "message"), STOPS.values(), ids=STOPS)
def test_a_doubtful_file_stops_with_one_line(text, message, read):
    with pytest.raises(sl.InvalidInput, match=message) as caught:
        read(text)
    assert "data.csv: " in str(caught.value)
    assert "\n" not in str(caught.value)


def test_the_flag_in_a_message_settles_the_doubt(read, holds):
    text = STOPS["pandas' names over integers"][0]
    assert (read(text, header=True).n, read(text, header=False).n) == (3, 4)
    assert (read(text, skip_rows=1).n, read(text, keep_rows=1).n) == (3, 4)
    text = STOPS["comma or thousands"][0]
    assert holds(read(text, decimal="point"), [[1234, 5], [2500, 7]])
    assert holds(read(text, decimal="comma"), [["1.234", 5], ["2.5", 7]])
    assert holds(read(STOPS["counter"][0], columns="2-4"), ROWS)
    assert holds(read(STOPS["wide"][0], transpose=True), [[1, 4], [2, 5], [4, 7]])
    assert holds(read(STOPS["wide"][0], transpose=False), [[1, 2, 4], [4, 5, 7]])
    assert holds(read(STOPS["variables in rows"][0], transpose=True), [[1, 4], [2, 5], [4, 7]])


def test_small_whole_numbers_in_the_first_row_are_data(read):
    assert read("1,2,3\n4,5,7\n1,1,3\n2,9,4\n").n == 4
    assert read("0,1\n1,0\n1,1\n").n == 3


WRITERS = {
    "savetxt": np.savetxt,
    "savetxt, header": lambda path, x: np.savetxt(path, x, delimiter=",", header="a,b,c"),
    "to_csv": lambda path, x: pd.DataFrame(x).to_csv(path),
    "to_csv, no index": lambda path, x: pd.DataFrame(x).to_csv(path, index=False),
    "to_csv, commas": lambda path, x: pd.DataFrame(x).to_csv(path, sep=";", decimal=","),
    "to_csv, quoted": lambda path, x: pd.DataFrame(x).to_csv(path, quoting=1),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
@pytest.mark.parametrize("n", [5, 700])
def test_float64_recovers_the_floats_that_were_saved(write, n, tmp_path, holds):
    rng = np.random.default_rng(n)
    points = rng.standard_normal((n, 3)) * 10.0 ** rng.integers(-9, 9, (n, 3))
    write(tmp_path / "x", points)
    assert holds(read_sample(tmp_path / "x", float64=True), points.tolist())
    assert not holds(read_sample(tmp_path / "x"), points.tolist())


@pytest.mark.parametrize("noise", ["", "\n", ",,\n", "#1,2,3\n", '"two\nlines",1,2\n'])
def test_a_bad_cell_far_down_is_named_by_its_line(noise, read):
    text = "s,x,y\n" + "a,1.5,2\n" * 400 + noise + "b,3,5\n" * 400 + "last,7,oops\n"
    line = text.count("\n")
    with pytest.raises(sl.InvalidInput, match=rf"\[last, line {line}\], column y: 'oops'"):
        read(text)


def test_a_change_of_width_far_down_is_ragged(read):
    with pytest.raises(sl.InvalidInput, match="line 201 has 3 cells"):
        read("1.5,2\n" * 200 + "1,2,3\n" * 50)


def test_a_long_file_that_ends_within_a_quote_is_cut_off(read):
    with pytest.raises(sl.InvalidInput, match="line 301 has a quote"):
        read('"1.5","2.25"\n' * 300 + '"1.5","2.2')
