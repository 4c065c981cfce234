"""Large samples with no unique estimate get their verdict, or a refusal that says what is known."""

import numpy as np
import pytest

import schubert_lp as sl
from oracles import residual
from planted import disguised, flagged, generic, nudged, whole
from schubert_lp.solve.obstruct import algebra
from schubert_verify import check
from schubert_verify.kernel.intersections import intersections

FIELDS = "real", "complex"
M = 64


@pytest.fixture
def rng():
    return np.random.default_rng(14)


def gaussian(rng, shape, field="real"):
    real = rng.standard_normal(shape)
    return real + 1j * rng.standard_normal(shape) if field == "complex" else real


def found(sample, weights=None, estimator=None):
    """The verdict, with the dimension of the subspace or of the set of estimates."""
    result = sl.classify(sample, weights, estimator=estimator)
    assert check(result.certificate)
    return result.verdict, result.witness.dimension


def with_zeros(table, *places):
    for place in places:
        table[place] = 0
    return table


HALF, ROWS = M // 2, 3 * M // 2
FAULTS = {
    "a zero column": (lambda x: with_zeros(x, np.s_[:, 5]), "none", M - 1),
    "a duplicated column": (lambda x: x[:, [*range(M - 1), 3]], "none", M - 1),
    "too few rows": (lambda x: x[:HALF], "none", HALF),
    "too few distinct rows": (lambda x: np.tile(x[:HALF], (5, 1)), "none", HALF),
    "a row five times": (lambda x: x[[0] * 4 + [*range(3 * M - 4)]], "none", 1),
    "a row with exactly its share": (lambda x: x[[0] * 2 + [*range(3 * M - 2)]], "none", 1),
    "crowded axes": (lambda x: with_zeros(x, np.s_[: 2 * M, HALF:]), "none", HALF),
    "tight axes": (lambda x: with_zeros(x, np.s_[:ROWS, HALF:]), "none", HALF),
    "two blocks": (lambda x: with_zeros(x, np.s_[:ROWS, ::2], np.s_[ROWS:, 1::2]), "many", 1),
}


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize("name", FAULTS)
def test_an_ordinary_fault_of_a_table_is_proved(rng, name, field):
    spoil, *expected = FAULTS[name]
    assert found(spoil(gaussian(rng, (3 * M, M), field))) == tuple(expected)


def test_a_dependent_column_of_integers_gives_rank_127_in_128(rng):
    table = whole(rng, (400, 128), "real")
    table[:, -1] = table[:, :-1] @ rng.integers(-9, 10, 127)
    assert found(table) == ("none", 127)


def test_a_table_of_low_rank_is_proved_from_its_short_factor(rng):
    assert found(whole(rng, (3 * M, 9), "real") @ whole(rng, (9, M), "real")) == ("none", 9)


