"""The maps that keep any sample, as the solutions of linear equations modulo primes.

Some of the sample's vectors form a basis. Each goes to an unknown vector of its own subspace, and
every subspace then adds the equations that say that it is kept.
"""

import random

import numpy as np
from flint import nmod_mat

from schubert_lp.progress import announce
from schubert_lp.solve.obstruct.bases import Bases
from schubert_lp.solve.obstruct.linear import pivots, primitive, python_integers, residues, whole
from schubert_lp.solve.obstruct.residues import (
    lifted_with_progress,
    ranges,
    row_space,
    solutions,
    stacked,
)
from schubert_verify.kernel import limits
from schubert_verify.kernel.arrays import Integers
from schubert_verify.kernel.integers import realify
from schubert_verify.kernel.modular import PRIME, Residues

_WHAT = "the maps that keep the sample"
_PYTHON = 400  # products of words in the time that Python takes over one entry


def unknowns(bases: Bases) -> int:
    """At most how many real unknowns the equations have."""
    return bases.width // bases.parts * max(bases.lengths)


def solved_maps(bases: Bases) -> Integers | None:
    """The maps of an `Algebra`, in the coordinates of the bases. None for only the scalars."""
    order, width, parts = unknowns(bases), bases.width, bases.parts
    limits.afford_memory(_WHAT, order**2, 64)
    chosen = pivots(bases.rows.T)
    system = _System(bases, chosen, PRIME)
    telling = system.impose_all()
    if (count := system.solved.nrows()) == parts:
        return None
    limits.afford_memory(_WHAT, 4 * count * width**2, 64)

    def images(prime: int) -> list[Residues]:
        again = system if prime == PRIME else _System(bases, chosen, prime)
        for place in telling if prime != PRIME else ():
            again.impose(place)
        maps = np.array([whole(again.map(z))[::parts].ravel() for z in whole(again.solved)])
        return [row_space(residues(maps, prime))]

    work = order**2 * (order + _PYTHON * len(telling)) + count * width * order * _PYTHON
    if (found := lifted_with_progress(images, work, _WHAT, order * bases.bits)) is None:
        return None
    # Only the first map has an entry in the corner, so the identity can stand in for it.
    maps = primitive(python_integers(found[0][1:]))
    return maps.reshape(count - 1, width // parts, -1, parts)


class _System:
    """The equations so far modulo one prime, and rows `solved` that span their solutions."""

    def __init__(self, bases: Bases, chosen: list[int], prime: int) -> None:
        self.bases, self.prime = bases, prime
        self.to_coordinates = residues(bases.rows[chosen], prime).inv()
        parts, places = bases.parts, ranges(bases.lengths)
        owners = np.repeat(np.arange(len(places)), bases.lengths)[chosen[::parts]]
        # Unknown j is how much of row `targets[j]` is in the image of basis vector `sources[j]`.
        self.sources = np.repeat(np.arange(len(owners)), [len(places[i]) for i in owners])
        targets = bases.rows[np.concatenate([places[i] for i in owners])] % prime
        # Over C, i times that basis vector goes to i times as much.
        self.targets = realify(targets.reshape(len(targets), 1, -1, parts))
        self.solved: Residues = None

    def map(self, amounts: Integers) -> Residues:
        """The real matrix for some values of the unknowns."""
        starts = np.flatnonzero(np.diff(self.sources, prepend=-1))
        images = np.add.reduceat(self.targets * amounts[:, None, None], starts)
        return self.to_coordinates * residues(images.reshape(self.bases.width, -1), self.prime)

    def impose(self, place: range) -> None:
        """Add the equations of the subspace with these rows."""
        prime, (order, parts, width) = self.prime, self.targets.shape
        rows = residues(self.bases.rows[place], prime)
        outside = whole(solutions(rows) * residues(self.targets.reshape(-1, width).T, prime))
        where = whole(rows * self.to_coordinates)[::parts].reshape(len(place) // parts, -1, parts)
        terms = where[:, None, self.sources] * outside.reshape(-1, order, parts)
        equations = residues(terms.sum(axis=-1).reshape(-1, order), prime)
        if self.solved is None:
            self.solved = solutions(equations)
        else:
            self.solved = solutions(equations * self.solved.transpose()) * self.solved

    def impose_all(self) -> list[range]:
        """Returns the subspaces that had more to say, as a random solution so far exposes them."""
        chance, telling, places = random.Random(0), [], ranges(self.bases.lengths)

        def any_map() -> Residues:
            count = len(self.sources) if self.solved is None else self.solved.nrows()
            mix = nmod_mat([[chance.randrange(self.prime) for _ in range(count)]], self.prime)
            return self.map(whole(mix if self.solved is None else mix * self.solved)[0])

        test = any_map()
        for done, place in enumerate(places):
            announce("solving for the maps that keep the sample", done, len(places))
            rows = residues(self.bases.rows[place], self.prime)
            is_last_chance = self.solved is None and place is places[-1]
            if is_last_chance or stacked([rows, rows * test]).rank() > len(place):
                self.impose(place)
                telling.append(place)
                if self.solved.nrows() == self.bases.parts:
                    break
                test = any_map()
        return telling
