"""The estimate in float64, fast and with no certificate."""

from math import log2
from typing import Any

import numpy as np

from schubert_lp.api.asking import Question
from schubert_lp.api.results import Fit
from schubert_lp.api.verdicts import require_more_than_rounding, require_unique
from schubert_lp.errors import Undecided
from schubert_lp.solve.prove import approx_estimate
from schubert_lp.solve.search import solve
from schubert_lp.solve.solution import Unique
from schubert_verify.kernel.arrays import Floats

_TRUSTED_BITS = 24  # a run in float64 will do if it is surely right to this many
_SAFE_STRETCH = 20  # bits; up to it, the matrix is plainly positive definite in float64
_ROOM_FOR_ROUNDING = 64  # keeps the rounded matrix within about 0.02 of the estimate
_FLOAT_DIGITS = 17
_CONVERGED = "the gradient is down to rounding"
_HANDED_OVER = "float64 could not settle the sample, so the reference solver did"


def fit(
    sample: Any,
    weights: Any = None,
    *,
    field: str | None = None,
    normalize: str | None = None,
    estimator: Any = None,
    exact: bool = False,
) -> Fit:
    """The unique estimate, as accurately as float64 allows.

    Where float64 cannot show that it is unique, the exact search decides: it raises
    `NoUniqueEstimate`, or supplies the matrix. Raises `NearlyDegenerate` if the rounding of the
    data decides the answer, unless they are `exact`.

    >>> fit([[1, 0], [0, 1], [1, 1]], normalize="trace").sigma.round(12).tolist()
    [[1.0, 0.5], [0.5, 1.0]]
    """
    question = Question.of(sample, weights, field, estimator, to_prove=False)
    scale = question.estimator.scale(normalize)
    unique = require_unique(question, solve(question.estimator.problem(question.sample)))
    if not exact:
        require_more_than_rounding(question, unique)
    steps = unique.stop.run.steps
    if found := _from_the_first_run(unique, scale):
        return Fit(question.about, *found, steps, _CONVERGED)
    written = approx_estimate(unique, _FLOAT_DIGITS, scale)
    try:
        sigma = written.sigma.exact().floats()
        location = written.location.exact().floats()[:, 0] if written.location else None
    except OverflowError:
        raise _too_ill_conditioned() from None
    if not _holds(sigma):
        raise _too_ill_conditioned()
    return Fit(question.about, sigma, location, steps, _HANDED_OVER)


def _too_ill_conditioned() -> Undecided:
    return Undecided(
        "the estimate is too ill-conditioned, or too large or small, for float64 to hold it as a"
        " positive definite matrix; reference_mle gives it to any number of digits"
    )


def _from_the_first_run(unique: Unique, normalize: str | None) -> tuple[Floats, Any] | None:
    """The scatter and the location, if the run from the floats can be trusted."""
    stop = unique.stop
    # The rows' rounding errors are independent, so they add in squares.
    shares = unique.problem.sample.shares
    log2_noise = stop.log2_noise + min(log2(4 * shares.dot(shares)) / 2, 0)
    log2_gradient = max(stop.run.log2_gradient_norm, log2_noise)
    if stop.scales is None or not unique.curvature.exceeds(log2_gradient + _TRUSTED_BITS):
        return None
    sigma, location = unique.problem.fitted(np.linalg.inv(stop.run.move), stop.scales, normalize)
    return (sigma, location) if stop.run.log2_stretch < _SAFE_STRETCH or _holds(sigma) else None


def _holds(sigma: Floats) -> bool:
    """Whether the floats are positive definite by far more than their own rounding, which is also
    the noise of this test."""
    diagonal = sigma.diagonal().real
    if not (np.isfinite(sigma).all() and diagonal.min() >= np.finfo(float).tiny):
        return False
    roots = np.sqrt(diagonal)
    values = np.linalg.eigvalsh(sigma / roots / roots[:, None])
    return bool(
        values[0] > _ROOM_FOR_ROUNDING * np.sqrt(len(sigma)) * np.finfo(float).eps * values[-1]
    )
