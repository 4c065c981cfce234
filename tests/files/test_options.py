"""The reading flags, and what a reading says of itself."""

import json
import pickle
from fractions import Fraction

import click
import pytest
from click.testing import CliRunner

import schubert_lp as sl
from schubert_lp.cli import reading as cli
from schubert_lp.files import read_sample
from schubert_lp.inputs.arrays import as_sample

TEXT = "site,x,y,w\na,0.1,2,1\nb,3,-4,0.5\nc,5,7,2\nd,-1,1/3,1\n"
POINTS = [[Fraction(v) for v in p] for p in [["0.1", 2], [3, -4], [5, 7], [-1, "1/3"]]]


@pytest.mark.parametrize("columns", ["x,y", "X, Y", "2-3", "2,y", ["x", "y"], [2, 3], range(2, 4)])
def test_columns_are_picked_by_name_or_number(columns, read, holds):
    assert holds(read(TEXT, columns=columns), POINTS)


def test_columns_come_in_the_order_given(read, holds):
    assert holds(read(TEXT, columns="y,x"), [point[::-1] for point in POINTS])


def test_a_column_of_weights_is_no_coordinate(read, holds):
    reading = read(TEXT, weights="w")
    assert holds(reading, POINTS)
    assert reading.whole_weights.tolist() == [2, 1, 4, 2]


@pytest.mark.parametrize(
    ("center", "point"),
    [
        ("mean", [Fraction(71, 40), Fraction(4, 3)]),
        ("median", [Fraction(31, 20), Fraction(7, 6)]),
        ("0.3,1/7", [Fraction(3, 10), Fraction(1, 7)]),
        ([0.3, 1], [Fraction(0.3), 1]),
    ],
)
def test_the_centre_is_subtracted_exactly(center, point, read, holds):
    moved = [[x - point[0], y - point[1]] for x, y in POINTS]
    assert holds(read(TEXT, columns="x,y", center=center), moved)


def test_complex_points_have_a_mean_but_no_median(read, holds):
    assert holds(read("1+i,2\n3-3i,0\n", center="mean"), [[(-1, 2), (1, 0)], [(1, -2), (-1, 0)]])
    assert holds(read("1,2\n3,0\n", center="i,0"), [[(1, -1), (2, 0)], [(3, -1), (0, 0)]])
    with pytest.raises(sl.InvalidInput, match="no median"):
        read("1+i,2\n3-3i,0\n", center="median")


def test_float64_rounds_the_data_the_centre_and_the_weights(read, holds):
    reading = read("0.1,1/3,0.1\n2,5,0.3\n", weights=3, center="0.7,0", float64=True)
    seven = Fraction(0.7)
    assert holds(reading, [[Fraction(0.1) - seven, 1 / 3], [2 - seven, 5]])
    assert Fraction(*reading.whole_weights) == Fraction(0.1) / Fraction(0.3)


def test_rows_keep_their_place_in_the_file_after_others_are_dropped(read):
    text = "s,x,y,w\na,1,1,3\n\nb,2,5,1\nc,1,1,7\nd,3,4,2\n"
    with pytest.raises(sl.InvalidInput, match=r"row 1 \[a, line 2\] equals the centre"):
        read(text, weights="w", center="1,1")
    reading = read(text, weights="w", center="1,1", drop_zero_rows=True)
    assert [reading.name(i) for i in range(reading.n)] == ["2 [b, line 4]", "4 [d, line 6]"]
    assert reading.whole_weights.tolist() == [1, 2]
    assert reading.source["dropped_rows"] == [1, 3]


def test_a_row_holds_its_basis_vectors_one_after_another(read, holds):
    reading = read("1,2,3,4,5,7\n", rank=2)
    assert (reading.n, reading.m, reading.r) == (1, 3, 2)
    assert holds(reading, [[1, 2, 3], [4, 5, 7]])


