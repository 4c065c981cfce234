"""How far a unique estimate moves when the data change within their rounding. Not proved.

Rounded numbers are exact numbers too, so a degenerate sample that was rounded usually has a unique
estimate, which describes the rounding and not the data. A first-order bound clears most samples.
The others are redrawn a few times, and solved again.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import inf, log2, sqrt

import numpy as np

from schubert_lp.api.asking import Question
from schubert_lp.core.arithmetic import within_limits
from schubert_lp.core.distance import frames_apart
from schubert_lp.core.entries import Entries
from schubert_lp.errors import InvalidInput, Undecided
from schubert_lp.progress import announce
from schubert_lp.solve.refine import Candidate, refine
from schubert_lp.solve.runs import approx_frame, first_scales
from schubert_lp.solve.search import solve
from schubert_lp.solve.solution import Unique
from schubert_verify.kernel.arithmetic import FLOAT_BITS, conjugate
from schubert_verify.kernel.arrays import Floats
from schubert_verify.kernel.balls import enclose, precision

DECIDING = 0.1  # if the rounding moves the estimate this far, it decides the answer
FRAGILE = 1e-4  # if the last bit of a float64 does, the sample is nearly degenerate
_CLEAR = DECIDING / 5  # a bound, or two trials, under this need no second thought
_MOST_TRIALS = 5
_ONE_TRIAL_MARGIN = 10**4
_TRUSTED_BOUND = 1e-7  # a larger first-order bound on the sensitivity can be far too high
_LAST_BIT = 2.0**-FLOAT_BITS
_LOG2_LEAST_CURVATURE = -400  # that float64 can divide by
_MEASURED_BITS = 45  # to which a trial measures the sensitivity


@dataclass(frozen=True, eq=False)
class _Rounding:
    """How far each number may be off: each block's entries as log₂, and the rest relatively."""

    log2_widths: list[Floats]
    of_weights: float
    of_parameter: float


def movement_by_rounding(question: Question, unique: Unique) -> float:
    """About how far the data's own rounding moves the estimate, or 0 if that is plainly little."""
    sample, stop = question.sample, unique.stop
    of_weights = 0.0 if sample.weights is None else sample.weights.relative_rounding or 0.0
    of_parameter = question.estimator.parameter_rounding
    relative = [block.entries.relative_rounding for block in sample.blocks]
    if None not in relative:
        largest = max(of_weights, of_parameter, *filter(None, relative))
        if not largest:
            return 0.0
        # The first run has already bounded what the last bit of its floats can do.
        if stop.scales is not None and not question.estimator.takes_points:
            log2_bound = stop.log2_noise + log2(largest / _LAST_BIT * 4 * sample.m)
            if unique.curvature.exceeds(log2_bound - log2(_CLEAR)):
                return 0.0
    widths = [block.entries.log2_rounding for block in sample.blocks]
    rounding = _Rounding(widths, of_weights, of_parameter)
    # The errors of the rows are independent, so their effects add in squares.
    change = float(np.linalg.norm(_first_order(unique, rounding)))
    if not change or (change < inf and unique.curvature.exceeds(log2(change / _CLEAR))):
        return 0.0
    return _by_trials(question, unique, rounding, precisely=False)


def sensitivity(question: Question, unique: Unique) -> float:
    """About how far the estimate moves when each number changes by one part in 2⁵³."""
    sample = question.sample
    widths = [block.entries.log2_sizes - FLOAT_BITS for block in sample.blocks]
    of_weights = 0.0 if sample.weights is None else _LAST_BIT
    rounding = _Rounding(widths, of_weights, question.estimator.parameter_rounding / 2)
    log2_least = unique.curvature.log2_least
    is_in_range = log2_least > _LOG2_LEAST_CURVATURE
    bound = float(_first_order(unique, rounding).sum()) / 2.0**log2_least if is_in_range else inf
    return (
        bound if bound < _TRUSTED_BOUND else _by_trials(question, unique, rounding, precisely=True)
    )


