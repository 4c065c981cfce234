"""Samples from Python objects."""

import pickle
from decimal import Decimal
from fractions import Fraction

import gmpy2
import mpmath
import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import schubert_lp as sl
from schubert_lp.inputs.arrays import as_sample, sample_from

FLOATS = st.floats(allow_nan=False, allow_infinity=False)


@given(st.lists(FLOATS, min_size=2, max_size=5).filter(any))
def test_floats_are_taken_as_the_binary_numbers_that_they_are(holds, row):
    assert holds(as_sample(np.array([row])), [row])
    assert holds(as_sample([[*row, Fraction(1, 3)]]), [[*row, "1/3"]])


@pytest.mark.parametrize(
    "value",
    [
        *(0.375, "3/8", "375e-3", Fraction(3, 8), Decimal("0.375"), mpmath.mpf(0.375)),
        *(sympy.Rational(3, 8), sympy.Float(0.375), np.float32(0.375), np.longdouble(0.375)),
        gmpy2.mpq(3, 8),
    ],
    ids=lambda value: type(value).__name__,
)
def test_every_type_of_number_is_exact(value, holds):
    assert holds(as_sample([[value, 2**70 + 1]]), [["3/8", 2**70 + 1]])


@pytest.mark.parametrize("value", [1 - 2j, "1-2i", mpmath.mpc(1, -2), 1 - 2 * sympy.I])
def test_a_complex_entry_makes_the_field_complex(value, holds):
    sample = as_sample([[value, 3]])
    assert sample.field == "complex"
    assert holds(sample, [[(1, -2), (3, 0)]])


def test_a_complex_entry_in_the_last_of_many_rows_counts(holds):
    sample = as_sample([["0.5", "3"]] * 9000 + [["1/3", "2i"]])
    assert holds(sample, [[("1/2", 0), (3, 0)]] * 9000 + [[("1/3", 0), (0, 2)]])


def test_bases_are_columns_and_may_be_other_libraries_matrices(holds):
    basis = [[1, 4], [2, 5], [3, 7]]
    sample = as_sample([mpmath.matrix(basis), sympy.Matrix(basis), np.array(basis)])
    assert holds(sample, [[1, 2, 3], [4, 5, 7]] * 3)


def test_a_nearly_singular_basis_has_full_rank():
    assert as_sample([[[1, 1], [1, 1 + Fraction(1, 10**400)], [0, 0]]]).r == 2


@pytest.mark.parametrize("dtype", [object, int, float])
def test_a_sample_cannot_be_changed_and_does_not_follow_its_source(dtype):
    data = np.array([[1, 2], [3, 5]], dtype=dtype)
    sample = as_sample(data, weights=["1/2", 0.25])
    data[0, 0] = 9
    assert sample.whole(sample.blocks[0]).ravel().tolist() == [1, 2, 3, 5]
    assert sample.whole_weights.tolist() == [2, 1]
    with pytest.raises(ValueError, match="read-only"):
        sample.blocks[0].entries.whole[0] = 0


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (np.array([[1, 2], [3, np.nan]]), {}, "row 2, entry 2: nan"),
        ([[1, 2], [float("inf"), 3]], {}, "row 2, entry 1: inf"),
        ([[1, sympy.sqrt(2)]], {}, "sqrt.*sympy.N"),
        ([[1, mpmath.pi]], {}, "entry 2"),
        ([[1, None]], {}, "entry 2"),
        ([[1, 2], [3]], {}, "ragged: row 2"),
        ([[[1, 2], [3], [4, 5]]], {}, "ragged: the parts of row 1"),
        ([[1, 2], [0, 0]], {}, "row 2 is zero"),
        ([[[1, 1j], [1j, -1], [0, 0]]], {}, "rank 1, not 2"),
        (np.ones((3, 2, 2)), {}, "r = 2 and m = 2"),
        (np.ones((3, 2, 0)), {}, "r = 0"),
        ([], {}, "shape"),
        ("data.csv", {}, "read_sample"),
        (np.ones((2, 2), "M8[ns]"), {}, "a time"),
        (np.ma.masked_equal([[1, 2]], 2), {}, "masked"),
        ([[1, 2]], {"weights": [0]}, "every weight is 0"),
        ([[1, 2]], {"weights": [-1.5]}, "weight 1 is -1.5"),
        ([[1, 2]], {"weights": ["2i"]}, "weight 1 is 2i"),
        ([[1, 2], [3, 1j]], {"field": "real"}, "row 2 has a complex entry"),
        ([[1, 2, 3], np.ones((2, 1))], {}, "row 2 has m = 2, but row 1 has m = 3"),
        ([[1, 2, 3], np.eye(3)], {}, "row 2 has r = 3 and m = 3"),
        ([[1, 2, 3], np.ones((3, 0))], {}, "row 2 has r = 0"),
        ([[1, 2, 3], np.ones((3, 2))], {}, "row 2 has rank 1, not 2"),
        ([[1, 2, 3], [[1, 0], [0, np.nan], [1, 1]]], {}, "row 2, entry 5: nan"),
        ([[1, 2, 3], 4], {}, "row 2 has shape"),
        ([[0, 0], [1, 2], [0, 0]], {"weights": [0, 1, 1]}, "row 3 is zero"),
        (np.eye(3)[None, :, :2], {"points": True}, "takes points.*row 1 has rank 2"),
        ([[1, 2]], {"weights": [1, 2]}, "need 1 weights"),
        ([[1, 2]], {"field": "R"}, "field must be"),
    ],
)
def test_bad_data_are_refused_with_their_place(data, options, message):
    with pytest.raises(sl.InvalidInput, match=message):
        as_sample(data, **options)


