"""The paper's estimator, which for lines is Tyler's. It is the base of every other."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Any, ClassVar, Self

import numpy as np
from flint import fmpq

from schubert_lp.core.distance import scatter_matrix
from schubert_lp.core.entries import Entries
from schubert_lp.core.matrix import ExactMatrix
from schubert_lp.core.sample import Sample
from schubert_lp.errors import InvalidInput, one_of
from schubert_lp.estimators import words
from schubert_lp.estimators.words import Meeting
from schubert_lp.inputs.candidates import in_order_of
from schubert_lp.solve.problem import Problem, Written
from schubert_verify.kernel.distance import SCALES

SHRINK = "use shrinkage: estimator=sl.Shrinkage(rho), or --shrinkage RHO"


@dataclass(frozen=True, eq=False)
class Estimator:
    """Which matrix is meant by "the estimate" of a sample."""

    takes_points: ClassVar[bool] = False  # whether a row is a point, and not the line through it
    needs_the_hessian: ClassVar[bool] = True  # whether its proof does

    def problem(self, sample: Sample) -> Problem:
        return Problem(sample)

    def name(self, sample: Sample) -> str:
        return "Tyler's estimator" if sample.r == 1 else "the Grassmannian estimator"

    def scale(self, normalize: str | None) -> str | None:
        """The normalisation to use, given the caller's. None if the data fix the scale."""
        return "det" if normalize is None else one_of(normalize, "normalize", SCALES)

    @property
    def parameter_rounding(self) -> float:
        """The relative rounding in ν or ρ, if that was given as a float."""
        return 0.0

    def with_parameter_times(self, factor: Fraction) -> Self:
        return self

    def matrix_of(self, candidate: Any, sample: Sample, name: str = "the candidate") -> ExactMatrix:
        """Another program's answer, as the matrix whose distance counts. It may be indefinite."""
        return ExactMatrix.of(in_order_of(candidate, sample), name, sample.m)

    def matrix_of_written(self, written: Written, parts: int) -> ExactMatrix:
        """The same for an estimate of our own."""
        return written.sigma.exact()

    def checked_candidate(
        self, candidate: Any, sample: Sample
    ) -> tuple[ExactMatrix, dict[str, Any]]:
        """That matrix if it is a scatter matrix, and the answer as a certificate states it."""
        name = "the candidate"
        matrix = scatter_matrix(
            self.matrix_of(candidate, sample).in_field(sample.parts, name), name
        )
        return matrix, {"sigma": matrix.text(), "location": None}

    def where_rows_lie(self, sample: Sample, meeting: Meeting, is_a_part: bool = False) -> str:
        shape = words.SHAPES.get(meeting.s, f"subspace of dimension {meeting.s}")
        if is_a_part:
            return f"a {shape}; {words.how_rows_meet(sample, meeting, 'it')}"
        return words.how_rows_meet(sample, meeting, f"one {shape}")

    def why_none(self, sample: Sample, meeting: Meeting) -> str:
        """How a subspace rules an estimate out, and the way out if there is a plain one."""
        where = self.where_rows_lie(sample, meeting)
        if not (meeting.dimensions == sample.subspaces.ranks).all():
            return f"{where}; {_failure(sample, meeting)}"
        where += ", so the sample does not span the space"
        if meeting.relations:
            return f"{words.how_columns_depend(sample, meeting)}; {where}; {self.way_out(meeting)}"
        shape = f"with only n = {sample.n} and m = {sample.m}, is the sample transposed?"
        return f"{where}; {_failure(sample, meeting)}; {shape} If not, {SHRINK}"

    def way_out(self, meeting: Meeting | None) -> str:
        return f"drop such a column, or {SHRINK}" if meeting and meeting.relations else SHRINK


def _failure(sample: Sample, meeting: Meeting) -> str:
    """How (6) fails: as a count, unless there are weights."""
    left, right, n = meeting.left, meeting.right, sample.n
    if sample.subspaces.total_weight != n:
        what = "that share of the weight" if sample.r == 1 else "the weighted mean dimension"
        said = f"{what} is {words.briefly(left, right)}, and a unique estimate needs less than"
        said += f" {words.briefly(right)}"
    elif sample.r == 1:
        said = f"a unique estimate needs fewer than {ceil(right * n):,}"
    else:
        said = f"the dimensions of these meetings add up to {int(left * n):,}, and a unique"
        said += f" estimate needs less than {words.exactly(right * n)}"
    if left == right:
        said += "; at equality there are estimates only if the sample splits, and here it does not"
    return said


@dataclass(frozen=True)
class Parameter:
    """A real number of an estimator, exactly, with its `rounding` and the user's `text`."""

    value: fmpq
    rounding: float
    text: str

    @classmethod
    def of(cls, given: Any, name: str) -> "Parameter":
        if isinstance(given, bool | np.bool_) or np.ndim(given) or given is None:
            raise InvalidInput(f"{name} must be one number, not {type(given).__name__}")
        cell = np.empty(1, dtype=object)
        cell[0] = given.item() if isinstance(given, np.ndarray) else given
        entries = Entries.of(cell, lambda *_: name, by_decimals=False)
        if entries.numerators[0, 1:].any():
            raise InvalidInput(f"{name} must be a real number")
        value = fmpq(entries.numerators[0, 0], entries.denominators.item())
        text = str(given).strip() if value.height_bits() < 2000 else ""
        if not 0 < len(text) <= 24:
            text = words.briefly(Fraction(int(value.p), int(value.q)))
        return cls(value, entries.relative_rounding or 0.0, text)

    @property
    def fraction(self) -> Fraction:
        return Fraction(int(self.value.p), int(self.value.q))
