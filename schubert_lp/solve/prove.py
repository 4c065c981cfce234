"""From a solution to a statement that the checker has accepted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil, inf
from typing import Any, TypeVar

import numpy as np
from flint import arb

from schubert_lp.core.arithmetic import (
    approx_inverse,
    approx_whitener,
    whole_multiple,
    within_limits,
)
from schubert_lp.core.figures import BITS_IN_A_DIGIT, DecimalBound
from schubert_lp.core.matrix import ExactMatrix
from schubert_lp.progress import announce
from schubert_lp.proof import Certificate, NotAccepted, checked
from schubert_lp.solve.compare import compare
from schubert_lp.solve.evidence import Plan, evidence, plan
from schubert_lp.solve.problem import Problem, Written
from schubert_lp.solve.reach import require_within_reach
from schubert_lp.solve.refine import Candidate, refine
from schubert_lp.solve.solution import Many, Unique
from schubert_verify.kernel.arithmetic import approx
from schubert_verify.kernel.balls import approx_log2, enclose, precision, squared_norm

Result = TypeVar("Result")

_FIRST_ACCURACY = 70  # bits: enough to resolve the error of a float64 candidate to 1%
_RESOLVED_BITS = 11  # a distance this far above the reference's own error is known to 0.1%


@dataclass(frozen=True, eq=False)
class ProvedEstimate:
    written: Written
    radius: DecimalBound
    certificate: Certificate


@dataclass(frozen=True, eq=False)
class ProvedDistance:
    lower: DecimalBound
    radius: DecimalBound
    certificate: Certificate


@within_limits()
def prove_estimate(
    solution: Unique | Many,
    digits: int,
    normalize: str | None,
    other_solver: Callable[[int], ExactMatrix] | None = None,
) -> ProvedEstimate:
    """An estimate in decimals, within 10^−digits. `other_solver(digits)` may supply the matrix."""
    problem, radius = solution.problem, DecimalBound(5, -digits - 1)
    start = Candidate.of(solution)
    figures = digits + _extra_figures(problem, start)
    # Spare digits make the printed ones those of the estimate itself, whatever the route.
    accuracy = (figures + min(2, digits // 10)) * BITS_IN_A_DIGIT
    require_within_reach(problem, start, digits, figures - digits + 2)
    if other_solver:
        accuracy -= start.log2_curvature  # the checker sees a distance only through the gradient
        matrix = other_solver(ceil(accuracy / BITS_IN_A_DIGIT) + 1)
        with precision(int(accuracy + 2 * start.log2_condition) + 64):
            bits = int(accuracy + start.log2_condition) + 16
            frame = whole_multiple(approx_whitener(matrix.balls()), bits)
        start = replace(start, frame=frame, log2_gradient_norm=-inf)

    def attempt(candidate: Candidate, how: Plan) -> ProvedEstimate:
        if not other_solver:
            candidate = refine(problem, candidate, how.log2_weight - accuracy)
        written = _written(problem, candidate, figures, normalize)
        claim = written.stated() | {"normalize": normalize, "lower": 0, "radius": str(radius)}
        given = evidence(solution, candidate, how, (digits + 2) * BITS_IN_A_DIGIT)
        certificate = _checked(solution, claim, given)
        return ProvedEstimate(written, radius, certificate)

    return _persistently(attempt, solution, start)


@within_limits()
def approx_estimate(solution: Unique, digits: int, normalize: str | None) -> Written:
    """The same without the proof, and so without the checker's limits on it."""
    problem, start = solution.problem, Candidate.of(solution)
    figures = digits + _extra_figures(problem, start)
    candidate = refine(problem, start, start.log2_curvature - figures * BITS_IN_A_DIGIT)
    return _written(problem, candidate, figures, normalize)


def _written(
    problem: Problem, candidate: Candidate, figures: int, normalize: str | None
) -> Written:
    announce("writing the estimate")
    with precision(int(figures * BITS_IN_A_DIGIT + 2 * candidate.log2_condition) + 72):
        return problem.written(approx_inverse(enclose(candidate.frame)), figures, normalize)


@within_limits()
def prove_distance(
    solution: Unique, matrix: ExactMatrix, stated: dict[str, Any], digits: int
) -> ProvedDistance:
    """Both bounds on the distance of a positive definite matrix, which the statement gives as
    `stated`. Each is within 1% of the distance, or within 10^−digits."""
    finest = digits * BITS_IN_A_DIGIT + 4

    def attempt(candidate: Candidate, how: Plan) -> ProvedDistance:
        accuracy = min(finest, _FIRST_ACCURACY)
        while True:
            require_within_reach(solution.problem, candidate, int(accuracy / BITS_IN_A_DIGIT), 3)
            candidate = refine(solution.problem, candidate, how.log2_weight - accuracy - 2)
            announce("measuring the distance")
            seen = compare(candidate, matrix, accuracy)
            if accuracy >= finest or approx_log2(seen.near) > _RESOLVED_BITS - accuracy:
                break
            accuracy = min(finest, 2 * accuracy + 10)
        with precision(64):
            slack = arb((1, -int(accuracy)))
            low, high = seen.near * 0.9999 - slack, seen.far * 1.0001 + slack
            lower = DecimalBound.outward(low, up=False) if low > 0 else DecimalBound(0, 0)
            radius = DecimalBound.outward(high, up=True)
        claim = stated | {"normalize": None, "lower": str(lower), "radius": str(radius)}
        given = evidence(solution, candidate, how, accuracy + 4, seen.axes, seen.precision)
        return ProvedDistance(lower, radius, _checked(solution, claim, given))

    return _persistently(attempt, solution, Candidate.of(solution))


def _extra_figures(problem: Problem, candidate: Candidate) -> int:
    """How many figures beyond d keep the rounding of a candidate under 0.22·10^−d.

    Rounding entry (a, b) by ε·√(Σ_aa Σ_bb) moves Σ by at most ε·(Σ_a √(Σ_aa Σ⁻¹_aa))².
    """
    with precision(int(candidate.log2_condition) + 64):
        frame = problem.scatter_frame(enclose(candidate.frame))
        frame = frame * np.array([1 / squared_norm(column).sqrt() for column in frame.T])
        floats = approx(frame)
        if np.linalg.cond(floats) < 1e12:
            log2_sum = np.log2(np.linalg.norm(np.linalg.inv(floats), axis=1).sum())
        else:
            log2_sum = approx_log2(sum(squared_norm(row).sqrt() for row in approx_inverse(frame)))
    return ceil(2 * float(log2_sum) / BITS_IN_A_DIGIT + 1.51)


def _persistently(
    attempt: Callable[[Candidate, Plan], Result], solution: Unique | Many, candidate: Candidate
) -> Result:
    """The search only estimates its errors, so answer a refusal by taking more care."""
    for extra_bits in (64, 512, 4096):
        try:
            return attempt(candidate, plan(solution, candidate))
        except NotAccepted:
            least = candidate.log2_curvature - 4
            condition = candidate.log2_condition + extra_bits
            candidate = replace(
                candidate,
                log2_condition=condition,
                log2_gradient_norm=least - 4,
                log2_curvature=least,
            )
    return attempt(candidate, plan(solution, candidate))


def _checked(solution: Unique | Many, claim: dict[str, Any], given: dict[str, Any]) -> Certificate:
    announce("checking the certificate")
    dimension = solution.flat.dimension if isinstance(solution, Many) else 0
    statement = solution.problem.statement() | claim | {"dimension": dimension}
    return checked("estimate", statement, given, version=2)
