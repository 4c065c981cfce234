"""One run downhill on the objective, in floats or in balls.

In floats it starts with scoring steps, which cost a pass each. Where those are slow, and in balls,
it takes Newton's.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf, log, log1p, log2, sqrt
from typing import NamedTuple

import numpy as np

from schubert_lp.core.arithmetic import (
    Arithmetic,
    approx_direction,
    approx_inverse,
    identity_like,
    power_of_two,
)
from schubert_lp.core.objective import Objective
from schubert_lp.progress import announce
from schubert_lp.solve.newton import newton_direction, newton_system
from schubert_lp.solve.scoring import Scoring
from schubert_lp.solve.soft import SoftSystem
from schubert_lp.solve.systems import System
from schubert_lp.solve.walk import Walk
from schubert_verify.kernel.arithmetic import (
    FLOAT_BITS,
    adjoint,
    is_floats,
    log2_norm,
    mid,
    product,
)
from schubert_verify.kernel.arrays import Floats, Numbers
from schubert_verify.kernel.hessian import unknowns

_MOST_STEPS = 200  # of each kind
_RECENT_STEPS = 4  # the pace of scoring is the mean gain of so many steps, in bits
_SLOW_PACE = 0.25  # below it, Newton's method takes over
_SLOW_PACE_IF_SMALL = 1.25  # the same, where a step of Newton's costs only a few passes
_SMALL = 60  # unknowns, for each vector of a basis
_SLACK_BITS = 4  # over its rounding: a gradient that is falling fast is not worth another pass
_SLACK_BITS_IF_ROUGH = 2  # less, as the last digits of float64 are found as a change from there
_MOST_FORESEEN_BITS = 8
_NEAR_BITS = 4  # a shift this far under the curvature hardly changes it
_STALL_BITS = 8  # this close to its rounding, a gradient that has stopped falling is only rounding
_SETTLED_BITS = 24  # a gradient this far under the curvature is left to the refinement
_DEAR_FROM = 32  # the m from which a Newton step in floats costs many passes
_LONG_STEP = 0.1  # in bits of stretch


class _Step(NamedTuple):
    matrix: Numbers
    log2_stretch: float
    direction: Numbers = None  # Newton's steps have one
    log2_curvature: float = -inf  # if finding the step has shown it


@dataclass(frozen=True, eq=False)
class Run:
    """Where a run stopped."""

    end: Objective | Walk  # a walk in floats
    move: Numbers  # takes the whitened vectors at the start to those at the end
    log2_stretch: float  # bounds the condition number of `move`
    log2_gradient_norm: float  # the last that was measured, perhaps one short step earlier
    last_long_step: _Step | None
    steps: int
    converged: bool

    def after(self, earlier: "Run | None") -> "Run":
        """As one run with that at whose end it started. Both are in floats."""
        if earlier is None:
            return self
        return replace(
            self,
            move=self.move @ earlier.move,
            log2_stretch=earlier.log2_stretch + self.log2_stretch,
            last_long_step=self.last_long_step or earlier.last_long_step,
            steps=earlier.steps + self.steps,
        )

    @property
    def objective(self) -> Objective:
        """It may take a pass, which `fit` seldom needs."""
        return self.end.objective() if isinstance(self.end, Walk) else self.end

    @property
    def heading(self) -> Floats | None:
        """The direction of the last long step, as seen from where it ends. The candidate grew along
        its top eigenspaces."""
        if (step := self.last_long_step) is None:
            return None
        if step.direction is not None and not self.objective.is_triangular:
            return approx_direction(step.direction)
        axes, values, _ = np.linalg.svd(approx_direction(step.matrix))  # it may also turn the axes
        logs = -np.log(np.maximum(values, 1e-300))
        return approx_direction((axes * (logs - logs.mean())) @ adjoint(axes))


def descend(objective: Objective, arithmetic: Arithmetic, most_log2_stretch: float) -> Run:
    """Descend until the gradient is down to rounding, or the sample is stretched too far."""
    if not arithmetic.is_floats:
        start = Run(objective, identity_like(objective.projectors), 0.0, inf, None, 0, False)
        return _by_newton(start, np.asarray, 16.0 - arithmetic.bits, most_log2_stretch)
    scoring, is_rough = Scoring(objective), arithmetic.bits < FLOAT_BITS
    noise = 2 - arithmetic.bits + log2(scoring.last * sqrt(objective.m))
    slack = _SLACK_BITS_IF_ROUGH if is_rough else _SLACK_BITS
    run = _by_scoring(Walk(objective), scoring, noise, slack, most_log2_stretch)
    if run.converged or run.log2_stretch >= most_log2_stretch or is_rough:  # too rough for Newton
        return run
    return _by_newton(run, scoring.in_units, noise, most_log2_stretch)


def _by_scoring(
    walk: Walk, scoring: Scoring, noise: float, slack: int, most_log2_stretch: float
) -> Run:
    """Stops early if the steps are slow. `noise`, `now` and `before` are log₂ of the gradient's
    norm: from rounding alone, here, and one step ago."""
    stretch, last_long_step, steps, before = 0.0, None, 0, inf
    gains = deque([inf] * _RECENT_STEPS, _RECENT_STEPS)
    m, r, _ = walk.base.blocks[0].bases.shape
    is_small = unknowns(m, walk.base.parts) <= _SMALL * r
    slow_pace = _SLOW_PACE_IF_SMALL if is_small else _SLOW_PACE
    while True:
        now = scoring.see(walk.gradient())
        gains.append(before - now)
        pace = sum(gains) / _RECENT_STEPS
        has_stalled = pace < _SLOW_PACE and now <= noise + _SLACK_BITS
        has_converged = now <= noise or has_stalled
        is_slow = pace < slow_pace and not scoring.is_far_from_a_minimum
        if has_converged or is_slow or stretch >= most_log2_stretch or steps == _MOST_STEPS:
            break
        if not (is_small and steps):
            announce("descending", int(max(0, -now)), int(-noise))
        step, length = scoring.step(most_log2_stretch - stretch + 1)
        walk.take(step, length)
        stretch, steps, before = stretch + length, steps + 1, now
        if length > _LONG_STEP and now > noise + _STALL_BITS + 2:
            last_long_step = _Step(step, length)
        # The last pass may be saved. A slow direction would not show in the gains, so the run
        # reports the gradient that it measured, and foresees only a few bits.
        sure_gain = min(*gains, _MOST_FORESEEN_BITS) if steps > 1 else 0
        next_would_be_rounding = now - sure_gain < noise + slack
        is_fast_enough_to_tell = now - 2 * sure_gain < noise
        if next_would_be_rounding and is_fast_enough_to_tell:
            has_converged = True
            break
    return Run(walk, walk.move(), stretch, now, last_long_step, steps, has_converged)


def _by_newton(
    start: Run, in_units: Callable[[Numbers], Numbers], noise: float, most_log2_stretch: float
) -> Run:
    objective, move, stretch = start.objective, start.move, start.log2_stretch
    last_long_step, steps, before, enough = start.last_long_step, 0, inf, noise
    system: System | None = None
    steps_are_dear = objective.m >= _DEAR_FROM or not is_floats(move)
    while True:
        now = log2_norm(in_units(objective.gradient))
        has_stalled = before - 1 < now <= noise + _STALL_BITS
        has_converged = now <= enough or has_stalled
        if has_converged or stretch >= most_log2_stretch or steps == _MOST_STEPS:
            end = Walk(objective) if is_floats(move) else objective
            return Run(end, move, stretch, now, last_long_step, start.steps + steps, has_converged)
        announce("descending", int(max(0, min(-now, -noise))), int(-noise))
        step, system = _newton_step(objective, now, noise, system)
        enough = max(noise, step.log2_curvature - _SETTLED_BITS)
        objective = objective.moved(step.matrix)
        if steps_are_dear and not objective.is_triangular:
            objective, step = _lengthened(objective, step, most_log2_stretch - stretch, noise)
        if step.log2_stretch > _LONG_STEP and now > noise + _STALL_BITS + 2:
            last_long_step = step
        move = mid(product(step.matrix, move))
        stretch, before, steps = stretch + step.log2_stretch, now, steps + 1


def _newton_step(
    objective: Objective, log2_gradient_norm: float, log2_noise: float, last: System | None
) -> tuple[_Step, System]:
    """Newton's step, regularised, and damped just enough to be sure to descend.

    Along v, |f‴| ≤ x·f″ with x twice the spread of v's eigenvalues, so log(1 + x)/x is safe.
    """
    gradient = objective.gradient
    # Neither the solver nor a flat direction may chase what is only rounding in the gradient.
    log2_tolerance = min(-2, max(min(-7, log2_gradient_norm), log2_noise - log2_gradient_norm))
    log2_shift = max(min(log2_gradient_norm, log2_norm(gradient)) - 1, log2_noise + 6)
    system = newton_system(objective, shift=power_of_two(log2_shift, gradient), last=last)
    v = newton_direction(objective, system, 2.0**log2_tolerance)
    curvature = -inf
    if isinstance(system, SoftSystem) and system.log2_least() > log2_shift + _NEAR_BITS:
        curvature = system.log2_least()  # it is the Hessian's own, and no longer the shift
    values = np.linalg.eigvalsh(approx_direction(v))
    x = 2 * (values[-1] - values[0]) * 2.0 ** log2_norm(v)
    half = v * (log1p(x) / x / 2 if x > 1e-3 else 0.5)
    root = identity_like(v) - half + product(half, half) / 2
    matrix = objective.admissible(mid(product(root, root)))
    return _Step(matrix, log1p(x) / log(4), v, log2_curvature=curvature), system


def _lengthened(
    objective: Objective, step: _Step, room: float, log2_noise: float
) -> tuple[Objective, _Step]:
    """Double a step that has been taken, for as long as it still leads downhill.

    Newton's steps toward a distant minimum are all alike, and each is dear.
    """
    v = step.direction
    while step.log2_stretch > _LONG_STEP and 2 * step.log2_stretch < room:
        further = objective.moved(step.matrix)
        slope = mid(further.gradient * v.T).sum().real
        if not slope < -power_of_two(log2_noise + _STALL_BITS, v):
            if is_floats(v):  # they have been overwritten
                objective = further.moved(approx_inverse(step.matrix))
            break
        objective = further
        step = _Step(mid(product(step.matrix, step.matrix)), 2 * step.log2_stretch, v)
    return objective, step
