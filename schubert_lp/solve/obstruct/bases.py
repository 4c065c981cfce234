"""The subspaces of a sample, or their orthogonal complements if those are smaller.

Little is lost either way. A map keeps the subspaces exactly when its transpose keeps their
complements, and V violates (6) for the one exactly when its complement does for the other.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from flint import fmpz_mat

from schubert_lp.solve.obstruct.linear import independent_rows, kernel
from schubert_verify.kernel.arrays import Integers
from schubert_verify.kernel.integers import exact, realify
from schubert_verify.kernel.modular import Residues, modular
from schubert_verify.kernel.subspaces import Subspaces


@dataclass(frozen=True, eq=False)
class Bases:
    """The real `rows` of all the bases, one after another, and how many each has.

    Over C, each x is followed by ix. The hyperplane of Student's t is not among them.
    """

    rows: Integers
    lengths: list[int]
    are_complements: bool
    sample: Subspaces

    @classmethod
    def of(cls, subspaces: Subspaces) -> "Bases":
        blocks = [block for block in subspaces.blocks if not block.is_hyperplane]
        bases = [basis for block in blocks for basis in realify(block.vectors)]
        if are_complements := sum(block.n * (2 * block.r - subspaces.m) for block in blocks) > 0:
            bases = [_complement(basis, subspaces.parts) for basis in bases]
        return cls(np.concatenate(bases), list(map(len, bases)), are_complements, subspaces)

    @property
    def parts(self) -> int:
        return self.sample.parts

    @property
    def bits(self) -> float:
        """In a minor of a basis, for each of its rows."""
        return float(self.sample.bits * self.sample.ranks.sum() * self.parts / len(self.rows))

    @property
    def width(self) -> int:
        return int(self.rows.shape[1])

    @property
    def are_lines(self) -> bool:
        return max(self.lengths) == self.parts

    def modulo(self, prime: int) -> Residues:
        return modular(self._exact, prime)

    @cached_property
    def _exact(self) -> fmpz_mat:
        return exact(self.rows)

    @cached_property
    def span(self) -> Integers:
        """The first rows that span them all."""
        return independent_rows(self.rows)


def _complement(basis: Integers, parts: int) -> Integers:
    normals = kernel(basis, slice(None, None, parts))
    return realify(normals.reshape(len(normals), -1, parts))
