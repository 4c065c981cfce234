"""Corollary 1 for one given sample: unique, many or none, with the proof and the reason."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from schubert_lp.api import display, witness
from schubert_lp.api.asking import Question
from schubert_lp.api.reasons import near_witness, obstruction_witness, parts_of
from schubert_lp.api.results import Estimate, Result
from schubert_lp.api.sensitivity import DECIDING, FRAGILE, movement_by_rounding, sensitivity
from schubert_lp.core.arithmetic import within_limits
from schubert_lp.core.matrix import ExactMatrix
from schubert_lp.errors import NearlyDegenerate, NoUniqueEstimate, digit_count
from schubert_lp.proof import Certificate, Verdict
from schubert_lp.solve.prove import prove_estimate
from schubert_lp.solve.search import solve
from schubert_lp.solve.solution import Many, NoEstimate, Solution, Unique

_HEADLINES = {"unique": "a unique estimate", "many": "many estimates", "none": "no estimate"}
_DIGITS_IF_UNIQUE, _DIGITS_IF_MANY = 8, 15


@dataclass(frozen=True, repr=False)
class Classification(Result):
    """The `verdict`, its checked `certificate`, and a `witness` that a person can act on."""

    verdict: Verdict
    witness: witness.Unique | witness.Many | witness.Subspace
    certificate: Certificate

    def __str__(self) -> str:
        is_doubtful = isinstance(self.witness, witness.Unique) and self.witness.estimate.caution
        first, newline, rest = str(self.witness).partition("\n")
        headline = f"the sample has {_HEADLINES[self.verdict]}{', but' if is_doubtful else ':'}"
        return f"{headline} {first} ({self.about}){newline}{rest}"

    def _repr_html_(self) -> str:
        return "\n".join(map(display.paragraph, str(self).splitlines()))

    def to_json(self) -> dict[str, Any]:
        reason = {"reason": str(self), "witness": self.witness.to_json()}
        return {"verdict": self.verdict, **reason, "about": self.about.to_json()}


def classify(
    sample: Any,
    weights: Any = None,
    *,
    field: str | None = None,
    digits: int | None = None,
    estimator: Any = None,
) -> Classification:
    """Whether the exact numbers of the sample have a unique estimate, many, or none.

    `digits` is for the estimate that the witness holds: by default 15 for many, and 8 for unique.

    >>> classify([[1, 0], [2, 0], [0, 1], [1, 1]]).verdict
    <Verdict.NONE: 'none'>
    """
    digits = None if digits is None else digit_count(digits)
    return classified(Question.of(sample, weights, field, estimator), digits, exact=True)


def classified(question: Question, digits: int | None, *, exact: bool) -> Classification:
    """Unless the numbers are `exact`, raises `NearlyDegenerate` where their rounding decides."""
    solution = solve(question.estimator.problem(question.sample))
    if not isinstance(solution, Unique):
        return _without_a_unique_estimate(question, solution, digits)
    scale = question.estimator.scale(None)
    unique = proved_unique(question, solution, digits or _DIGITS_IF_UNIQUE, scale, exact=exact)
    return Classification(question.about, Verdict.UNIQUE, unique, unique.estimate.certificate)


def require_unique(question: Question, solution: Solution) -> Unique:
    if not isinstance(solution, Unique):
        raise NoUniqueEstimate(_without_a_unique_estimate(question, solution, None))
    return solution


@within_limits()
def require_more_than_rounding(question: Question, unique: Unique) -> None:
    """Raise `NearlyDegenerate` if the rounding of the data decides the estimate."""
    if (moved := movement_by_rounding(question, unique)) > DECIDING:
        near, way_out = near_witness(question, unique)
        raise NearlyDegenerate(
            f"the rounding of the data decides the estimate: {_moves(near, moved)}; {way_out}."
            " To take the numbers as exact, pass exact=True, or --exact"
        )


def _moves(near: witness.Subspace | None, moved: float) -> str:
    where = f"{near}, and " if near else ""
    return f"{where}redrawing the numbers within their rounding moves it {witness.how_far(moved)}"


@within_limits()
def proved_unique(
    question: Question,
    unique: Unique,
    digits: int,
    normalize: str | None,
    *,
    exact: bool,
    other_solver: Callable[[int], ExactMatrix] | None = None,
) -> witness.Unique:
    """The estimate, with a caution if the sample is nearly degenerate."""
    by_rounding = 0.0
    if exact:
        by_rounding = movement_by_rounding(question, unique)
    else:
        require_more_than_rounding(question, unique)
    estimate = _estimate(question, unique, digits, normalize, other_solver)
    by_last_bit, near, caution = sensitivity(question, unique), None, ""
    if by_rounding > DECIDING:
        near = near_witness(question, unique)[0]
        caution = f"rounding alone may have made the estimate unique: {_moves(near, by_rounding)}"
    elif by_last_bit > FRAGILE:
        near = near_witness(question, unique)[0]
        caution = (
            f"the sample is nearly degenerate: {f'{near}, and ' if near else ''}a last-bit change"
            f" of the data can move the estimate {witness.how_far(by_last_bit)}"
        )
    estimate = replace(estimate, sensitivity=by_last_bit, caution=caution)
    return witness.Unique(estimate, by_last_bit, near, by_rounding > DECIDING)


def _estimate(
    question: Question,
    solution: Unique | Many,
    digits: int,
    normalize: str | None,
    other_solver: Callable[[int], ExactMatrix] | None = None,
) -> Estimate:
    proved = prove_estimate(solution, digits, normalize, other_solver)
    return Estimate(
        about=question.about,
        written=proved.written,
        digits=digits,
        normalize=normalize,
        radius_bound=proved.radius,
        certificate=proved.certificate,
        estimator=question.estimator,
        is_unique=isinstance(solution, Unique),
    )


@within_limits()
def _without_a_unique_estimate(
    question: Question, solution: Many | NoEstimate, digits: int | None
) -> Classification:
    if isinstance(solution, NoEstimate):
        subspace = obstruction_witness(question, solution)
        return Classification(question.about, Verdict.NONE, subspace, solution.certificate)
    scale = question.estimator.scale(None)
    estimate = _estimate(question, solution, digits or _DIGITS_IF_MANY, scale)
    flat = solution.flat
    are_too_few = solution.problem.vector_count == solution.problem.m
    advice = f"; so few rows never have a unique estimate, so {question.estimator.way_out(None)}"
    parts = parts_of(question, solution)
    many = witness.Many(flat.dimension, estimate, parts, flat, advice if are_too_few else "")
    return Classification(question.about, Verdict.MANY, many, estimate.certificate)