def test_transposing_swaps_names_and_labels(read, holds):
    reading = read(",p,q,s\nx,1,4,2\ny,3,5,9\nw,1,1,2\n", transpose=True, weights="w")
    assert holds(reading, [[1, 3], [4, 5], [2, 9]])
    assert reading.name(1) == "2 [q, file column 3]"
    assert reading.source["columns"] == ["x", "y"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TEXT, {"columns": "x,q"}, "no column is 'q'.*site, x, y, w"),
        (TEXT, {"columns": [0, 1]}, "numbered 1 to 4"),
        (TEXT, {"columns": "x,2"}, "twice"),
        (TEXT, {"columns": "site,x"}, "column site: 'a'"),
        (TEXT, {"columns": "x,w", "weights": "w"}, "weights and a coordinate"),
        (TEXT, {"weights": "y"}, r"weight of row 2 \[b, line 3\] is -4"),
        (TEXT, {"weights": [1, 2, 3, 4]}, "names a column"),
        (TEXT, {"center": "1,2"}, "3 numbers"),
        (TEXT, {"center": "1,2,x"}, "--center, entry 3"),
        (TEXT, {"rank": 0}, "rank must be at least 1"),
        (TEXT, {"rank": 1.5}, "whole number"),
        (TEXT, {"rank": 2}, "rank 2.*3 columns"),
        (TEXT, {"rank": 3}, "0 < r < m"),
        (TEXT, {"array": "X"}, "no array is named 'X'"),
        ("x,x,y\n1,2,4\n", {"columns": "x,y"}, "2 columns are named"),
        (
            "k,p,q\n1,5,6\n2,7,9\n3,4,4\n",
            {"transpose": True},
            r"row 1 \[k, file column 1\] just counts",
        ),
        ("1,2,3,4,5,7\n", {"rank": 2, "center": "mean"}, "rank 1"),
        ("# c\n1,2,3,4,5,7\n1,2,3,2,4,6\n", {"rank": 2}, r"row 2 \[line 3\] has rank 1, not 2"),
        ("1,2\n3,4i\n", {"field": "real"}, "row 2 has a complex entry"),
        ("1,2\n3,1e400\n", {"float64": True}, "row 2, column 2.*too large"),
        ("0,0\n0,0\n", {"drop_zero_rows": True}, "every row is zero"),
    ],
)
def test_a_flag_that_does_not_fit_the_file_is_refused(text, options, message, read):
    with pytest.raises(sl.InvalidInput, match=message):
        read(text, **options)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(sl.InvalidInput, match=r"cannot read .*nope\.csv: No such file"):
        read_sample(tmp_path / "nope.csv")
    with pytest.raises(sl.InvalidInput, match="cannot read"):
        read_sample(tmp_path)


def test_a_reading_says_how_the_file_was_read(read):
    reading = read(TEXT, columns="x,y")
    assert "n = 4, m = 2, r = 1, real" in str(reading)
    assert "columns used: x, y\n  left out: site (labels); w (not picked)" in str(reading)
    source = json.loads(json.dumps(reading.sample.source))
    assert source["left_out"][1] == {"column": "w", "why": "not picked"}
    assert str(reading.sample).startswith("the sample of 4")


def test_a_reading_pickles_and_serves_as_a_sample(read):
    reading = pickle.loads(pickle.dumps(read(TEXT, weights="w")))
    assert reading.name(2) == "3 [c, line 4]"
    assert as_sample(reading).whole_weights.tolist() == [2, 1, 4, 2]


def test_a_label_cannot_put_control_codes_in_a_message(read):
    assert read('"\x1b[31ma\nb",1,2\nc,3,5\n').name(0) == "1 [?[31ma b]"


def test_a_command_reads_standard_input_and_keeps_its_note_off_stdout():
    @click.command()
    @cli.sample_options
    def command(**options):
        click.echo(cli.read("-", **options).n)

    result = CliRunner().invoke(command, ["--weights", "w", "--center", "mean"], TEXT)
    assert result.stdout == "4\n"
    assert result.stderr.startswith("read standard input: n = 4, m = 2")


