"""The floor from hubs is never above the Hessian's least eigenvalue."""

import numpy as np
import pytest

import schubert_lp as sl
from schubert_lp.api.asking import Question
from schubert_lp.solve.hubs import log2_curvature_by_hubs
from schubert_lp.solve.runs import first_run
from schubert_verify.kernel import hessian


def floor_and_truth(sample, weights=None, estimator=None, count=8):
    question = Question.of(sample, weights, None, estimator, to_prove=False)
    run = first_run(question.estimator.problem(question.sample)).run
    assert run.converged
    floor = 2.0 ** log2_curvature_by_hubs(run.end, count)
    return floor, np.linalg.eigvalsh(hessian.matrix(run.objective.blocks))[0]


def drawn(m, n, field):
    rng = np.random.default_rng([m, n])
    real = rng.standard_normal((n, m))
    return real + 1j * rng.standard_normal((n, m)) if field == "complex" else real


@pytest.mark.parametrize("field", ["real", "complex"])
@pytest.mark.parametrize("shape", [(2, 3), (3, 8), (6, 100), (12, 60), (3, 6000)])
@pytest.mark.parametrize("count", [8, 64])
@pytest.mark.parametrize("estimator", [None, sl.StudentT(4)])
def test_the_floor_is_under_the_truth_and_far_above_rounding(field, shape, count, estimator):
    weights = 1 + np.arange(shape[1]) % 3 / 8 if count == 8 else None
    floor, truth = floor_and_truth(drawn(*shape, field), weights, estimator, count)
    assert truth * 1e-8 < floor < truth


@pytest.mark.parametrize("field", ["real", "complex"])
@pytest.mark.parametrize("n", [40, 6000])
@pytest.mark.parametrize("leak", [1e-1, 1e-3, 0])
def test_the_floor_falls_with_the_truth_as_a_sample_splits(field, n, leak):
    """The parts are not orthogonal until the sample is whitened."""
    sample = drawn(4, n, field)
    sample[: n // 2, :2] *= leak
    sample[n // 2 :, 2:] *= leak
    floor, truth = floor_and_truth(sample @ (np.eye(4) + np.eye(4, k=2) / 2))
    assert floor < (truth if leak else 1e-25)
