"""Weighted subspaces, held as one block for each rank."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from schubert_lp.core.entries import Entries, read_only, with_parts
from schubert_lp.core.whole import common_factor
from schubert_verify.kernel import subspaces as exact
from schubert_verify.kernel.arrays import Floats, Indices, Integers
from schubert_verify.kernel.integers import PARTS, write_rows


@dataclass(frozen=True, eq=False)
class Block:
    """The subspaces of one rank. `entries` has shape (n, r, m), with each basis in rows.

    `rows` are their positions in the sample, increasing.
    """

    rows: Indices
    entries: Entries

    @property
    def n(self) -> int:
        return len(self.rows)

    @property
    def r(self) -> int:
        return self.entries.shape[1]


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    """n weighted subspaces of F^m. Make one with `as_sample` or `read_sample`.

    A row that was left out, such as one of weight 0, is in no block. The others keep their
    `numbers`, from 0, among the `given` rows, and `labels` has one item for each of those.
    """

    blocks: tuple[Block, ...]  # by increasing rank
    field: str
    numbers: Indices
    given: int
    weights: Entries | None = None  # (n,), positive; None if all are equal
    labels: Sequence[str] | None = None
    columns: tuple[str, ...] | None = None  # the names of the coordinates
    center: Entries | None = None  # (m,): what was subtracted
    source: Mapping[str, Any] | None = None  # how a file or a frame was read, ready for JSON
    points: bool = False  # whether the rows are points, so that one may be zero, and m may be 1

    @property
    def n(self) -> int:
        return len(self.numbers)

    @cached_property
    def m(self) -> int:
        return self.blocks[0].entries.shape[2]

    @property
    def parts(self) -> int:
        """The real numbers in one entry."""
        return PARTS[self.field]

    @property
    def ranks(self) -> tuple[int, ...]:
        return tuple([block.r for block in self.blocks])

    @property
    def r(self) -> int | None:
        """The rank, or None if there are several."""
        return self.blocks[0].r if len(self.blocks) == 1 else None

    def whole(self, block: Block) -> Integers:
        """A block's bases (n, r, m, parts), with each vector scaled to integers."""
        return with_parts(block.entries.whole, self.parts)

    @cached_property
    def whole_weights(self) -> Integers:
        """The weights (n,), scaled to coprime integers."""
        if self.weights is None:
            return read_only(np.ones(self.n, dtype=object))
        whole = self.weights.whole[:, 0]
        return read_only(whole // common_factor(whole.tolist()))

    @cached_property
    def shares(self) -> Floats:
        """The weights (n,) in float64, with sum 1."""
        if self.weights is None:
            return read_only(np.full(self.n, 1 / self.n))
        return read_only(self.weights.directions / self.weights.directions.sum())

    @cached_property
    def subspaces(self) -> exact.Subspaces:
        """The exact form that the checker's kernel computes with."""
        weights = self.whole_weights
        blocks = (exact.Block(b.rows, self.whole(b), weights[b.rows]) for b in self.blocks)
        return exact.Subspaces(tuple(blocks))

    def to_json(self, points: bool = False) -> dict[str, Any]:
        """The sample as a certificate states it: as subspaces, or as points at their true scale."""
        stated = {"field": self.field, "m": self.m, "r": self.r}
        weights = {"weights": write_rows(self.whole_weights[None])[0]}
        if points:
            entries = self.blocks[0].entries
            rows = write_rows(with_parts(entries.numerators, self.parts))
            denominators = write_rows(entries.denominators.reshape(1, -1))[0]
            return stated | {"rows": rows, "denominators": denominators} | weights
        rows = [[]] * self.n
        for block in self.subspaces.blocks:
            for at, row in zip(
                block.rows.tolist(), write_rows(block.vectors, block.bits), strict=True
            ):
                rows[at] = row
        return stated | {"rows": rows} | weights

    def name(self, row: int) -> str:
        """How a message names the row at this position: by its number from 1, and its label."""
        return row_name(self.labels, int(self.numbers[row]))

    def __str__(self) -> str:
        weighted = "weighted " if (self.shares != self.shares[0]).any() else ""
        *others, last = map(str, self.ranks)
        ranks = f"dimensions {', '.join(others)} and {last}" if others else f"dimension {last}"
        what = "points" if self.points else f"subspaces of {ranks}"
        return f"the {weighted}sample of {self.n} {what} in {self.field[0].upper()}^{self.m}"

    def __repr__(self) -> str:
        return f"<{self}>"


def row_name(labels: Sequence[str] | None, number: int) -> str:
    label = "" if labels is None else labels[number]
    return f"{number + 1} [{label}]" if label else str(number + 1)
