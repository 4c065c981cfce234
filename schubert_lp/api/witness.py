"""The reason for each verdict, as data and in words. Rows count from 0 in data, from 1 in words."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpz

from schubert_lp.api import display
from schubert_lp.api.results import Estimate
from schubert_lp.core.matrix import ExactMatrix
from schubert_lp.estimators.words import SHOWN, exactly
from schubert_lp.output import Readable
from schubert_lp.solve.obstruct.counted import CountedMaps
from schubert_lp.solve.obstruct.flat import FlatMaps

Rows = tuple[tuple[Any, ...], ...]


@dataclass(frozen=True, repr=False)
class Subspace(Readable):
    """A subspace V and how the sample meets it: `left` ≥ `right` is where (6) fails.

    `basis` has a vector in each row. For the verdict `none` it is exact: integers, or pairs of
    them over C. Elsewhere it is in float64, and is for reading only. `intersections` holds each
    dim(U_i ∩ V), and `rows` lists the rows that meet V more than a generic row would.
    """

    basis: Rows
    intersections: tuple[int, ...]
    rows: tuple[int, ...]
    left: Fraction
    right: Fraction
    words: str
    words_suffice: bool = False  # whether they describe V so well that its basis adds nothing

    @property
    def dimension(self) -> int:
        return len(self.basis)

    def __str__(self) -> str:
        return self.words

    def details(self, whole: bool = False) -> str:
        if self.words_suffice:
            return ""
        rows = self._basis_text()
        shown = display.aligned(rows) if whole else display.on_a_screen(rows)
        shown = display.with_a_note(shown, ".basis and --format json have it all")
        return f"that subspace is spanned by the rows of\n{shown}"

    def to_json(self) -> dict[str, Any]:
        sides = {"left": exactly(self.left), "right": exactly(self.right)}
        where = {"intersections": self.intersections, "rows": self.rows}
        return {"dimension": self.dimension, "basis": self._basis_text(), **where, **sides}

    def _basis_text(self) -> list[list[Any]]:
        return [list(map(_entry, row)) for row in self.basis]


@dataclass(frozen=True, repr=False)
class Unique(Readable):
    """`sensitivity` is about how far a last-bit change of the data can move the estimate.

    If the sample is nearly degenerate, `near` is the subspace that makes it so, and
    `rounding_decides` says whether it is degenerate but for its rounding. None of these is proved.
    """

    estimate: Estimate
    sensitivity: float
    near: Subspace | None
    rounding_decides: bool

    def __str__(self) -> str:
        moves = how_far(self.sensitivity)
        return (
            self.estimate.caution or f"a last-bit change of the data can move the estimate {moves}"
        )

    def details(self, whole: bool = False) -> str:
        return self.near.details(whole) if self.near else ""

    def to_json(self) -> dict[str, Any]:
        estimate, near = self.estimate.to_json(), self.near and self.near.to_json()
        about_rounding = {"near": near, "rounding_decides": self.rounding_decides}
        return {"estimate": estimate, "sensitivity": estimate["sensitivity"], **about_rounding}


@dataclass(frozen=True, repr=False)
class Many(Readable):
    """The real `dimension` of the set of estimates and one `estimate`, both proved; and, for
    reading, the `parts` that the space splits into. Each part can be scaled on its own."""

    dimension: int
    estimate: Estimate
    parts: tuple[Subspace, ...]
    flat: FlatMaps | CountedMaps = field(compare=False)
    advice: str = ""

    @cached_property
    def family(self) -> tuple[ExactMatrix, ...]:
        """Matrices whose positive definite real combinations are the estimates, up to scale.

        They are the estimate Σ, and EΣ + ΣE* for each map E that moves it. Whitened by Σ,
        the estimates are the positive definite maps that keep the sample, so these span them.
        Where the certificate only counts the maps, they are found now, which can end `Undecided`.
        """
        sigma = self.estimate.matrix
        return sigma, *((e @ sigma).self_adjoint_part() for e in self.flat.on_columns())

    def __str__(self) -> str:
        alike = ", and some of which are copies of each other" * (self.dimension >= len(self.parts))
        lines = [
            f"the estimates form a set of dimension {self.dimension}, because the space splits"
            f" into {len(self.parts)} parts whose scales the sample cannot compare{alike}"
            + self.advice,
            *(f"  part {j + 1}: {part}" for j, part in enumerate(self.parts[:SHOWN])),
        ]
        return "\n".join(lines + ["  …"] * (len(self.parts) > SHOWN))

    def details(self, whole: bool = False) -> str:
        estimate = self.estimate
        return f"{estimate.summary}:\n{estimate.to_text()}" if whole else str(estimate)

    def to_json(self) -> dict[str, Any]:
        parts = [part.to_json() for part in self.parts]
        return {"dimension": self.dimension, "estimate": self.estimate.to_json(), "parts": parts}


def how_far(distance: float) -> str:
    if distance == np.inf:
        return "without bound"
    return f"by about {distance:.1g}" if distance < 9.5 else f"by about {distance:.0f}"


def _entry(x: Any) -> Any:
    if isinstance(x, complex | tuple):
        return tuple(map(_entry, x if isinstance(x, tuple) else (x.real, x.imag)))
    return str(fmpz(x)) if isinstance(x, int) else f"{round(x, 9) + 0:.9g}"
