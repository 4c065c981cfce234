"""From a candidate near an estimate to any accuracy: exact gradients, and Newton's corrections.

A Hessian in float64 gains about 15 digits a round. Where many rounds are left, one in balls
doubles the digits instead: as a matrix if that is small, and otherwise by its action.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, log2

from schubert_lp.core.arithmetic import identity_like
from schubert_lp.core.figures import BITS_IN_A_DIGIT
from schubert_lp.errors import Undecided
from schubert_lp.progress import announce
from schubert_lp.solve.newton import DENSE_IN_BALLS, newton_direction, newton_system
from schubert_lp.solve.problem import Problem
from schubert_lp.solve.residuals import ResidualSystem
from schubert_lp.solve.runs import moved
from schubert_lp.solve.soft import SoftSystem
from schubert_lp.solve.solution import Many, Unique
from schubert_lp.solve.systems import BasisSystem, System
from schubert_verify.kernel import limits
from schubert_verify.kernel.arithmetic import FLOAT_BITS, log2_norm
from schubert_verify.kernel.arrays import Floats, Integers
from schubert_verify.kernel.balls import precision
from schubert_verify.kernel.hessian import unknowns
from schubert_verify.kernel.whitening import Keep

FLOAT_GAIN = FLOAT_BITS - 1  # the bits to which a float64 Hessian is right
_LEAST_USEFUL_GAIN = 7  # with fewer bits a round, floats are not worth trying
_FEW_ROUNDS = 4  # in floats, which cost less than one doubling by residuals
_MOST_ROUNDS = 10_000


@dataclass(frozen=True, eq=False)
class Candidate:
    """A frame near an estimate, and what is believed about it."""

    frame: Integers
    log2_condition: float  # bounds the frame's condition number
    log2_gradient_norm: float
    log2_curvature: float
    flat: Sequence[Floats] = ()
    is_a_basis: bool = False  # see `BasisSystem`

    @classmethod
    def of(cls, solution: Unique | Many) -> "Candidate":
        stop = solution.stop
        flat = solution.flat.directions if isinstance(solution, Many) else ()
        least = solution.curvature.log2_least
        is_a_basis = isinstance(solution, Many) and solution.flat.is_a_basis
        uncertainty = stop.log2_uncertainty + 1
        return cls(stop.frame, stop.log2_condition, uncertainty, least, flat, is_a_basis)


def refine(problem: Problem, candidate: Candidate, log2_goal: float) -> Candidate:
    """A candidate whose gradient should have a norm under 2^`log2_goal`. The checker will judge."""
    frame, expected, least = candidate.frame, candidate.log2_gradient_norm, candidate.log2_curvature
    in_floats = None  # Newton's system in float64, for as long as it was taken near enough
    for _ in range(_MOST_ROUNDS):
        if expected <= log2_goal:
            break
        digits_now, digits_wanted = (
            int((least - x) / BITS_IN_A_DIGIT) for x in (expected, log2_goal)
        )
        announce("refining", max(digits_now, 0), digits_wanted)
        bits_to_gain = min(-expected, expected - log2_goal)
        in_balls = not candidate.is_a_basis and _balls_pay(problem, least, bits_to_gain, -expected)
        gain = -expected if in_balls or candidate.is_a_basis else FLOAT_GAIN
        # Rounding in the gradient moves the step by 1/λ times as much.
        bits = int(min(-log2_goal, gain - expected - min(least + 8, 0))) + 8
        needs_no_bases = in_floats is not None or candidate.is_a_basis
        keep: Keep = "balls" if in_balls else "nothing" if needs_no_bases else "floats"
        objective = problem.seen_from(frame, bits, keep)
        with precision(bits + 8):
            now = log2_norm(objective.gradient)
            if now <= 4 - bits:
                expected = 4 - bits
                continue
            with precision(max(bits + int(now - least), 40) + 24):
                if candidate.is_a_basis:
                    system: System = BasisSystem(objective, (), 0)
                elif in_balls:
                    system = newton_system(objective, candidate.flat)
                    if isinstance(system, SoftSystem):
                        system = ResidualSystem(system, bits + now - 8, least)
                else:
                    system = in_floats = in_floats or newton_system(
                        objective.approx(), candidate.flat
                    )
                v = newton_direction(objective, system, 2.0 ** max(log2_goal - now - 4, -50))
            if (length := log2_norm(v)) > 0:
                raise Undecided("the refinement has left the neighbourhood of the estimate")
            step = identity_like(v) - objective.admissible_direction(v)
        frame = moved(frame, step, bits + candidate.log2_condition)
        second_order = 2 * length + log2(system.largest) + 2
        expected = max(second_order, system.log2_residual(now, length), 4 - bits)
        if length > 4 - FLOAT_GAIN:
            in_floats = None
    return replace(candidate, frame=frame, log2_gradient_norm=expected)


def _balls_pay(problem: Problem, log2_curvature: float, bits: float, so_far: float) -> bool:
    """Whether one Newton step in balls gains these bits for less than a float64 Hessian would."""
    gain = FLOAT_GAIN + log2_curvature
    if gain < _LEAST_USEFUL_GAIN:
        return True
    subspaces, parts = problem.subspaces, problem.parts
    n, m, order = subspaces.n, subspaces.m, unknowns(problem.m, parts)
    rounds = bits / gain
    if order > DENSE_IN_BALLS:
        return gain < FLOAT_GAIN / 2 or (
            rounds > _FEW_ROUNDS and can_be_kept(problem, so_far + bits)
        )
    r = subspaces.entries / (n * m * parts)
    # Both costs are in operations on one ball.
    newton = order * (n * (order + 3 * r * parts**2) + order * (order / 2 + 10))
    one_pass = subspaces.entries * parts * (2 * m + 6 * r + 12) + 2000
    is_cheaper = rounds > 1.5 and ceil(rounds) > 1 + newton / one_pass
    return is_cheaper and can_be_kept(problem, so_far + bits)


def can_be_kept(problem: Problem, bits: float) -> bool:
    """Whether the whitened sample fits in memory, in balls of so many bits."""
    return problem.subspaces.entries * (bits + 1024) < limits.MEMORY
