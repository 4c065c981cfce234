"""`fit` is as accurate as float64 allows, and never guesses."""

import numpy as np
import pytest

import schubert_lp as sl
from oracles import distance, exact, simplex
from planted import conjugate_halves, crowded, generic, invertible

FIELDS = pytest.mark.parametrize("field", ["real", "complex"])


@pytest.fixture
def rng():
    return np.random.default_rng(5)


@FIELDS
def test_m_plus_one_lines_match_their_closed_form(rng, field):
    a = invertible(rng, 4, field)
    found = sl.fit(np.vstack([a.T, a.sum(axis=1)]))
    assert distance(found.sigma, simplex(exact(a))[1]) < 1e-12
    assert found.sigma.dtype == a.dtype
    assert (found.sigma == found.sigma.conj().T).all()


@FIELDS
@pytest.mark.parametrize("shape", [(2, 1, 9), (4, 2, 50), (6, 5, 30), (20, 1, 200)])
def test_an_ordinary_sample_gets_13_digits_in_floats(rng, field, shape):
    sample, weights = generic(rng, *shape, field), rng.uniform(1, 2, shape[2])
    found = sl.fit(sample, weights)
    assert sl.certify(sample, found.sigma, weights).radius < 1e-13
    assert found.iterations > 0
    assert "rounding" in found.stopped


# (m, n) for each way to make a pass: by features, by whitening again, and by a change in float32,
# which from m = 32 goes by blocks. Over C, the second is a change in float64.
WAYS = pytest.mark.parametrize("shape", [(5, 200), (15, 150), (20, 1400), (36, 720)])


def lines(rng, m, n, field):
    real = rng.standard_normal((n, m))
    return real + 1j * rng.standard_normal((n, m)) if field == "complex" else real


def error(found, sample, weights=None, estimator=None):
    assert "rounding" in found.stopped
    answer = found.sigma if found.location is None else (found.location, found.sigma)
    return sl.certify(sample, answer, weights, estimator=estimator).radius


@FIELDS
@WAYS
@pytest.mark.parametrize("law", ["correlated", "cauchy", "weighted", "scaled"])
def test_each_way_to_make_a_pass_gets_about_13_digits(rng, field, shape, law):
    (m, n), sample = shape, lines(rng, *shape, field)
    weights = rng.uniform(0.1, 2, n) if law == "weighted" else None
    if law == "correlated":
        sample = sample * np.geomspace(1, 10, m) @ np.linalg.qr(lines(rng, m, m, field))[0]
    elif law == "cauchy":
        sample /= rng.standard_normal((n, m))
    elif law == "scaled":
        sample *= np.logspace(-9, 9, m) * np.logspace(-100, 100, n)[:, None]
    assert error(sl.fit(sample, weights), sample, weights) < 2e-13


@WAYS
@pytest.mark.parametrize(
    "estimator", [sl.StudentT(3), sl.Shrinkage("0.2"), sl.Shrinkage("0.2", rule="trace")]
)
def test_each_way_serves_the_other_estimators(rng, shape, estimator):
    sample = lines(rng, *shape, "real") / rng.uniform(0.1, 1, (shape[1], 1)) + 0.25
    assert error(sl.fit(sample, estimator=estimator), sample, estimator=estimator) < 2e-13


def test_float32_starts_again_where_a_large_sample_is_too_skew_for_it(rng):
    """The estimate of AX is AΣA*, and the entries of AX are exact."""
    sample, change = generic(rng, 20, 1, 1400)[..., 0], np.eye(20) + 40 * np.ones((20, 20))
    found, back = sl.fit(sample @ change.T), np.linalg.inv(change)
    assert "rounding" in found.stopped
    assert distance(back @ found.sigma @ back.T, sl.fit(sample).sigma) < 1e-9


@FIELDS
def test_a_few_lines_many_times_over_match_their_closed_form(rng, field):
    """They are far from the model, which the first step trusts."""
    a = invertible(rng, 3, field) * [1, 4, 16]
    found = sl.fit(np.tile(np.vstack([a.T, a.sum(axis=1)]), (50, 1)))
    assert distance(found.sigma, simplex(exact(a))[1]) < 1e-11


def in_two_parts(rng, m, n, field):
    """Whole numbers. A third of the axes have just their share of the lines, turned at random."""
    s, each = m // 3, n // m
    sample = generic(rng, m, 1, each * m, field)[..., 0] + 200
    sample[: each * s, s:] = sample[each * s :, :s] = 0
    sample *= rng.choice([-1, 1], sample.shape)
    return rng.permutation(sample) @ (np.eye(m) + np.eye(m, k=s) - np.eye(m, k=-1))


