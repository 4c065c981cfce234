"""Weighted subspaces with exact bases, of any ranks: spec/samples.md, "Samples"."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from flint import fmpq, fmpz_mat

from schubert_verify.kernel.arrays import Floats, Indices, Integers
from schubert_verify.kernel.integers import exact, height, realify
from schubert_verify.kernel.limbs import Limbs

_KEPT_ENTRIES, _KEPT_BITS = 2**21, 100  # a block within both keeps its limbs for the next pass


def _limbs_of(vectors: Integers) -> Limbs:
    return Limbs.of_integers(vectors.transpose(2, 1, 0, 3), equalize_along=0)


@dataclass(frozen=True, eq=False)
class Block:
    """Subspaces of one rank, which stand in these `rows` of their sample.

    `vectors[i, j, a, p]` is the real (p = 0) or imaginary (p = 1) part of coordinate a of basis
    vector j of subspace i. A block that `is_hyperplane` holds the span of all axes but the last.
    """

    rows: Indices
    vectors: Integers
    weights: Integers
    is_hyperplane: bool = False

    @property
    def n(self) -> int:
        return int(self.vectors.shape[0])

    @property
    def r(self) -> int:
        return int(self.vectors.shape[1])

    @cached_property
    def bits(self) -> int:
        return height(self.vectors)

    def in_limbs(self, rows: slice) -> Limbs:
        """Multiples of some rows' vectors, as (m, r, n). Their entries must be short enough."""
        if self.vectors.size <= _KEPT_ENTRIES and self.bits <= _KEPT_BITS:
            return self._all_in_limbs[..., rows]
        return _limbs_of(self.vectors[rows])

    @cached_property
    def _all_in_limbs(self) -> Limbs:
        return _limbs_of(self.vectors)

    def bases(self) -> Iterator[fmpz_mat]:
        """Each subspace's basis over R, in rows."""
        return (exact(realify(vectors)) for vectors in self.vectors)


@dataclass(frozen=True, eq=False)
class Subspaces:
    """n subspaces of F^m, with positive whole weights."""

    blocks: tuple[Block, ...]

    @property
    def m(self) -> int:
        return int(self.blocks[0].vectors.shape[2])

    @property
    def parts(self) -> int:
        return int(self.blocks[0].vectors.shape[3])

    @property
    def n(self) -> int:
        return sum(block.n for block in self.blocks)

    @property
    def bits(self) -> int:
        return max(block.bits for block in self.blocks)

    @property
    def entries(self) -> int:
        return sum(block.vectors.size for block in self.blocks)

    @cached_property
    def ranks(self) -> Indices:
        """The rank of each row."""
        return self.by_row([np.full(block.n, block.r) for block in self.blocks])

    @cached_property
    def weights(self) -> Integers:
        return self.by_row([block.weights for block in self.blocks])

    @cached_property
    def total_weight(self) -> int:
        return int(self.weights.sum())

    @cached_property
    def mean_rank(self) -> fmpq:
        return fmpq(sum(block.r * block.weights.sum() for block in self.blocks), self.total_weight)

    @cached_property
    def balance(self) -> tuple[fmpq, fmpq]:
        """At an estimate, the blocks other than a hyperplane have a diagonal mean projector.

        These are its entry for each axis but the last, and its entry for the last.
        """
        last = self.mean_rank / self.m
        fixed = sum(block.weights[0] for block in self.blocks if block.is_hyperplane)
        return last - fmpq(fixed, self.total_weight), last

    def shares(self, block: Block) -> Floats:
        """A block's weights over the total, each correctly rounded."""
        return np.asarray(block.weights / self.total_weight, dtype=float)

    def by_row(self, values: list[Integers]) -> Integers:
        """An item for each subspace, from the order of the blocks to that of the rows."""
        in_blocks = np.concatenate(values)
        in_rows = np.empty_like(in_blocks)
        in_rows[np.concatenate([block.rows for block in self.blocks])] = in_blocks
        return in_rows

    def basis(self, row: int) -> Integers:
        """The vectors (r, m, parts) of one row."""
        block = next(b for b in self.blocks if b.rows[b.rows.searchsorted(row) % b.n] == row)
        vectors: Integers = block.vectors[block.rows.searchsorted(row)]
        return vectors