@pytest.mark.parametrize("r", [1, 2])
def test_a_column_that_depends_up_to_rounding_needs_no_exact_maps(rng, r, monkeypatch):
    monkeypatch.setattr(algebra, "fitted_maps", None)
    sample = gaussian(rng, (3 * M // r, M, r))
    sample[:, -1] = sample[:, :-1].sum(axis=1)
    with pytest.raises(sl.NearlyDegenerate, match="dependent up to rounding"):
        sl.fit(sample)


def test_lines_that_nearly_split_have_no_maps(rng):
    split = flagged(rng, (6, 6), [(1, 0), (0, 1)] * 18, "real", glued=False)
    assert sl.classify(nudged(rng, split, 40)).verdict == "unique"


@pytest.mark.parametrize(
    ("estimator", "rows", "copies"),
    [(sl.StudentT(4), HALF, 1), (sl.StudentT(4), M, 3), (sl.Shrinkage("0.2"), HALF, 5)],
)
def test_too_few_distinct_points_are_proved_for_every_estimator(rng, estimator, rows, copies):
    table = np.tile(gaussian(rng, (rows, M)), (copies, 1))
    assert found(table, estimator=estimator) == ("none", rows)


def test_a_constant_column_has_no_t_fit(rng):
    table = gaussian(rng, (3 * M, M))
    table[:, 7] = 0.1
    assert found(table, estimator=sl.StudentT(4)) == ("none", M)


def test_as_many_rows_as_columns_leave_each_scale_free(rng):
    assert found(gaussian(rng, (24, 24))) == ("many", 23)
    assert "so use shrinkage" in str(sl.classify(gaussian(rng, (5, 5))))
    assert found(gaussian(rng, (200, 200))) == ("many", 199)
    assert found(gaussian(rng, (70, 70), "complex")) == ("many", 69)
    assert found(gaussian(rng, (M, M)), weights=np.arange(1, M + 1))[0] == "none"


@pytest.mark.parametrize("shape", [(14, 14, 13), (5, 15, 3), (5, 15, 12), (4, 14, 6)])
def test_one_of_many_counted_estimates_has_as_many_digits_as_are_asked_for(rng, shape):
    sample = whole(rng, shape, "real", most=99)
    witness = sl.classify(sample, digits=120).witness
    assert residual(sample, witness.estimate.sigma) < 1e-120
    assert sum(part.dimension for part in witness.parts) == shape[1]


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize(
    "shape",
    [(3, 34, 13), (3, 25, 14), (4, 17, 7), (4, 17, 10), (5, 16, 4), (11, 12, 11), (4, 10, 4)],
)
def test_few_subspaces_get_the_generic_verdict(rng, shape, field):
    n, m, r = shape
    assert found(gaussian(rng, shape, field))[0] == sl.generic_verdict(m, r, n, field)


@pytest.mark.parametrize("field", FIELDS)
def test_a_witness_that_the_certificate_gives_by_normals_still_has_its_basis(rng, field):
    sample = whole(rng, (4, 17, 10), field, most=9)
    result = sl.classify(sample)
    assert result.certificate["evidence"]["subspace"] == []
    basis = np.array(result.witness.basis, object).reshape(result.witness.dimension, 17, -1)
    assert intersections(sl.as_sample(sample).subspaces, basis).tolist() == list(
        result.witness.intersections
    )


@pytest.mark.parametrize(
    ("shape", "field", "dimension"),
    [
        ((3, 16, 8), "real", 8 * 9 // 2 - 1),  # 8 copies of three lines in a plane
        ((3, 8, 4), "complex", 4 * 4 - 1),
        ((3, 12, 8), "real", 3 * (4 * 5 // 2) - 1),  # the complements are 3 independent 4-spaces
        ((4, 16, 6), "complex", 4 * 2 * 2 - 1),  # 2 copies each of 4 kinds of summand
        ((12, 12, 11), "complex", 11),
        ((4, 10, 5), "complex", 4),  # 5 different sets of four lines in a plane
        ((4, 33, 15), "real", 3 * 4 // 2 - 1),  # 3 copies of one summand, with a long basis
        ((4, 42, 20), "real", 2 * 3 // 2 - 1),
        ((40, 40, 39), "real", 39),
        ((4, 36, 18), "complex", 17),
    ],
)
def test_the_estimates_of_few_subspaces_have_the_dimension_of_their_summands(
    rng, shape, field, dimension
):
    assert found(gaussian(rng, shape, field)) == ("many", dimension)


def test_four_real_halves_have_a_part_for_each_real_factor_of_their_polynomial(rng):
    t, unit = whole(rng, (10, 10), "real"), np.eye(10)
    halves = [np.vstack(pair) for pair in [(unit, 0 * t), (0 * t, unit), (unit, unit), (unit, t)]]
    factors = np.count_nonzero(np.linalg.eigvals(t).imag >= 0)
    assert found(disguised(rng, np.array(halves))) == ("many", factors - 1)


def test_four_halves_with_a_jordan_block_have_no_estimate(rng):
    t, unit = np.diag([2.0, 2, 3, 4]) + np.eye(4, k=1), np.eye(4)
    halves = [np.vstack(pair) for pair in [(unit, 0 * t), (0 * t, unit), (unit, unit), (unit, t)]]
    assert found(disguised(rng, np.array(halves)))[0] == "none"


def test_few_subspaces_of_unequal_ranks_or_weights_have_no_estimate(rng):
    assert found([gaussian(rng, (30, r)) for r in (10, 14, 15)])[0] == "none"
    assert found(gaussian(rng, (4, 16, 6)), weights=[5, 5, 5, 6])[0] == "none"


@pytest.mark.parametrize(("inside", "glued", "expected"), [(20, True, "none"), (0, False, "many")])
def test_planes_that_meet_half_of_the_axes_are_proved(rng, inside, glued, expected):
    profiles = [(2, 0)] * inside + [(1, 1)] * (3 * M // 2 - inside)
    assert found(flagged(rng, (HALF, HALF), profiles, "real", glued))[0] == expected


def test_long_entries_do_not_hide_the_parts(rng):
    lines = generic(rng, 3, 1, 3)[..., 0].astype(int).astype(object)
    assert found(lines * 10**300 + [[1, 2, 3], [0, 1, 5], [7, 1, 1]]) == ("many", 2)


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ((3, 110, 55), "many estimates, a set of dimension 1,539"),
        ((4, 79, 38), "no estimate, as it has too few subspaces"),
    ],
)
def test_what_is_too_large_to_prove_is_refused_with_what_is_known(rng, shape, words):
    with pytest.raises(sl.Undecided, match=f"seems to have {words}.* over the limit of"):
        sl.classify(gaussian(rng, shape))
