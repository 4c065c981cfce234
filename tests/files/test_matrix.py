"""Another program's matrix, as each program saves it."""

import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.io

import schubert_lp as sl
from schubert_lp.core.scalars import exact_entry
from schubert_lp.files import read_matrix
from schubert_lp.files.matrix import read_location_and_scatter
from schubert_lp.inputs.candidates import in_order_of

REAL = np.array([[2, 0.5, -1], [0.5, 3, 0.25], [-1, 0.25, 4]])
COMPLEX = REAL + 1j * np.array([[0, -1, 2], [1, 0, 0.5], [-2, -0.5, 0]])


def values(path, **options):
    matrix = read_matrix(path, **options)
    return [[complex(*(Fraction(*p) for p in exact_entry(x))) for x in row] for row in matrix]


def as_mle_prints(path, a):
    def entry(x):
        return [str(x.real), str(x.imag)] if a.dtype == complex else str(x)

    rows = [[entry(x) for x in row] for row in a]
    path.write_text(json.dumps({"sigma": rows, "radius": "1e-50", "read": {"columns": [1, 2]}}))


WRITERS = {
    "a.txt": np.savetxt,
    "a.npy": np.save,
    "a.mat": lambda path, a: scipy.io.savemat(path, {"X": np.ones((3, 9)), "M": a}),
    "index.csv": lambda path, a: pd.DataFrame(a).to_csv(path),
    "no_index.csv": lambda path, a: pd.DataFrame(a).to_csv(path, index=False),
    "no_header.csv": lambda path, a: pd.DataFrame(a).to_csv(path, header=False),
    "names.csv": lambda path, a: pd.DataFrame(a, list("ijk"), list("ijk")).to_csv(path),
    "years.csv": lambda path, a: pd.DataFrame(a, [2001, 2005, 2009], [2001, 2005, 2009]).to_csv(
        path
    ),
    "shown.txt": lambda path, a: path.write_text(pd.DataFrame(a).to_string()),
    "a.xlsx": lambda path, a: pd.DataFrame(a).to_excel(path),
    "mle.json": as_mle_prints,
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("matrix", [REAL, COMPLEX], ids=["real", "complex"])
def test_a_matrix_from_python_is_read(name, matrix, tmp_path):
    WRITERS[name](tmp_path / name, matrix)
    assert values(tmp_path / name) == matrix.tolist()


@pytest.mark.parametrize(
    "text",
    [
        '"","V1","V2"\n"1",2+0i,0.5-1i\n"2",0.5+1i,3+0i\n',
        '"";"V1";"V2"\n"1";2+0i;0,5-1i\n"2";0,5+1i;3+0i\n',
        '"V1" "V2"\n"1" 2+0i 0.5-1i\n"2" 0.5+1i 3+0i\n',
        "       [,1]   [,2]\n[1,] 2.0+0i 0.5-1i\n[2,] 0.5+1i 3.0+0i\n",
        "# Octave\n# name: S\n# type: complex matrix\n# rows: 2\n (2,0) (0.5,-1)\n (0.5,1) (3,0)\n",
        "S =\n\n   2.0000 +      0i   0.5000 - 1.0000i\n   0.5000 + 1.0000i   3.0000 +      0i\n",
    ],
)
def test_a_matrix_from_r_or_octave_is_read(text, saved):
    assert values(saved(text)) == [[2, 0.5 - 1j], [0.5 + 1j, 3]]


def test_a_square_table_keeps_a_first_row_and_column_that_count(saved):
    assert values(saved("1,2,3\n2,5,6\n3,6,10\n")) == [[1, 2, 3], [2, 5, 6], [3, 6, 10]]


def test_entries_are_as_written_unless_float64_is_asked_for(saved):
    path = saved("0.1,0\n0,1\n")
    assert Fraction(*exact_entry(read_matrix(path)[0, 0])[0]) == Fraction(1, 10)
    assert Fraction(*exact_entry(read_matrix(path, float64=True)[0, 0])[0]) == Fraction(0.1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n3,4\n5,6\n", "square, but this is 3 by 2"),
        ("NaN,NaN\nNaN,NaN\n", "row 1, column 1: 'NaN' is not a finite number"),
        ("1,NA\nNA,2\n", "row 1, column 2: 'NA'"),
        (",0.5\n0.5,1\n", "row 1, column 1"),
        ('{"A":[[1,0],[0,1]],"B":[[2,0],[0,1]]}', "2 arrays"),
    ],
)
def test_what_is_no_matrix_is_refused(text, message, saved):
    with pytest.raises(sl.InvalidInput, match=message):
        read_matrix(saved(text))


