"""A sample that is a sum of copies of summands, with no maps from one kind to another.

In coordinates that fit the summands, the maps that keep such a sample only mix the copies of each
kind. So their entries are 0 and 1, however long those of the sample are.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from schubert_lp.solve.obstruct.bases import Bases
from schubert_lp.solve.obstruct.linear import python_integers
from schubert_lp.solve.obstruct.residues import lifted_with_progress, ranges, stacked
from schubert_verify.kernel.arrays import Integers
from schubert_verify.kernel.integers import exact_adjoint, exact_identity, height
from schubert_verify.kernel.modular import PRIME, Residues, rows_of

# Each vector of a summand may bring its own denominator into the coordinates. Clearing them all
# together keeps the sample short in those coordinates, but is too dear for more than these.
_MOST_DENOMINATORS = 6


@dataclass(frozen=True, eq=False)
class Summands:
    """How many `copies` there are of each kind of summand, and a basis for each kind.

    `fitted(prime)` gives those bases modulo a prime, for about `work` products of words. Each has
    the first vector of every copy, then the second of every copy, and so on.
    """

    copies: list[int]
    fitted: Callable[[int], list[Residues]]
    work: int
    expected_bits: float

    def dimension(self, parts: int) -> int:
        """That of the set of estimates, if there are any."""
        return sum(g * g if parts == 2 else g * (g + 1) // 2 for g in self.copies) - 1


def fitted_maps(bases: Bases, summands: Summands) -> tuple[Integers, Integers] | None:
    """The coordinates and the maps of an `Algebra`. None if a prime was unlucky."""

    parts, m = bases.parts, bases.width // bases.parts
    sizes = [basis.nrows() // parts for basis in summands.fitted(PRIME)]
    groups = []  # the numbers of functionals that are written with one scale
    for size, copies in zip(sizes, summands.copies, strict=True):
        is_split = copies > 1 and size > _MOST_DENOMINATORS * copies and not bases.are_complements
        groups += [copies] * (size // copies) if is_split else [size]

    def functionals(prime: int) -> list[Residues]:
        fitted = stacked(summands.fitted(prime))
        dual = fitted if bases.are_complements else fitted.inv().transpose()
        return [
            rows_of(dual, range(a.start * parts, a.stop * parts, parts)) for a in ranges(groups)
        ]

    work = summands.work + 3 * bases.width**3
    found = lifted_with_progress(
        functionals, work, "exact bases of the parts", summands.expected_bits
    )
    if found is None:
        return None
    longest = max(map(height, found))  # like sizes suit floating point
    rows = np.vstack([python_integers(rows) << longest - height(rows) for rows in found])
    change = exact_adjoint(rows.reshape(m, m, parts))
    order = np.arange(m)
    if set(summands.copies) == {1} and ((change != 0).any(axis=2).sum(axis=0) == 1).all():
        # The summands are blocks of the sample's own coordinates.
        order, change = (change != 0).any(axis=2).argmax(axis=0), exact_identity(m, parts)
    places = [order[place] for place in ranges(sizes)]
    units = [
        (place[first::copies], place[second::copies], part)
        for place, copies in zip(places, summands.copies, strict=True)
        for first, second, part in np.ndindex(copies, copies, parts)
    ][1:]  # the identity stands in for the first
    maps = np.zeros((len(units), m, m, parts), dtype=object)
    for unit, entries in zip(maps, units, strict=True):
        unit[entries] = 1
    return change, maps
