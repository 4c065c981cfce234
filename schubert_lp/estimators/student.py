"""Student's t and the Cauchy law, as a sample of lines and one hyperplane, one dimension up."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import ceil, log2
from typing import Any, ClassVar, Self

import numpy as np
from flint import arb, fmpq

from schubert_lp.core.arithmetic import as_balls
from schubert_lp.core.distance import scatter_matrix
from schubert_lp.core.entries import Entries, with_parts
from schubert_lp.core.figures import BITS_IN_A_DIGIT, DecimalMatrix, log10_diagonal
from schubert_lp.core.matrix import ExactMatrix, point_entries
from schubert_lp.core.sample import Sample
from schubert_lp.errors import InvalidInput
from schubert_lp.estimators import words
from schubert_lp.estimators.grassmannian import Estimator, Parameter
from schubert_lp.estimators.words import Meeting
from schubert_lp.inputs.candidates import in_order_of
from schubert_lp.solve.problem import FloatBlock, Problem, Written
from schubert_verify.kernel.arithmetic import adjoint, mid, product
from schubert_verify.kernel.arrays import Balls, Floats
from schubert_verify.kernel.student import Student
from schubert_verify.kernel.subspaces import Subspaces

_LOCATION = "the location"
_TYPICAL_ROWS = 255  # enough to see where the points lie, and how far apart
_FLOAT_KAPPA_BITS = 200  # beyond this either way, the lifted weights leave the range of float64


@dataclass(frozen=True, eq=False)
class StudentT(Estimator):
    """The maximum likelihood fit of Student's t with `nu` degrees of freedom; 1 is the Cauchy law.

    With `location=None` the location is estimated too, which needs ν ≥ 1 over R and ν ≥ 2 over C.
    Otherwise it is a point, or 0 for the origin.

    >>> import schubert_lp as sl
    >>> fitted = sl.fit([1, 2, 3], estimator=StudentT(1))
    >>> fitted.location.round(9).tolist(), fitted.sigma.round(9).tolist()
    ([2.0], [[0.333333333]])
    """

    nu: Any
    location: Any = None

    takes_points: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if not self._nu.value > 0:
            raise InvalidInput(f"nu must be above 0, not {self._nu.text}")
        self._kappa(1)

    @cached_property
    def _nu(self) -> Parameter:
        return Parameter.of(self.nu, "nu")

    @cached_property
    def _is_at_the_origin(self) -> bool:
        """Whether the location is the number 0, which stands for the origin of any space."""
        is_a_number = np.ndim(self.location) == 0
        return is_a_number and not any(point_entries(self.location, _LOCATION, 1).numerators.flat)

    def _kappa(self, parts: int) -> fmpq:
        nu = self._nu
        if self.location is None and nu.value < parts:
            raise InvalidInput(
                f"nu must be at least {parts} to estimate the location of"
                f" {'real' if parts == 1 else 'complex'} data, not {nu.text}; below that the"
                " likelihood can have several maxima, so give the location"
            )
        return nu.value / parts

    def problem(self, sample: Sample) -> Problem:
        known = None
        if self.location is not None:
            given = np.zeros(sample.m) if self._is_at_the_origin else self.location
            known = point_entries(given, _LOCATION, sample.m, sample.columns)
            if known.is_complex and sample.parts == 1:
                ExactMatrix.column(known).in_field(sample.parts, _LOCATION)
                known = known.real()
        return _LiftedProblem(sample, self._kappa(sample.parts), known)

    def name(self, sample: Sample) -> str:
        return f"Student's t, nu = {self._nu.text}" + ", known location" * (
            self.location is not None
        )

    def scale(self, normalize: str | None) -> None:
        if normalize is not None:
            raise InvalidInput("the data fix the scale of a t fit, so it takes no normalize")

    @property
    def parameter_rounding(self) -> float:
        return self._nu.rounding

    def with_parameter_times(self, factor: Fraction) -> Self:
        nu = self._nu.fraction
        least = min(nu, 2 if nu > 2 else 1) if self.location is None else 0
        return replace(self, nu=max(nu * factor, least))

    def _answer(
        self, candidate: Any, sample: Sample, name: str
    ) -> tuple[ExactMatrix | None, ExactMatrix]:
        """The location, unless it is known, and the scatter."""
        location = None
        if self.location is None:
            if not isinstance(candidate, tuple | list) or len(candidate) != 2:
                raise InvalidInput(f"{name} must be the pair (location, scatter)")
            point = point_entries(
                in_order_of(candidate[0], sample), f"{name}'s location", sample.m, sample.columns
            )
            location, candidate = ExactMatrix.column(point), candidate[1]
        return location, ExactMatrix.of(in_order_of(candidate, sample), name, sample.m)

    def matrix_of(self, candidate: Any, sample: Sample, name: str = "the candidate") -> ExactMatrix:
        return _lifted(self._kappa(sample.parts), *self._answer(candidate, sample, name))

    def matrix_of_written(self, written: Written, parts: int) -> ExactMatrix:
        location = written.location.exact() if written.location and self.location is None else None
        return _lifted(self._kappa(parts), location, written.sigma.exact())

    def checked_candidate(
        self, candidate: Any, sample: Sample
    ) -> tuple[ExactMatrix, dict[str, Any]]:
        name = "the candidate"
        location, scatter = self._answer(candidate, sample, name)
        scatter = scatter_matrix(scatter.in_field(sample.parts, name), name)
        stated: dict[str, Any] = {"sigma": scatter.text(), "location": None}
        if location is not None:
            location = location.in_field(sample.parts, name)
            stated["location"] = [row[0] for row in location.text()]
        return _lifted(self._kappa(sample.parts), location, scatter), stated

    def where_rows_lie(self, sample: Sample, meeting: Meeting, is_a_part: bool = False) -> str:
        """A subspace of the lifted space is a flat of points, of one dimension less."""
        rows = np.flatnonzero(meeting.dimensions[: sample.n]).tolist()
        if not rows:
            return "no point lies in it"
        noun, one = "value" if sample.m == 1 else "point", "s" * (len(rows) == 1)
        if meeting.s > 1:
            shape = words.SHAPES.get(meeting.s - 1, f"flat of dimension {meeting.s - 1}")
            through = " through the location" * (self.location is not None)
            verb = f"lie{one} {'on' if meeting.s == 2 else 'in'} one {shape}{through}"
        elif self.location is None:
            verb = f"equal{one} {_point_in_words(sample, rows[0])}"
        else:
            verb = f"equal{one} the location"
        verb = verb if meeting.is_exact else f"nearly {verb}"
        if 1 < len(rows) < sample.n:
            names = words.row_names(sample, rows)
            return f"{len(rows):,} of the {sample.n:,} {noun}s {verb} (rows {names})"
        return f"{words.which_rows(sample, rows, noun)} {verb}"

    def why_none(self, sample: Sample, meeting: Meeting) -> str:
        where = self.where_rows_lie(sample, meeting)
        if meeting.relations:
            return f"{words.how_columns_depend(sample, meeting)}; {where}; {self.way_out(meeting)}"
        kappa = self._nu.fraction / sample.parts
        most = (kappa + meeting.s - 1) / (kappa + sample.m)
        if sample.subspaces.total_weight == sample.n:
            needs = f"fewer than {ceil(most * sample.n):,}"
        else:
            needs = f"their share of the weight to be less than {words.briefly(most)}"
        return f"{where}; a unique fit with nu = {self._nu.text} needs {needs}"

    def way_out(self, meeting: Meeting | None) -> str:
        return "drop such a column" if meeting and meeting.relations else "try a larger nu"


def _point_in_words(sample: Sample, row: int) -> str:
    if (floats := sample.blocks[0].entries[row : row + 1].floats) is None:
        return "one point"
    texts = [words.number(x, 12) for x in floats.ravel()[: words.SHOWN]]
    return texts[0] if sample.m == 1 else f"({', '.join(texts + ['…'] * (sample.m > words.SHOWN))})"


def _lifted(kappa: fmpq, location: ExactMatrix | None, scatter: ExactMatrix) -> ExactMatrix:
    """A = [[κS + μμ*, μ], [μ*, 1]], as `Student.lifted_matrix` encloses it."""
    p, parts = len(scatter), max(scatter.parts, location.parts if location else 1)
    column = np.zeros((p + 1, 1, parts), dtype=object)
    column[p, 0, 0] = unit = location.denominator if location else 1
    if location:
        column[:p] = with_parts(location.numerators, parts)
    outer = ExactMatrix(column, unit) @ ExactMatrix(column, unit).adjoint()
    bottom = int(kappa.q) * scatter.denominator
    numerators = outer.numerators * bottom
    numerators[:p, :p] += with_parts(scatter.numerators, parts) * (int(kappa.p) * outer.denominator)
    return ExactMatrix(numerators, bottom * outer.denominator)


@dataclass(frozen=True, eq=False)
class _LiftedProblem(Problem):
    """Its frames are upper triangular. The inverse of one, scaled to end in 1, is
    [[B, μ], [0, 1]] with BB* = κS."""

    kappa: fmpq
    known_location: Entries | None

    has_triangular_frames: ClassVar[bool] = True

    @property
    def m(self) -> int:
        return self.sample.m + 1

    @property
    def vector_count(self) -> int:
        mirrored = self.known_location is not None
        return self.sample.n * (1 + mirrored) + bool(self._extra_weights[1])

    @cached_property
    def _extra_weights(self) -> tuple[fmpq, fmpq]:
        """They depend only on whether the location is known, so it need not be made exact."""
        stand_in = None if self.known_location is None else np.empty(0, object)
        return Student(self.kappa, stand_in).extra_weights()

    @cached_property
    def _student(self) -> Student:
        if (known := self.known_location) is None:
            return Student(self.kappa, None)
        numerators = with_parts(known.numerators, self.parts)
        return Student(self.kappa, np.frompyfunc(fmpq, 2, 1)(numerators, known.denominators.item()))

    @cached_property
    def subspaces(self) -> Subspaces:
        entries = self.sample.blocks[0].entries
        numerators = with_parts(entries.numerators[:, 0], self.parts)
        return self._student.lifted(
            numerators, entries.denominators[:, 0], self.sample.whole_weights
        )

    def statement(self) -> dict[str, Any]:
        location = None
        if (known := self.known_location) is not None:
            location = [row[0] for row in ExactMatrix.column(known).in_field(self.parts).text()]
        estimator = {"name": "student-t", "nu": str(self.kappa * self.parts), "location": location}
        return {"sample": self.sample.to_json(points=True), "estimator": estimator}

    @cached_property
    def _centred(self) -> tuple[Floats, Floats] | None:
        """A centre, and the points (n, p) less it, each right to its last bit."""
        entries, known = self.sample.blocks[0].entries, self.known_location
        points = entries.floats
        if points is None or abs(self._log2_kappa) > _FLOAT_KAPPA_BITS or abs(points).max() > 1e150:
            return None
        if known is None:
            some = np.sort(points[:: len(points) // _TYPICAL_ROWS + 1, 0], axis=0)
            known = Entries.of(some[len(some) // 2], lambda *_: _LOCATION)
        if (centre := known.floats) is None:
            return None
        if entries.floats_are_exact and known.floats_are_exact:
            return centre, points[:, 0] - centre
        offsets = entries.minus(known).floats
        return None if offsets is None else (centre, offsets[:, 0])

    @property
    def _log2_kappa(self) -> float:
        return log2(int(self.kappa.p)) - log2(int(self.kappa.q))

    @cached_property
    def _total_weight(self) -> fmpq:
        return self.kappa + self.sample.m + sum(self._extra_weights)

    @cached_property
    def float_blocks(self) -> list[FloatBlock] | None:
        if self._centred is None:
            return None
        offsets, shares, p = self._centred[1], self.sample.shares, self.sample.m
        if self.known_location is not None:
            offsets, shares = np.concatenate([offsets, -offsets]), np.concatenate([shares] * 2) / 2
        lines = np.ones((p + 1, len(offsets)), offsets.dtype)
        lines[:p] = offsets.T
        blocks = [
            FloatBlock(lines.T[:, None], shares * float((self.kappa + p) / self._total_weight))
        ]
        on_hyperplane, on_axis = (float(w / self._total_weight) for w in self._extra_weights)
        axes = np.eye(p + 1)[None]
        if on_axis:
            blocks.append(FloatBlock(axes[:, p:], np.array([on_axis])))
        if on_hyperplane:
            blocks.append(FloatBlock(axes[:, :p], np.array([on_hyperplane]), is_hyperplane=True))
        return blocks

    def float_widths(self, widths: list[Floats]) -> list[Floats]:
        n, _, p = widths[0].shape
        copies = 1 if self.known_location is None else 2
        lifted = np.zeros((copies, n, 1, p + 1))
        lifted[..., :p] = widths[0] * copies
        return [lifted.reshape(-1, 1, p + 1)]

    @cached_property
    def float_balance(self) -> tuple[float, float]:
        on_axis = self._extra_weights[1]
        return float(1 / self._total_weight), float((self.kappa + on_axis) / self._total_weight)

    @property
    def _offset(self) -> Floats | None:
        """What `float_blocks` subtracts from the points of `subspaces`."""
        return self._centred[0] if self._centred and self.known_location is None else None

    def shift(self, backward: bool = False) -> Balls | None:
        if (offset := self._offset) is None:
            return None
        matrix = np.eye(self.m, dtype=complex if self.parts == 2 else float)
        matrix[:-1, -1] = offset if backward else -offset
        return as_balls(matrix)

    @property
    def log2_shift(self) -> float:
        return 0.0 if (offset := self._offset) is None else 2 * log2(1 + abs(offset).sum())

    def first_exponents(self, equalizing: Floats) -> Floats:
        exponents = equalizing.copy()
        if self._centred:
            offsets = self._centred[1]
            some = np.sort(abs(offsets[:: len(offsets) // _TYPICAL_ROWS + 1]), axis=0)
            middle = some[len(some) // 2]
            exponents = np.append(-np.frexp(np.where(middle > 0, middle, some[-1]))[1], 0.0)
        exponents[-1] += round(max(self._log2_kappa, 0) / 2)
        return exponents

    def scatter_frame(self, frame: Balls) -> Balls:
        return frame[:-1, :-1]

    def written(self, root: Balls, figures: int, normalize: str | None) -> Written:
        root = mid(root / root[-1, -1])
        scatter = mid(product(root[:-1, :-1], adjoint(root[:-1, :-1])) / arb(self.kappa))
        known = self.known_location
        location = (
            root[:-1, -1:]
            if known is None
            else ExactMatrix.column(known).in_field(self.parts).balls()
        )
        # The distance sees an error in the location against √(κS).
        sizes = (log10_diagonal(scatter) + min(self._log2_kappa, 0) / BITS_IN_A_DIGIT) / 2
        return Written(
            DecimalMatrix.of_scatter(scatter, figures),
            DecimalMatrix.rounded(location, sizes[:, None], figures),
            is_location_known=known is not None,
        )

    def fitted(self, root: Floats, scales: Floats, normalize: str | None) -> tuple[Floats, Any]:
        assert self._centred is not None
        root = root * (scales[-1] / root[-1, -1] / scales)[:, None]
        scatter = root[:-1, :-1] @ adjoint(root[:-1, :-1]) / (2 * float(self.kappa))
        location = self._centred[0] + root[:-1, -1] * (self.known_location is None)
        return scatter + adjoint(scatter), location