@pytest.mark.parametrize("separator", ",; ")
def test_entries_may_have_thousands_of_digits(separator, saved):
    long = "1." + "3" * 6000
    path = saved(f"{long}{separator}0\n0{separator}{long}\n")
    assert read_matrix(path).tolist() == [[long, "0"], ["0", long]]


def test_one_number_is_a_matrix(saved):
    assert read_matrix(saved("2.5\n")).tolist() == [["2.5"]]


def test_the_caller_names_the_flag_that_picks_an_array(saved):
    with pytest.raises(sl.InvalidInput, match=r"pick one with --target$"):
        read_matrix(saved('{"A":[[1,0],[0,1]],"B":[[2,0],[0,1]]}'), flag="--target")


SAMPLE = sl.as_sample(pd.DataFrame(REAL + 0.125, columns=list("xyz")))
NAMED = pd.DataFrame(REAL, list("xyz"), list("xyz"))
SHUFFLED = {
    "both axes": NAMED.loc[list("zxy"), list("zxy")],
    "each axis in its own way": NAMED.loc[list("yzx"), list("zyx")],
    "with no row names": NAMED.loc[list("zxy"), list("zxy")].reset_index(drop=True),
    "with other names": NAMED.set_axis(["V1", "V2", "V3"], axis=1),
}


@pytest.mark.parametrize("frame", SHUFFLED.values(), ids=SHUFFLED)
def test_a_named_matrix_is_put_in_the_samples_order(frame, saved):
    for candidate in (frame, read_matrix(saved(frame.to_csv()))):
        assert (np.asarray(in_order_of(candidate, SAMPLE), float) == REAL).all()
    assert in_order_of(REAL, SAMPLE) is REAL


def test_names_that_contradict_the_samples_are_refused():
    with pytest.raises(sl.InvalidInput, match="'x' is coordinate 1 of the sample but column 2"):
        in_order_of(NAMED.set_axis(list("yxw"), axis=1), SAMPLE)


BOTH = np.vstack([[0, 1, 2], REAL])
WITH_A_LOCATION = {
    "a.csv": lambda path: np.savetxt(path, BOTH, "%g", ","),
    "named.csv": lambda path: (
        pd.DataFrame(BOTH, None, list("xyz"))
        .iloc[[0, 3, 1, 2], [2, 0, 1]]
        .to_csv(path, index=False)
    ),
    "a.npz": lambda path: np.savez(path, location=BOTH[0], sigma=REAL),
    "a.mat": lambda path: scipy.io.savemat(path, {"location": BOTH[0], "S": REAL}),
    "a.json": lambda path: path.write_text(
        json.dumps({"sigma": REAL.tolist(), "location": ["0", "1", "2"], "about": {"ranks": [1]}})
    ),
}


@pytest.mark.parametrize("name", WITH_A_LOCATION)
def test_a_location_is_read_with_its_scatter(name, tmp_path):
    WITH_A_LOCATION[name](tmp_path / name)
    parts = [in_order_of(part, SAMPLE) for part in read_location_and_scatter(tmp_path / name)]
    assert (np.vstack(parts).astype(float) == BOTH).all()


def test_a_scatter_without_its_location_is_refused(saved):
    with pytest.raises(sl.InvalidInput, match=r"m \+ 1 by m, but this is 2 by 2"):
        read_location_and_scatter(saved("2,1\n1,3\n"))


GERMAN = "x;y\n1,200;2,500\n-3,100;1,750\n2,000;-4,250\n1,100;1,300\n"
CANDIDATES = {
    "points": "2.125,1.000\n1.000,3.250\n",
    "points between semicolons": "2.125;1.0\n1.0;3.25\n",
    "commas or thousands": "2,125;1,000\n1,000;3,250\n",
}


@pytest.mark.parametrize("text", CANDIDATES.values(), ids=CANDIDATES)
def test_the_samples_decimal_mark_reaches_only_a_matrix_in_doubt(text, run, saved):
    sample, plain = saved(GERMAN), saved("[[2.125, 1], [1, 3.25]]", "plain.json")
    for command in (["certify", sample], ["mle", sample, "--shrinkage", "0.5", "--target"]):
        found, expected = (
            run(*command, path, "--decimal", "comma") for path in (saved(text, "m.csv"), plain)
        )
        assert (found.exit_code, found.stdout) == (0, expected.stdout)


def test_a_location_and_scatter_in_doubt_take_the_samples_mark(run, saved):
    command = ("certify", saved(GERMAN), "--nu", 3, "--decimal", "comma")
    found = run(*command, saved("1,500;1,250\n" + CANDIDATES["commas or thousands"], "a.csv"))
    expected = run(*command, saved("1.5,1.25\n" + CANDIDATES["points"], "b.csv"))
    assert (found.exit_code, found.stdout) == (0, expected.stdout)