@FIELDS
@WAYS
def test_on_each_way_a_sample_that_splits_has_many_estimates(rng, field, shape):
    with pytest.raises(sl.NoUniqueEstimate, match="many estimates"):
        sl.fit(in_two_parts(rng, *shape, field))


@WAYS
@pytest.mark.parametrize("beyond", [0, 1])
def test_on_each_way_a_line_with_its_share_of_the_rows_leaves_no_estimate(rng, shape, beyond):
    (m, n), sample = shape, generic(rng, shape[0], 1, shape[1])
    sample[: n // m + beyond] = sample[0]
    with pytest.raises(sl.NoUniqueEstimate, match="no estimate"):
        sl.fit(sample)


@WAYS
def test_on_each_way_a_column_that_is_dependent_but_for_rounding_is_caught(rng, shape):
    sample = lines(rng, *shape, "real")
    sample[:, -1] = sample[:, 0] - sample[:, 1] / 3
    with pytest.raises(sl.NearlyDegenerate):
        sl.fit(sample.round(5))


@pytest.mark.parametrize("shape", [(5, 200), (15, 150)])
def test_a_sample_that_splits_but_for_rounding_is_caught(rng, shape):
    turn = np.linalg.qr(rng.standard_normal((shape[0], shape[0])))[0]
    with pytest.raises(sl.NearlyDegenerate):
        sl.fit(in_two_parts(rng, *shape, "real") @ turn)


def test_one_point_short_of_degenerate_gets_11_digits(rng):
    sample = crowded(rng, 4, 1, 24, 100)
    assert sl.certify(sample, sl.fit(sample).sigma).radius < 1e-11


def test_a_sample_that_splits_only_over_c_is_fitted_only_over_r(rng):
    sample = conjugate_halves(rng)
    assert sl.certify(sample, sl.fit(sample).sigma).radius < 1e-12
    with pytest.raises(sl.NoUniqueEstimate, match="many estimates"):
        sl.fit(sample, field="complex")


@pytest.mark.parametrize(("normalize", "scale"), [("det", 3**0.5), ("trace", 2), ("unit-trace", 4)])
def test_each_normalisation_matches_the_closed_form(normalize, scale):
    found = sl.fit([[1, 0], [0, 1], [1, 1]], normalize=normalize).sigma
    assert np.abs(found * scale - [[2, 1], [1, 2]]).max() < 1e-14


def test_the_determinant_is_one_where_a_plain_one_would_overflow(rng):
    sample = rng.standard_normal((600, 100)) * np.logspace(0, 30, 100)
    assert abs(np.linalg.slogdet(sl.fit(sample).sigma)[1]) < 1e-9


def test_what_float64_cannot_settle_goes_to_the_reference_solver():
    sample = [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]]
    weights = [10**20 - 1, 10**20 - 1, 10**20 // 2, 10**20 // 2]
    found = sl.fit(sample, weights)
    assert "reference solver" in found.stopped
    assert sl.certify(sample, found.sigma, weights).radius < 1e-14


@FIELDS
def test_a_column_computed_from_the_others_and_taken_as_exact_points_to_reference_mle(rng, field):
    data = generic(rng, 3, 1, 30, field)[..., 0] / 7
    with pytest.raises(sl.Undecided, match=r"for float64 to hold it.*reference_mle"):
        sl.fit(np.column_stack([data, data @ [0.1, 0.2, 0.3]]), exact=True)


def test_an_estimate_beyond_the_range_of_float64_points_to_reference_mle():
    with pytest.raises(sl.Undecided, match="reference_mle"):
        sl.fit([[1, 0], [0, 1], [1e-200, 1e200]], exact=True)


def test_the_callers_array_is_left_alone(rng):
    sample = rng.standard_normal((20, 3, 2))
    before = sample.copy()
    sl.fit(sample)
    assert (sample == before).all()


def test_a_slow_direction_that_hides_behind_a_fast_one_is_not_taken_for_a_minimum():
    """Half of the weight lies in one plane. One step takes away all the rest of the gradient."""
    t, d, star = 2.0**-12, 2.0**-16, [[1, 0], [1, 0], [0, 1], [0, 1], [1, 1], [1, -1]]
    inside = [[a + t * b, b + t * a, 0, 0] for a, b in star] * 2
    outside = [[sign * d * a, sign * d * b, a, b] for a, b in star for sign in (1, -1)]
    with pytest.raises(sl.NoUniqueEstimate, match="12 of the 24 rows"):
        sl.fit(np.array(inside + outside))
