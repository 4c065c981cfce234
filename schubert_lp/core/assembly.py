"""What makes blocks and weights a sample: positive weights, one field, and bases of full rank."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from schubert_lp.core.entries import Entries, read_only
from schubert_lp.core.nested import Given, as_array, joined, require_rank, stored
from schubert_lp.core.quick import greatest
from schubert_lp.core.sample import Block, Sample, row_name
from schubert_lp.errors import InvalidInput, one_of
from schubert_verify.kernel.arrays import Indices
from schubert_verify.kernel.integers import PARTS, exact, height, realify
from schubert_verify.kernel.numbers import quote

_CLEARLY_REGULAR = 1e-8  # rounding cannot lift a singular Gram matrix of unit vectors this far
_NO_UNDERFLOW = 1e-100  # a product of two squared lengths above this has all its bits
_PRINTABLE_BITS = 2000


def sample_of_bases(
    bases: Given | list[Given],
    weights: Any,
    field: str | None,
    labels: Sequence[str] | None,
    points: bool,
    irrational: bool = False,
    copy: bool = False,
) -> Sample:
    """The sample of bases in rows: an array (n, r, m), or a list of arrays (r, m)."""
    given = len(bases)
    numbers, positive = np.arange(given), None
    labels = None if labels is None else checked_labels(labels, given)
    if weights is not None:
        numbers, positive = positive_weights(weights, given, irrational=irrational)

    def place(vector: int, column: int) -> str:
        ranks = np.array([len(bases[number]) for number in numbers])
        row = np.searchsorted(ranks.cumsum(), vector, side="right")
        entry = (vector - ranks[:row].sum()) * bases[0].shape[1] + column + 1
        return f"row {row_name(labels, numbers[row])}, entry {entry}"

    if isinstance(bases, list):  # one `Entries` holds all, since rounding is judged over all
        kept = [bases[number] for number in numbers]
        owners = np.arange(len(kept)).repeat(list(map(len, kept)))
        blocks = blocks_by_rank(Entries.of(joined(kept), place, irrational=irrational), owners)
    else:
        array = bases if len(numbers) == given else bases[numbers]
        array = np.broadcast_to(stored(array).copy(), array.shape) if copy else array
        blocks = [Block(np.arange(len(array)), Entries.of(array, place, irrational=irrational))]
    return assembled(blocks, field, numbers, given, weights=positive, labels=labels, points=points)


def blocks_by_rank(vectors: Entries, owners: Indices) -> list[Block]:
    """`owners` gives, for each of the vectors (k, m), the position of the subspace it spans."""
    if np.array_equal(owners, np.arange(len(owners))):
        return [Block(owners, vectors[:, None])]
    order, ranks = np.argsort(owners, kind="stable"), np.bincount(owners)
    starts = ranks.cumsum() - ranks
    by_rank = {r: np.flatnonzero(ranks == r) for r in np.flatnonzero(np.bincount(ranks)).tolist()}
    return [
        Block(rows, vectors[order[starts[rows, None] + np.arange(r)]])
        for r, rows in by_rank.items()
    ]


def checked_labels(labels: Sequence[str], n: int) -> tuple[str, ...]:
    if len(labels) != n:
        raise InvalidInput(f"{n} subspaces need {n} labels, not {len(labels)}")
    return tuple(map(str, labels))


def adapted(
    sample: Sample, weights: Any, field: str | None, points: bool, irrational: bool = False
) -> Sample:
    """A sample as a call needs it: as points or as subspaces, with new weights or field if any."""
    sample = sample if weights is None else reweighted(sample, weights, irrational)
    if points:
        require_points(sample)
    elif sample.points:
        require_subspaces(sample := replace(sample, points=False))
    return in_field(sample, field)


def assembled(
    blocks: Sequence[Block], field: str | None, numbers: Indices, given: int, **details: Any
) -> Sample:
    """The sample of these blocks, once checked. `details` are its other attributes."""
    own_field = "complex" if blocks[0].entries.is_complex else "real"
    sample = Sample(tuple(blocks), own_field, read_only(numbers), given, **details)
    (require_points if sample.points else require_subspaces)(sample)
    return in_field(sample, field)


def weights_array(weights: Any, n: int) -> Given:
    array = as_array(weights, "weights")
    if array.shape != (n,):
        found = len(array) if array.ndim == 1 else f"an array of shape {array.shape}"
        raise InvalidInput(f"{n} subspaces need {n} weights, not {found}")
    return array


def positive_weights(
    weights: Any,
    n: int,
    place: Callable[[int], str] = lambda i: f"weight {i + 1}",
    irrational: bool = False,
) -> tuple[Indices, Entries]:
    """Of n weights, where the positive ones are, and those. They are copied."""
    array = weights_array(weights, n)
    entries = Entries.of(
        array.copy(), lambda _, i: place(i), irrational=irrational, by_decimals=False
    )
    if array.dtype.kind in "biuf" and entries.floats is not None:
        values, wrong = entries.floats, entries.floats < 0
    else:
        values = entries.whole[:, 0]
        wrong = (values < 0) | (entries.whole[:, 1:] != 0).any(axis=1)
    if wrong.any():
        i = int(wrong.argmax())
        short = height(entries.whole[i]) < _PRINTABLE_BITS
        value = quote(str(array[i]).strip())[1:-1] if short else "not positive"
        raise InvalidInput(f"{place(i)} is {value}, but every weight must be positive or 0")
    kept = np.flatnonzero(values)
    if not len(kept):
        raise InvalidInput("every weight is 0, so no row is left")
    entries = entries.real() if entries.is_complex else entries
    return kept, entries if len(kept) == n else entries[kept]


def reweighted(sample: Sample, weights: Any, irrational: bool = False) -> Sample:
    """The sample with new weights, one for each of its n rows."""
    kept, positive = positive_weights(weights, sample.n, irrational=irrational)
    if len(kept) == sample.n:
        return replace(sample, weights=positive)
    blocks = tuple(
        Block(np.searchsorted(kept, block.rows[stays]), block.entries[stays])
        for block in sample.blocks
        if (stays := np.isin(block.rows, kept)).any()
    )
    return replace(sample, blocks=blocks, numbers=read_only(sample.numbers[kept]), weights=positive)


def in_field(sample: Sample, field: str | None) -> Sample:
    if field is None or field == sample.field:
        return sample
    if one_of(field, "field", PARTS) == "complex":
        return replace(sample, field=field)
    for block in sample.blocks:
        if block.entries.is_complex:
            for row in block.rows[~block.entries.imaginary().zero_vectors().all(axis=1)][:1]:
                raise InvalidInput(
                    f"the field is real, but row {sample.name(row)} has a complex entry"
                )
    blocks = tuple(Block(block.rows, block.entries.real()) for block in sample.blocks)
    return replace(sample, field=field, blocks=blocks)


def require_points(sample: Sample) -> None:
    if (block := sample.blocks[-1]).r != 1:
        raise InvalidInput(
            f"this estimator takes points, of shape (n, m), but row {sample.name(block.rows[0])}"
            f" has rank {block.r}"
        )


def require_subspaces(sample: Sample) -> None:
    """Each basis is independent, and spans less than the whole space."""
    for block in sample.blocks:
        if block.r >= sample.m:
            require_rank(block.r, sample.m, sample.name(block.rows[0]))
        if block.r > 1:
            _require_independent(sample, block)
        elif greatest(zero := block.entries.zero_vectors()):
            raise InvalidInput(
                f"row {sample.name(block.rows[zero.argmax()])} is zero, so it spans no line; drop"
                " it, or check whether the data were centred on one of their own rows"
            )


def _require_independent(sample: Sample, block: Block) -> None:
    """Floats clear nearly every basis, and only the others are made exact."""
    doubtful = np.flatnonzero(~_clearly_planes(block)) if block.r == 2 else np.arange(block.n)
    if not len(doubtful):
        return
    vectors = block.entries[doubtful].directions
    gram = vectors @ vectors.conj().transpose(0, 2, 1)  # no row is longer than √(2m)
    for i in doubtful[np.linalg.eigvalsh(gram)[:, 0] < _CLEARLY_REGULAR * sample.m].tolist():
        basis = block.entries[i : i + 1].whole[0]
        if (rank := exact(realify(basis)).rank() // basis.shape[-1]) < block.r:
            raise InvalidInput(
                f"the basis in row {sample.name(block.rows[i])} has rank {rank}, not {block.r};"
                " drop the row, or check the rank and the order of the entries"
            )


def _clearly_planes(block: Block) -> Any:
    """By the angle between the two vectors, which is many times faster than an eigenvalue."""
    floats = block.entries.floats
    first, second = (block.entries.directions if floats is None else floats).swapaxes(0, 1)
    with np.errstate(all="ignore"):
        a, b, c = (
            abs(np.einsum("ij,ij->i", x, y.conj() if block.entries.is_complex else y))
            for x, y in ((first, first), (second, second), (first, second))
        )
        return (a * b - c * c > _CLEARLY_REGULAR * a * b) & (np.minimum(a, b) > _NO_UNDERFLOW)