GAPS = "s,x,y,w\na,1,2,1\nb,NA,5,1\nc,3,,1\nd,4,7,\ne,2,9,3\n"


@pytest.mark.parametrize("separator", ",;")
def test_missing_cells_stop_unless_their_rows_may_be_dropped(separator, read, holds):
    text = GAPS.replace(",", separator)
    with pytest.raises(sl.InvalidInput, match=r"row 2 \[b, line 3\], column x.*--drop-missing"):
        read(text)
    reading = read(text, weights="w", drop_missing=True)
    assert holds(reading, [[1, 2], [2, 9]])
    assert "dropped as missing: row 2 [b, line 3], row 3 [c, line 4], row 4" in str(reading)
    assert read(text, columns="x,y", drop_missing=True).source["dropped_rows"] == [2, 3]
    with pytest.raises(sl.InvalidInput, match="'inf'"):
        read(text.replace("NA", "inf"), drop_missing=True)


def test_a_row_of_weight_zero_may_hold_anything_missing(read, holds):
    reading = read("x;y;w\n1,5;2;1\nNA;0;0\n0;0;0\n3;5;0,5\n", weights="w")
    assert holds(reading, [[1.5, 2], [3, 5]])
    assert (reading.numbers.tolist(), reading.whole_weights.tolist()) == ([0, 3], [2, 1])


GROUPED = "g,x,y,z,w\n7,1,0,2,3\n2,5,1,1,1\n7,0,1,3,3\n4,1,2,9,2\n"


def test_rows_with_one_label_span_one_subspace(read, holds):
    reading = read(GROUPED, group="g", weights="w")
    assert holds(reading, [[1, 0, 2], [0, 1, 3], [5, 1, 1], [1, 2, 9]])
    assert (reading.ranks, reading.whole_weights.tolist()) == ((1, 2), [3, 1, 2])
    assert (reading.name(2), reading.source["r"]) == ("3 [4]", None)
    assert read(GROUPED.replace("0,1,3", "0,NA,3"), group="g", drop_missing=True).n == 2


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (GROUPED.replace("3,3", "3,4"), {}, r"weight of row 3 .* differs from that of row 1"),
        (GROUPED.replace("0,1,3", "2,0,4"), {}, r"row 1 \[7\] has rank 1, not 2"),
        (GROUPED + "7,1,1,1,3\n", {}, r"row 1 \[7\] has r = 3 and m = 3"),
        (GROUPED + ",1,1,1,3\n", {}, "column g: the group is empty"),
        (GROUPED, {"rank": 2}, "no --rank"),
        (GROUPED, {"center": "mean"}, "rank 1"),
    ],
)
def test_groups_that_span_no_subspace_are_refused(text, options, message, read):
    with pytest.raises(sl.InvalidInput, match=message):
        read(text, group="g", weights="w", **options)


def test_points_may_be_zero_and_have_one_coordinate(read, saved, holds):
    assert holds(read("x\n1.5\n0\n-2\n", points=True), [[1.5], [0], [-2]])
    assert holds(read_sample(saved("[1.5, 0, -2]", "a.json"), points=True), [[1.5], [0], [-2]])
    with pytest.raises(sl.InvalidInput, match="takes points"):
        read("1,2,3,4,5,7\n", rank=2, points=True)


def test_every_flag_reaches_the_reader(run, saved):
    path = saved(GROUPED + "5,1,NA,1,1\n6,2,2,1,1\n")
    flags = ("--group", "g", "--weights", "w", "--drop-missing", "--skip-rows", 6, "--keep-rows", 1)
    source = json.loads(run("classify", path, *flags, "--format", "json").stdout)["input"]
    assert (source["n"], source["dropped_as"]) == (3, {"skipped": [6], "missing": [5]})
