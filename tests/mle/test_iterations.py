import pickle
from itertools import pairwise

import mpmath
import numpy as np
import pytest
import scipy.linalg

from schubert_lp import model, progress
from schubert_lp.errors import InvalidInput, Undecided
from schubert_lp.inputs.arrays import as_sample
from schubert_lp.mle import iterations
from schubert_lp.mle.iterations import first_steps, iterate

METHODS = pytest.mark.parametrize("method", ["newton", "gradient"])
THREE_LINES = as_sample([[1, 0], [0, 1], [1, 1]])
mp = mpmath.MPContext()
mp.dps = 400


def distance(sigma, factor):
    """To first order, from sigma to the multiple of factor·factor* with determinant 1."""
    inverse = mp.inverse(factor) * mp.root(abs(mp.det(factor)), factor.rows)
    return mp.mnorm(inverse * mp.matrix(sigma.tolist()) * inverse.H - mp.eye(factor.rows), "f")


def simplex(a):
    """The images under A of e₁, …, e_m and their sum, and a factor of the estimate.

    Before A the estimate is I + 11ᵀ: the m + 1 lines are then the vertices of a regular simplex.
    """
    m = len(a)
    lines = np.vstack([np.eye(m, dtype=int), np.ones(m, dtype=int)]) @ np.array(a, dtype=object).T
    return as_sample(lines), mp.matrix(a) * mp.cholesky(mp.eye(m) + mp.ones(m))


@METHODS
@pytest.mark.parametrize("a", [[[2, 1, 0], [0, 1, 3], [1, 0, 1]], [[1, 2j], [3, 1 + 1j]]])
def test_m_plus_one_lines_reach_their_closed_form(method, a):
    sample, factor = simplex(a)
    assert distance(iterate(sample, method, 30)[-1].sigma, factor) < 1e-30


def test_newton_reaches_an_estimate_of_condition_1e100():
    sample, factor = simplex([[10**50, 10**50 + 1], [10**50 + 2, 10**50 + 1]])
    assert distance(iterate(sample, "newton", 20)[-1].sigma, factor) < 1e-20


@METHODS
@pytest.mark.parametrize("field", ["real", "complex"])
def test_each_step_descends_and_records_what_the_model_gives(method, field):
    sample = as_sample(model.draw(model.PAPER_SIGMA, 2, 9, 1, field), weights=[2] * 4 + [3] * 5)
    steps = iterate(sample, method, 4)
    assert all(after.likelihood < before.likelihood for before, after in pairwise(steps))
    before, step = steps[1:3]
    gradient = model.gradient(sample, step.sigma)
    assert float(step.likelihood) == pytest.approx(model.likelihood(sample, step.sigma))
    assert float(step.gradient_norm) ** 2 == pytest.approx(np.trace(gradient @ gradient))
    pair = (np.array(s.sigma.tolist(), dtype=complex) for s in (before, step))
    assert float(step.length) == pytest.approx(np.linalg.norm(np.log(scipy.linalg.eigvalsh(*pair))))
    assert np.abs(model.gradient(sample, steps[-1].sigma)).max() < 1e-4


def test_newton_doubles_its_digits():
    sample = as_sample(model.draw(np.eye(3), 2, 7, 1, "complex"))
    *_, before, last = iterate(sample, "newton", 100)
    assert last.gradient_norm < 100 * before.gradient_norm**2


def test_the_printed_newton_step_only_halves_the_gradient():
    *_, before, last = first_steps(THREE_LINES, "printed-newton", 30)
    assert float(last.gradient_norm / before.gradient_norm) == pytest.approx(0.5, abs=1e-6)


def test_the_printed_gradient_step_is_24_and_climbs():
    start = np.array([[2.0, 3], [3, 5]])
    steps = first_steps(THREE_LINES, "printed-gradient", 5, start=start)
    expected = scipy.linalg.expm(2 * model.gradient(THREE_LINES, start)) @ start
    assert np.array(steps[1].sigma.tolist(), dtype=float) == pytest.approx(expected)
    assert len(steps) == 6
    assert all(after.likelihood > before.likelihood for before, after in pairwise(steps))


def test_the_full_newton_step_needs_damping():
    start = [[10, 0], [0, "0.1"]]
    assert first_steps(THREE_LINES, "newton", 12, start=start)[-1].gradient_norm < 1e-30
    with pytest.raises(Undecided, match="longer than the limit"):
        first_steps(THREE_LINES, "undamped-newton", 12, start=start)


@METHODS
@pytest.mark.parametrize(
    "lines",
    [[[1, 0], [1, 0], [0, 1], [1, 1]], [[1, 0], [1, 1]], [[1, 0], [0, 1]], [[1, 0]]],
    ids=["gradient tends to 0", "many", "many at the start", "none"],
)
def test_no_sample_without_a_unique_estimate_converges(method, lines, monkeypatch):
    monkeypatch.setitem(iterations.MAX_STEPS, "gradient", 300)
    with pytest.raises(Undecided):
        iterate(as_sample(lines), method, 1)


@METHODS
def test_a_run_that_cannot_finish_is_refused_before_its_first_step(method):
    stages = []
    with (
        progress.listening(lambda stage, *_: stages.append(stage)),
        pytest.raises(Undecided, match="multiplications"),
    ):
        iterate(as_sample(model.draw(np.eye(40), 1, 200, 1)), method, 10)
    assert not stages


def test_steps_are_announced_and_pickle_and_leave_the_precision_alone():
    stages = []
    with progress.listening(lambda stage, *_: stages.append((stage, mpmath.mp.prec))):
        steps = iterate(THREE_LINES, "newton", 40)
    assert stages == [(f"newton {step}", 53) for step in steps]
    assert pickle.loads(pickle.dumps(steps)) == steps


def test_a_start_that_is_not_positive_definite_is_refused():
    with pytest.raises(InvalidInput, match="start is not positive definite"):
        first_steps(THREE_LINES, "newton", 1, start=[[1, 1], [1, 1]])
