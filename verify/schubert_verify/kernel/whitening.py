"""A sample as seen from a candidate: spec/samples.md, "Whitening".

The frame W takes a vector x to Wx, and its candidate (W*W)⁻¹ to I. Whitened bases are arrays
(m, r, n): `bases[:, j, i]` is vector j of an orthonormal basis of subspace i.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from flint import arb, arb_mat, ctx

from schubert_verify.kernel import limbs, limits
from schubert_verify.kernel.arithmetic import (
    approx,
    common_weight,
    dots,
    joined,
    outer_sum,
    real,
    unpacked,
)
from schubert_verify.kernel.arrays import Balls, Floats, Integers, Numbers
from schubert_verify.kernel.balls import enclose, until_sharp
from schubert_verify.kernel.digits import WIDTH
from schubert_verify.kernel.integers import exact, exact_identity, from_flint, height, realify
from schubert_verify.kernel.limbs import Limbs
from schubert_verify.kernel.orthonormal import orthonormal_limbs
from schubert_verify.kernel.ranks import require_independent
from schubert_verify.kernel.stops import afford
from schubert_verify.kernel.subspaces import Block, Subspaces

Keep = Literal["nothing", "floats", "balls"]

_CHUNK_ENTRIES = 2**15  # so that one step's arrays stay in the cache
_CHUNK_VECTORS = 512  # but at least this many, so that the products outweigh their m × m sum
_LIMBS_FROM = 1500  # entries of a block. Below it, numpy's overhead outweighs the gain.


@dataclass(frozen=True, eq=False)
class WhitenedBlock:
    """Orthonormal bases (m, r, n), and their weights: with floats, shares of the total."""

    bases: Numbers
    weights: Integers | Floats
    is_hyperplane: bool = False


@dataclass(frozen=True, eq=False)
class Whitened:
    """The weighted mean of the whitened projectors, and the `blocks` if they were kept."""

    mean_projector: Balls
    blocks: tuple[WhitenedBlock, ...]


def gram_schmidt(bases: Numbers) -> Iterator[tuple[Numbers, Numbers]]:
    """For each j in turn, the unit vectors (m, 1, n) and the squares of the lengths that they had.

    They overwrite the array (m, r, n) of floats or balls.
    """
    while True:
        vector, bases = bases[:, :1], bases[:, 1:]
        square = real(dots(vector, vector))
        vector *= 1 / np.sqrt(square)
        yield vector, square
        if not bases.shape[1]:
            return
        bases -= vector * dots(vector, bases)


def orthonormalise(bases: Numbers) -> Numbers:
    """Orthonormal bases of the same spans, for an array (m, r, n) that it may overwrite."""
    if isinstance(bases, Limbs):
        return orthonormal_limbs(bases)
    for _ in gram_schmidt(bases):
        pass
    return bases


def whiten(subspaces: Subspaces, frame: Integers, bits: int, keep: Keep = "nothing") -> Whitened:
    """Balls with radii under 2^−bits. A dependent basis is rejected.

    The frame must be invertible and, if there is a hyperplane, upper triangular.
    """
    m, blocks = subspaces.m, []
    if keep == "balls":
        limits.afford_memory("the whitened sample", 4 * subspaces.entries, bits)
    sums = []
    for block in subspaces.blocks:
        if block.is_hyperplane:
            axes = exact_identity(m, subspaces.parts)
            axes[-1, -1, 0] = 0
            sums.append(enclose(axes * block.weights[0]))
            bases = enclose(axes[:, :-1, None])
            bases = approx(bases) if keep == "floats" else bases
        else:
            total, bases = _whiten_block(block, frame, bits, keep)
            sums.append(total)
        if keep != "nothing":
            weights = subspaces.shares(block) if keep == "floats" else block.weights
            blocks.append(WhitenedBlock(bases, weights, block.is_hyperplane))
    mean = until_sharp(lambda: sum(sums[1:], sums[0]) / subspaces.total_weight, bits + 16)
    return Whitened(mean, tuple(blocks))


def _whiten_block(block: Block, frame: Integers, bits: int, keep: Keep) -> tuple[Balls, Numbers]:
    frame_bits = height(frame)
    common = common_weight(block.weights)
    ranks_checked = False

    def attempt() -> tuple[Balls, Numbers] | None:
        nonlocal ranks_checked
        total: Numbers = None
        kept = []
        for images, weights in _images(block, frame, frame_bits):
            bases = orthonormalise(images)
            # The radius of a sum of balls bounds that of each term.
            radius = bases.radius if isinstance(bases, Limbs) else bases.sum().rad()
            if not radius < arb((1, -bits)):
                if not ranks_checked:  # no precision would sharpen a singular basis
                    require_independent(block)
                    ranks_checked = True
                return None
            chunk_sum = outer_sum(bases, bases, None if common else weights)
            total = chunk_sum if total is None else total + chunk_sum
            if keep != "nothing":
                kept.append(approx(bases) if keep == "floats" else bases)
        return unpacked(total) * (common or 1), joined(kept, axis=2) if kept else None

    return until_sharp(attempt, _first_precision(block, max(block.bits, frame_bits), bits))


def _first_precision(block: Block, entry_bits: int, bits: int) -> int:
    """One that usually gives so many bits. Bases that nearly fill the space are more skew."""
    r, m = block.r, int(block.vectors.shape[2])
    bits += 24 + 2 * m.bit_length()
    in_limbs = bits + (6 if 2 * r > m else 3) * (r - 1).bit_length()
    if _limbs_pay(block, max(in_limbs, entry_bits)):
        return in_limbs
    return bits + (3 if 2 * r > m else 2) * r  # Gram–Schmidt loses some with each vector


def afford_pass(subspaces: Subspaces, frame_bits: int, bits: int, times: float = 1) -> None:
    """Stop now if `whiten` would, or if so many `times` its work would be over the limit."""
    for block in subspaces.blocks:
        if not block.is_hyperplane:
            first = _first_precision(block, max(block.bits, frame_bits), bits)
            _afford_images(block, frame_bits, first, times)


def _afford_images(block: Block, frame_bits: int, bits: int, times: float = 1) -> None:
    n, r, m, parts = block.vectors.shape
    width, size, rows = m * parts, int(block.vectors.size * times), _rows_in_a_chunk(block)
    if _limbs_pay(block, max(bits, block.bits, frame_bits)):
        digits, of_sample, of_frame = (1 + x // WIDTH for x in (bits, block.bits, frame_bits))
        products = of_sample * of_frame * m + digits**2 * (m // 2 + 16 * r + 24)
        # A product of two digits is 400 times as fast in BLAS as one of FLINT's.
        limits.afford_work("the gradient", size * parts * products // 400, 0, 0)
        floats = width * (m * of_frame + min(n, rows) * r * max(digits, of_sample + of_frame))
        afford(32 * floats, limits.MEMORY, "the memory for the gradient")  # four copies of each
        return
    shape = min(n, rows) * r, width, width
    limits.afford_product("the whitening", shape, block.bits, frame_bits, -(-n // rows))
    limits.afford_work("the gradient", size * (m + 4 * r) * parts, bits, bits)


def _rows_in_a_chunk(block: Block) -> int:
    return int(max(_CHUNK_ENTRIES // block.vectors[0].size, -(-_CHUNK_VECTORS // block.r)))


def _images(block: Block, frame: Integers, frame_bits: int) -> Iterator[tuple[Numbers, Integers]]:
    """Balls around multiples of the vectors Wx, as (m, r, n), and their weights, in chunks."""
    (n, r, m, parts), rows = block.vectors.shape, _rows_in_a_chunk(block)
    chunks = [slice(start, start + rows) for start in range(0, n, rows)]
    _afford_images(block, frame_bits, ctx.prec)
    if _limbs_pay(block, max(ctx.prec, block.bits, frame_bits)):
        # All the bits: after cancellation, the last ones may be the first of the result.
        change, all_bits = Limbs.of_integers(frame), block.bits + frame_bits + 4 * WIDTH
        for chunk in chunks:
            images = change.times(block.in_limbs(chunk).reshape(m, -1), all_bits)
            yield images.reshape(m, r, -1), block.weights[chunk]
        return
    real_change = exact(realify(frame.transpose(1, 0, 2)))
    for chunk in chunks:
        products = exact(block.vectors[chunk].reshape(-1, m * parts)) * real_change
        balls = from_flint(arb_mat(products)).reshape(-1, r, m, parts)
        yield (enclose(balls) if parts == 2 else balls[..., 0]).T, block.weights[chunk]


def _limbs_pay(block: Block, bits: int) -> bool:
    return bits <= most_bits_in_limbs(block.vectors.shape[2], block.vectors.size)


def most_bits_in_limbs(m: int, entries: int) -> int:
    """Beyond them, balls are faster: the cost of limbs grows with the square of the precision."""
    return min(400 + 8 * m, limbs.MOST_BITS - 100) if entries >= _LIMBS_FROM else 0