@pytest.mark.parametrize("whole", [3, 2**53 + 1, 10**400])
def test_an_integer_beside_a_float_is_not_rounded(whole, holds):
    assert holds(as_sample([[0.1, whole]]), [[0.1, whole]])


def test_bases_of_different_ranks_fall_into_blocks(holds):
    plane = np.array([[1, 0], [0, 1], [2, 3]])
    sample = as_sample([plane, [0.5, 0, 1], 2 * plane, ["1/3", 1, 0]])
    assert (sample.ranks, sample.r, sample.n, sample.m) == ((1, 2), None, 4, 3)
    assert [block.rows.tolist() for block in sample.blocks] == [[1, 3], [0, 2]]
    assert holds(sample, [*plane.T, [0.5, 0, 1], *(2 * plane.T), ["1/3", 1, 0]])


@pytest.mark.parametrize("weights", [[0, 2, 0, 2], [False, True, False, True], ["0", ".5"] * 2])
def test_a_row_of_weight_zero_is_left_out_and_the_others_keep_their_numbers(weights, holds):
    sample = as_sample([[0, 0], [1, 2], [np.nan, 1], [3, 4]], weights, labels="abcd")
    assert (sample.numbers.tolist(), sample.given, sample.name(1)) == ([1, 3], 4, "4 [d]")
    assert (sample.whole_weights.tolist(), sample.shares.tolist()) == ([1, 1], [0.5, 0.5])
    assert holds(sample, [[1, 2], [3, 4]])
    fewer = sample_from(sample, [0, 1], "complex")
    assert (fewer.name(0), fewer.whole(fewer.blocks[0]).tolist()) == ("4 [d]", [[[[3, 0], [4, 0]]]])


def test_points_may_be_zero_or_on_a_line_but_are_then_no_subspaces():
    assert as_sample([0, 1.5, 2], points=True).m == 1
    for data, message in (([1, 2], "r = 1 and m = 1"), ([[1, 2], [0, 0]], "row 2 is zero")):
        with pytest.raises(sl.InvalidInput, match=message):
            sample_from(as_sample(data, points=True))


def test_irrational_entries_are_rounded_only_on_request():
    entries = sample_from([[sympy.sqrt(3), mpmath.pi], [1, 2]], irrational=True).blocks[0].entries
    assert entries.floats[0, 0].tolist() == [3**0.5, np.pi]
    assert entries.relative_rounding == 2**-52


def test_floats_are_neither_copied_nor_made_exact(monkeypatch):
    monkeypatch.delattr("schubert_lp.core.entries.scaled_machine_numbers")
    data = np.random.default_rng(0).standard_normal((50, 400, 2))
    sample = sample_from(data, data[:, 0, 0] ** 2)
    assert np.shares_memory(sample.blocks[0].entries.floats, data)
    assert data.flags.writeable
    assert sample.shares == pytest.approx(data[:, 0, 0] ** 2 / (data[:, 0, 0] ** 2).sum())
    assert (sample_from(data.tolist()).blocks[0].entries.floats == data.swapaxes(1, 2)).all()


@pytest.mark.parametrize("exponent", [400, -400])
def test_entries_out_of_range_still_have_directions(exponent):
    entries = as_sample([[f"3e{exponent}", f"-4e{exponent}i"]]).blocks[0].entries
    first, second = entries.directions[0, 0]
    assert entries.floats is None
    assert second / first == pytest.approx(-4j / 3)
    assert 0.5 <= abs(second) < 1


def test_a_sample_pickles(holds):
    sample = pickle.loads(pickle.dumps(as_sample([["0.5", 1], [2, 3], [1, 1]], [1, 0.5, 0])))
    assert holds(sample, [[0.5, 1], [2, 3]])
    assert sample.whole_weights.tolist() == [2, 1]