def _first_order(unique: Unique, rounding: _Rounding) -> Floats:
    """For each row, and for the parameter, 2·‖δgrad‖, which over λ is a distance. A subspace with
    the whitened basis Y adds at most √2·‖δY·Y⁺‖ to the gradient, times its weight."""
    problem, unknown = unique.problem, np.array([inf])
    blocks, scales = problem.float_blocks, first_scales(problem)
    if blocks is None or scales is None:
        return unknown
    frame = approx_frame(problem, unique.stop, scales) * scales
    lengths_of_axes, effects = np.linalg.norm(frame, axis=0), []
    widths = problem.float_widths([np.exp2(log2_width) for log2_width in rounding.log2_widths])
    with np.errstate(all="ignore"):  # what is not finite leaves the question to the trials
        for block, width in zip(blocks, widths, strict=False):
            n, r, m = block.vectors.shape
            sizes = np.abs(block.vectors).max(axis=2, keepdims=True)
            images = ((block.vectors / sizes).reshape(-1, m) @ frame.T).reshape(n, r, m)
            lengths = np.linalg.norm(images, axis=2)
            errors = np.linalg.norm(
                np.linalg.norm(width / sizes * lengths_of_axes, axis=2) / lengths, axis=1
            )
            if not np.isfinite(errors).all():
                return unknown
            if r > 1:
                units = images / lengths[..., None]
                least = np.linalg.eigvalsh(units @ conjugate(units).swapaxes(1, 2))[:, 0]
                errors /= np.sqrt(np.maximum(least, 1e-40))
            effects.append(block.shares * (sqrt(2) * errors + sqrt(r) * rounding.of_weights))
    effects.append(np.array([2 * sqrt(problem.m) * rounding.of_parameter]))
    return np.asarray(2 * np.concatenate(effects))


def _by_trials(question: Question, unique: Unique, rounding: _Rounding, precisely: bool) -> float:
    """The root mean square of the distances to the estimates of some redrawn samples."""
    rng = np.random.default_rng(0)
    distances: list[float] = []
    while len(distances) < _MOST_TRIALS:
        announce("redrawing the data within their rounding", len(distances), _MOST_TRIALS)
        redrawn = _redrawn(question, rounding, rng, may_round=unique.stop.scales is not None)
        distances.append(_distance(unique, redrawn, precisely))
        squares = sum(distance**2 for distance in distances)
        # One draw is seldom this far from the usual; two need only be on one side.
        margin = _ONE_TRIAL_MARGIN if len(distances) == 1 else 1
        if max(distances) < _CLEAR / margin or squares > _MOST_TRIALS * DECIDING**2 * sqrt(margin):
            break
    return sqrt(squares / len(distances))


def _redrawn(
    question: Question, rounding: _Rounding, rng: np.random.Generator, may_round: bool
) -> Question:
    sample, estimator, blocks = question.sample, question.estimator, []
    for block, log2_widths in zip(sample.blocks, rounding.log2_widths, strict=True):
        blocks.append(replace(block, entries=block.entries.redrawn(log2_widths, rng, may_round)))
    weights: Entries | None = sample.weights
    if weights is not None and rounding.of_weights:
        weights = weights.redrawn(weights.log2_sizes + log2(rounding.of_weights), rng, False)
    if rounding.of_parameter:
        change = Fraction(rng.uniform(-1, 1)) * Fraction(rounding.of_parameter)
        estimator = estimator.with_parameter_times(1 + change)
    return Question(replace(sample, blocks=tuple(blocks), weights=weights), estimator)


def _distance(unique: Unique, redrawn: Question, precisely: bool) -> float:
    """Infinite if the redrawn sample has no unique estimate, or none that the search can find."""
    is_easy = unique.stop.scales is not None
    try:
        other = solve(redrawn.estimator.problem(redrawn.sample), None if is_easy else unique.stop)
        if not isinstance(other, Unique):
            return inf
        stops = unique.stop, other.stop
        is_shifted = unique.problem.log2_shift or other.problem.log2_shift
        if not precisely and not is_shifted and all(stop.scales is not None for stop in stops):
            return frames_apart(*(stop.run.move * stop.scales for stop in stops))
        candidates = [Candidate.of(unique), Candidate.of(other)]
        rough = _apart(candidates)
        log2_error = max(x.log2_gradient_norm - x.log2_curvature for x in candidates)
        if not precisely or rough > 2.0 ** (log2_error + 5):
            return rough
        with within_limits():
            pairs = zip((unique.problem, other.problem), candidates, strict=True)
            return _apart([refine(p, x, x.log2_curvature - _MEASURED_BITS) for p, x in pairs])
    except (Undecided, InvalidInput):
        return inf


def _apart(candidates: list[Candidate]) -> float:
    with precision(int(sum(candidate.log2_condition for candidate in candidates)) + 128):
        return frames_apart(*(enclose(candidate.frame) for candidate in candidates))
