"""Sizes well past toy. `benchmarks/large.py` runs the stated limits themselves."""

from fractions import Fraction

import numpy as np
import pytest
from sklearn.datasets import load_digits

import schubert_lp as sl
from oracles import residual
from schubert_lp.progress import listening
from schubert_verify.kernel import limits


def gaussian(n, m, r=1, field="real"):
    x = np.random.default_rng([n, m]).standard_normal((n, m, 2 * r))
    return x.view(complex) if field == "complex" else x[..., :r]


def assert_solves_the_equation(sample, sigma, weights=None):
    """In plain numpy."""
    q = np.linalg.qr(np.linalg.solve(np.linalg.cholesky(sigma), sample))[0]
    mean = np.average(q @ q.conj().transpose(0, 2, 1), axis=0, weights=weights)
    assert np.abs(mean * len(sigma) / sample.shape[2] - np.eye(len(sigma))).max() < 1e-9


@pytest.mark.parametrize(
    "shape",
    [
        (280, 70),
        (500, 130),
        (170, 45, 1, "complex"),
        (260, 85, 1, "complex"),
        (130, 115, 3),
        (12, 26, 9),
    ],
)
def test_each_call_works(shape):
    sample = gaussian(*shape)
    estimate, fitted = sl.reference_mle(sample, 15), sl.fit(sample)
    assert_solves_the_equation(sample, estimate.to_numpy())
    assert 1e-17 < sl.certify(sample, fitted.sigma).radius < 1e-12
    assert sl.certify(sample, np.eye(shape[1])).lower > 1


def test_the_command_certifies_at_m_70(run, tmp_path):
    sample = gaussian(280, 70)[..., 0]
    np.save(data := tmp_path / "x.npy", sample)
    np.save(candidate := tmp_path / "sigma.npy", sl.fit(sample).sigma)
    assert "digits are right" in run("certify", data, candidate).stdout
    sl.assert_estimate(sample, sl.fit(sample).sigma, 12)


@pytest.mark.parametrize(
    ("n", "estimator"),
    [
        (400, sl.StudentT(1)),
        (400, sl.StudentT(30)),
        (400, sl.StudentT("1/2", 0)),
        (60, sl.Shrinkage(0.6)),
        (60, sl.Shrinkage(0.05, rule="trace")),
    ],
)
def test_each_estimator_works_past_the_size_of_the_hessians_matrix(n, estimator):
    sample = gaussian(n, 120)[..., 0]
    estimate = sl.reference_mle(sample, 15, estimator=estimator)
    assert np.abs(sl.fit(sample, estimator=estimator).sigma - estimate.to_numpy()).max() < 1e-10


@pytest.mark.parametrize("shape", [(122, 120), (121, 120), (302, 300)])
def test_fit_settles_the_smallest_samples_in_floats(shape):
    sample = gaussian(*shape)
    fitted = sl.fit(sample)
    assert "rounding" in fitted.stopped
    assert np.abs(sl.gradient(sample, fitted.sigma)).max() < 1e-6


def test_the_smallest_sample_is_proved():
    sample = gaussian(121, 120)
    assert_solves_the_equation(sample, sl.reference_mle(sample, 15).to_numpy())


def test_rows_too_many_for_one_gram_matrix_are_dealt_into_two(monkeypatch):
    monkeypatch.setattr(limits, "UNKNOWNS", 800)
    sample = np.random.default_rng(0).standard_normal((90, 120, 4))  # 900 maps
    assert sl.reference_mle(sample, 5).certificate["evidence"]["groups"] == 2
    monkeypatch.setattr(limits, "UNKNOWNS", 310)
    with pytest.raises(sl.Undecided, match="Gram matrix over the limit of 310 rows"):
        sl.reference_mle(sample, 5)


def test_handwritten_digits():
    pixels = load_digits().data
    sample = pixels[:, (pixels > 0).mean(axis=0) > 0.05]
    assert_solves_the_equation(sample[..., None], sl.reference_mle(sample, 15).to_numpy())


@pytest.mark.parametrize("gap", [Fraction(1, 10**40), Fraction(1, 10**4)])
def test_a_nearly_tight_sample_is_proved_along_its_soft_direction(gap):
    sample = np.rint(gaussian(120, 24) * 1000)
    sample[:30, 6:] = 0
    weights = [1 - gap] * 30 + [1] * 90
    estimate = sl.reference_mle(sample, 15, weights)
    assert len(estimate.certificate["evidence"]["soft"]) == (gap < 1e-20)
    assert residual(sample, estimate.sigma, weights) < 1e-15


@pytest.mark.parametrize(
    ("shape", "estimator"),
    [
        ((140, 12), None),
        ((9, 12, 3), None),
        ((30, 9, 1, "complex"), None),
        ((140, 11), sl.StudentT(3)),
        ((8, 12), sl.Shrinkage("0.5")),
        ((140, 12), sl.Shrinkage("0.2", rule="trace")),
    ],
)
def test_many_digits_take_few_passes(shape, estimator):
    """At 15 digits a pass, these would take 27."""
    stages = []
    with listening(lambda stage, *_: stages.append(stage)):
        estimate = sl.reference_mle(gaussian(*shape), 400, estimator=estimator)
    assert stages.count("refining") <= 7
    if estimator is None:
        assert residual(gaussian(*shape), estimate.sigma) <= estimate.radius


@pytest.mark.parametrize(("shape", "digits"), [((500, 100), 10_000), ((200_000, 10), 3000)])
def test_digits_that_cannot_be_reached_are_refused_before_the_first_pass(shape, digits):
    stages = []
    refusal = pytest.raises(sl.Undecided, match=r"digits of it are too many .* ask for at most \d")
    with listening(lambda stage, *_: stages.append(stage)), refusal:
        sl.reference_mle(gaussian(*shape), digits)
    assert "refining" not in stages


@pytest.mark.parametrize("shape", [(60, 30), (40, 20, 2), (60, 16, 1, "complex")])
@pytest.mark.parametrize(
    ("limit", "value"), [("WORK", 4 * 10**6), ("WORK", 10**7), ("MEMORY", 2**21)]
)
def test_the_digits_that_a_refusal_offers_are_proved(shape, limit, value, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(sl.Undecided, match="ask for at most") as caught:
        sl.reference_mle(gaussian(*shape), 10_000)
    digits = int(str(caught.value).split()[-1].replace(",", ""))
    assert sl.reference_mle(gaussian(*shape), digits).digits == digits


@pytest.mark.parametrize(
    ("shape", "cause"),
    [((9, 1001), "m = 1,001"), ((9, 501, 1, "complex"), "m = 501"), ((9, 500, 9), "r = 9")],
)
def test_past_a_limit_the_refusal_names_it(shape, cause):
    with pytest.raises(sl.InvalidInput, match=f"{cause} is over the limit"):
        sl.classify(gaussian(*shape))
