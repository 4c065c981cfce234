"""Example 2: the lines that meet four pairwise skew lines of P³.

A line is a point of the Klein quadric, by its six Plücker coordinates, and two lines meet exactly
when those pair to 0; the pairing of U_i and U_j is d_ij = det(X_i X_j). So the transversals are the
points of the quadric that are orthogonal to the four given ones. If those four are dependent, that
is a conic. Otherwise it is the zeros of a binary quadratic form, whose discriminant is, up to a
square, the determinant of the Gram matrix (d_ij):

    a² + b² + c² − 2ab − 2bc − 2ca,  with a = d₁₂d₃₄, b = d₁₃d₂₄ and c = d₁₄d₂₃.
"""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from flint import fmpz

from schubert_lp.errors import InvalidInput
from schubert_lp.inputs.arrays import as_sample
from schubert_lp.output import Readable
from schubert_verify.kernel.arrays import Integers
from schubert_verify.kernel.integers import exact, realify

_FIRST, _SECOND = np.array(list(combinations(range(4), 2))).T
_SIGNS = np.array([1, -1, 1, 1, -1, 1], dtype=object)[:, None]  # of Laplace's expansion


@dataclass(frozen=True, repr=False)
class FourLines(Readable):
    """How many lines over the field meet all four: 0, 1, 2 or `math.inf`.

    `discriminant` is an int, or over C the pair of its real and imaginary parts. It belongs to the
    bases scaled to whole numbers. Other bases multiply it by a nonzero square, so only whether it
    is 0, and over R its sign, are properties of the lines.
    """

    discriminant: int | tuple[int, int]
    transversals: int | float
    field: str

    def __str__(self) -> str:
        if isinstance(self.discriminant, int):
            value = str(fmpz(self.discriminant))
        else:
            real, imaginary = map(fmpz, self.discriminant)
            value = f"{real}{'-' if imaginary < 0 else '+'}{abs(imaginary)}i"
        count = {0: "no", math.inf: "infinitely many"}.get(self.transversals, self.transversals)
        noun = "transversal" if self.transversals in (0, 1) else "transversals"
        return f"{count} {self.field} {noun} (discriminant {value})"


def _times(x: Integers, y: Integers) -> Integers:
    """The product of integers or Gaussian integers (..., parts)."""
    if x.shape[-1] == 1:
        return np.asarray(x * y)
    return np.asarray(x[..., :1] * y + x[..., 1:] * y[..., ::-1] * [-1, 1])


def four_lines(sample: Any, field: str | None = None) -> FourLines:
    """The exact discriminant of four pairwise skew lines, and the number of their transversals.

    The sample has shape (4, 4, 2). It has a unique estimate exactly when there is no transversal.

    >>> graphs = [[[0, 0], [0, 0]], [[1, 0], [0, 1]], [[0, -1], [1, 0]]]
    >>> lines = [[[1, 0], [0, 1], *g] for g in graphs] + [[[0, 0], [0, 0], [1, 0], [0, 1]]]
    >>> four_lines(lines), four_lines(lines, field="complex").transversals
    (no real transversal (discriminant -4), 2)
    """
    lines = as_sample(sample, field=field)
    if (shape := (lines.n, lines.m, lines.r)) != (4, 4, 2):
        given = "subspaces of different ranks" if lines.r is None else shape
        raise InvalidInput(f"four lines of P³ are a sample of shape (4, 4, 2), not {given}")
    x, y = lines.whole(lines.blocks[0]).swapaxes(0, 1)
    plucker = _times(x[:, _FIRST], y[:, _SECOND]) - _times(x[:, _SECOND], y[:, _FIRST])
    d = _times(plucker[_FIRST], plucker[_SECOND, ::-1] * _SIGNS).sum(axis=1)
    for k in np.flatnonzero((d == 0).all(axis=1)):
        raise InvalidInput(
            f"lines {lines.name(int(_FIRST[k]))} and {lines.name(int(_SECOND[k]))} meet, so the"
            " four are not pairwise skew; `classify` takes any sample"
        )
    a, b, c = _times(d[:3], d[:2:-1])
    parts = (_times(a + b - c, a + b - c) - 4 * _times(a, b)).tolist()
    count: float
    if any(parts):
        count = 0 if lines.field == "real" and parts[0] < 0 else 2
    else:
        count = 1 if exact(realify(plucker)).rank() == 4 * lines.parts else math.inf
    return FourLines(parts[0] if lines.field == "real" else tuple(parts), count, lines.field)
