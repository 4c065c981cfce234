"""The evidence for an `estimate` certificate: how the checker is to bound the curvature."""

from dataclasses import dataclass
from math import floor, log2
from typing import Any

import numpy as np
from flint import fmpq

from schubert_lp.core.arithmetic import whole_multiple
from schubert_lp.errors import Undecided
from schubert_lp.solve.curvature import groups_that_prove, log2_usual_curvature
from schubert_lp.solve.newton import DENSE_IN_BALLS
from schubert_lp.solve.obstruct.counted import CountedMaps
from schubert_lp.solve.obstruct.flat import FlatMaps
from schubert_lp.solve.refine import Candidate
from schubert_lp.solve.soft import SoftSystem, soft_directions
from schubert_lp.solve.solution import Many, Unique
from schubert_verify.kernel import hessian, limits
from schubert_verify.kernel.arrays import Integers
from schubert_verify.kernel.balls import approx_log2, precision
from schubert_verify.kernel.counting import least_imbalance_bits
from schubert_verify.kernel.integers import write_rows
from schubert_verify.kernel.penalty import penalty_curvature

_SLACK_BITS = 2  # the curvature that is claimed lies this far under the one that was found
_SOFT_THRESHOLDS = 12, 3  # bits under the largest eigenvalue, at which a direction counts as soft


@dataclass(frozen=True)
class Plan:
    """The checker is to prove a curvature of 2^`log2_curvature`, by `groups` or else by its matrix.

    `log2_weight` is that against the search's gradient, which a penalty dilutes.
    """

    log2_curvature: int
    log2_weight: float
    groups: int = 0
    in_balls: bool = False


def plan(solution: Unique | Many, candidate: Candidate) -> Plan:
    """Made before the refinement, which needs to know how small the gradient must become."""
    problem, stop, found = solution.problem, solution.stop, solution.curvature
    if problem.penalty:
        shrinking = problem.shrinking_at(candidate.frame, 16, inverted=True)
        assert shrinking is not None
        with precision(64):
            inverse_trace = shrinking.inverse.trace().real
            curvature = penalty_curvature(
                shrinking.rule, shrinking.weight, shrinking.target, inverse_trace
            )
            dilution = 1 + shrinking.term.trace().real / problem.subspaces.mean_rank
        claimed = min(floor(approx_log2(curvature)) - 1, 0)
        return Plan(claimed, min(claimed - approx_log2(dilution), candidate.log2_curvature))
    if found.groups and candidate.log2_curvature == found.log2_least:
        return Plan(int(found.log2_least), found.log2_least, found.groups)
    claimed = floor(candidate.log2_curvature) - _SLACK_BITS
    if isinstance(solution, Many) and isinstance(solution.flat, CountedMaps):
        claimed -= 1  # the checker needs twice the claim
        return Plan(claimed, min(claimed, -least_imbalance_bits(problem.subspaces)))
    with precision(64):
        objective = stop.run.objective if stop.arithmetic.is_floats else stop.run.objective.approx()
    groups = groups_that_prove(objective, candidate.flat, 2.0**claimed)
    nothing_is_soft = candidate.log2_curvature > log2_usual_curvature(objective) + 2
    has_no_matrix = hessian.unknowns(objective.m, problem.parts) > limits.UNKNOWNS
    if groups is None and nothing_is_soft and has_no_matrix:
        raise Undecided(
            f"the estimate seems to exist, but at m = {problem.sample.m:,} its proof needs a Gram"
            f" matrix over the limit of {limits.UNKNOWNS:,} rows"
        )
    return Plan(claimed, claimed, groups or 0, in_balls=groups is None)


def evidence(
    solution: Unique | Many,
    candidate: Candidate,
    how: Plan,
    accuracy: float,
    axes: Integers | None = None,
    least_precision: int = 0,
) -> dict[str, Any]:
    """For a statement that needs the distance from the candidate to within 2^−`accuracy`."""
    problem = solution.problem
    order = hessian.unknowns(problem.m, problem.parts)
    bits = max(int(accuracy - how.log2_curvature) + 4 + problem.m.bit_length(), 60)
    curvature: dict[str, Any] = {"groups": how.groups, "soft": [], "stiffness": 0}
    soft = None
    if how.in_balls and order > DENSE_IN_BALLS and isinstance(solution, Unique):
        bits = max(bits, 64 - how.log2_curvature)
        soft = _along_soft_directions(solution, candidate, how, bits)
    if soft:
        curvature = soft
    elif how.in_balls:
        if order > limits.UNKNOWNS:
            raise Undecided(
                "the estimate seems to exist, but the likelihood is too flat, in too many"
                f" directions, to prove that at m = {problem.sample.m:,}"
            )
        bits += order - 2 * min(how.log2_curvature + 20, 0)  # what the Schur complements lose
    maps: dict[str, Any] = {"coordinates": [], "maps": []}
    flat = solution.flat if isinstance(solution, Many) else None
    if isinstance(flat, CountedMaps):
        maps["maps"] = write_rows(flat.sketches)
    elif isinstance(flat, FlatMaps):
        maps = {"coordinates": write_rows(flat.change), "maps": write_rows(flat.maps)}
        least_precision = max(least_precision, flat.precision)
    return {
        "frame": write_rows(candidate.frame),
        "precision": max(bits + int(2 * candidate.log2_condition) + 32, least_precision),
        "accuracy": bits,
        "axes": [] if axes is None else write_rows(axes),
        "curvature": _power_of_two(how.log2_curvature),
        **curvature,
        **maps,
    }


def _along_soft_directions(
    solution: Unique, candidate: Candidate, how: Plan, bits: int
) -> dict[str, Any] | None:
    """The evidence for step C5, if a few directions hold all that floats cannot prove."""
    objective = solution.problem.seen_from(candidate.frame, bits, "balls")
    with precision(bits):
        in_floats = objective.approx()
        for threshold in _SOFT_THRESHOLDS:
            if not (directions := soft_directions(in_floats, (), threshold)):
                continue
            system = SoftSystem(objective, (), 0, directions)
            stiffness = floor(max(system.across.log2_least(), log2(system.largest) - threshold))
            stiffness -= _SLACK_BITS
            groups = groups_that_prove(in_floats, directions, 2.0**stiffness)
            if groups is not None and stiffness > how.log2_curvature:
                soft = np.array([whole_multiple(h, bits) for h in system.soft_space[0]])
                stated = {"soft": write_rows(soft), "stiffness": _power_of_two(stiffness)}
                return {"groups": groups} | stated
    return None


def _power_of_two(exponent: int) -> str:
    return str(fmpq(2) ** exponent)
