"""The Hessian (14) of a whitened sample: its action on one direction, and its matrix."""

from collections.abc import Sequence
from functools import cache
from math import prod

import numpy as np
from flint import ctx

from schubert_verify.kernel import limits
from schubert_verify.kernel.arithmetic import (
    imaginary,
    is_complex,
    is_floats,
    less_a_half,
    off_the_subspaces,
    product,
    projector_entries,
    real,
    square_root,
    weighted_outer,
)
from schubert_verify.kernel.arrays import Directions, Floats, Indices, Numbers
from schubert_verify.kernel.stops import afford
from schubert_verify.kernel.whitening import WhitenedBlock

ROWS_IN_A_SUM = 1024  # subspaces in one floating-point sum, which step C2 counts on
_ROWS_AT_ONCE = 256  # of the matrix, so that their indices take little memory


def half_action(blocks: Sequence[WhitenedBlock], v: Numbers) -> Numbers:
    """The weighted sum of (I − π)vπ. For a self-adjoint v, (14) is this plus its adjoint."""
    total = 0
    for block in blocks:
        if block.is_hyperplane:  # π keeps every axis but the last
            corner = v * 0
            corner[-1, :-1] = v[-1, :-1] * block.weights[0]
            total += corner
            continue
        bases = block.bases
        m, r, n = bases.shape
        images = product(v, bases.reshape(m, -1)).reshape(m, r, n)
        total += weighted_outer(off_the_subspaces(images, bases), bases, block.weights)
    return total


def unknowns(m: int, parts: int) -> int:
    """The real dimension of the self-adjoint m × m matrices."""
    return m * m if parts == 2 else m * (m + 1) // 2


@cache
def layout(m: int, complex_field: bool) -> tuple[Indices, Indices, Indices]:
    """The row and the column of each coordinate, and the coordinate of each entry."""
    rows, columns = np.divmod(np.arange(m * m), m) if complex_field else np.triu_indices(m)
    place = np.empty((m, m), dtype=np.intp)
    place[columns, rows] = np.arange(len(rows))
    place[rows, columns] = np.arange(len(rows))
    return rows, columns, place


def coordinates(v: Numbers) -> Numbers:
    """Self-adjoint matrices (..., m, m) in an orthonormal basis."""
    rows, columns, _ = layout(v.shape[-1], is_complex(v))
    entries = v[..., rows, columns]
    if is_complex(v):
        return real(entries) + imaginary(entries)
    entries[..., rows != columns] *= square_root(2, v)
    return entries


def afford_matrix(n: int, entries: int, order: int, parts: int, in_floats: bool) -> None:
    """Stop if `matrix` would take too much, for n subspaces with so many real entries."""
    afford(order, limits.UNKNOWNS, "the order of the Hessian's matrix")
    if in_floats:
        limits.afford_work("the Hessian", (n + order) * order**2 // 1000, 0, 0)
        return
    numbers = entries + order * (3 * order + 4 * (1 + parts) * min(n, ROWS_IN_A_SUM))
    limits.afford_work("the Hessian", (n + order) * order**2, ctx.prec, ctx.prec)
    limits.afford_memory("the Hessian", numbers, ctx.prec)


def matrix(blocks: Sequence[WhitenedBlock], left_out: Directions = ()) -> Numbers:
    """The Hessian in coordinates, plus hhᵀ for h = I/√m and each h that is left out: step C1."""
    first = blocks[0].bases
    m, over_c = first.shape[0], is_complex(first)
    parts, n = 1 + over_c, sum(len(block.weights) for block in blocks)
    entries = parts * sum(prod(block.bases.shape) for block in blocks)
    afford_matrix(n, entries, unknowns(m, parts), parts, is_floats(first))
    rows, columns, place = layout(m, over_c)
    order, diagonal = len(rows), place.diagonal()
    moments = _moments(blocks)
    result = np.empty_like(moments)
    for start in range(0, order, _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        result[some] = _reshuffle(moments, place, rows[some], columns[some], rows, columns)
    if not over_c:
        result[diagonal] /= square_root(2, result)
        result[:, diagonal] /= square_root(2, result)
    result.flat[:: order + 1] += 0.5
    result[diagonal[:, None], diagonal] += 1 / square_root(m * m, result)
    if len(left_out):
        directions = coordinates(np.asarray(left_out))
        result += product(directions.T, directions)
    return result


def skew_matrix(blocks: Sequence[WhitenedBlock], left_out: Directions = ()) -> Floats:
    """The same formula on real skew matrices, in floats, by the entries above the diagonal."""
    m = blocks[0].bases.shape[0]
    place, (rows, columns), moments = layout(m, False)[2], np.triu_indices(m, 1), _moments(blocks)
    result = np.empty((len(rows), len(rows)))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        direct, crossed = _real_terms(moments, place, rows[some], columns[some], rows, columns)
        result[some] = -2 * (direct - crossed)
    result.flat[:: len(rows) + 1] += 0.5
    if len(left_out):
        directions = np.asarray(left_out)[:, rows, columns] * np.sqrt(2)
        result += directions.T @ directions
    return result


def _moments(blocks: Sequence[WhitenedBlock]) -> Numbers:
    """The means of the products of two entries of π − I/2, which is half the reflection R."""
    moments, total_weight = 0, 0
    for block in blocks:
        bases = block.bases
        rows, columns, place = layout(bases.shape[0], is_complex(bases))
        for start in range(0, len(block.weights), ROWS_IN_A_SUM):
            chunk = slice(start, start + ROWS_IN_A_SUM)
            mirror = projector_entries(bases[..., chunk], rows, columns)
            mirror = real(mirror) + imaginary(mirror) if is_complex(bases) else mirror
            mirror = less_a_half(mirror, place.diagonal())[:, None]
            moments += weighted_outer(mirror, mirror, block.weights[chunk])
            total_weight += block.weights[chunk].sum()
    return moments / total_weight


def _reshuffle(
    moments: Numbers, place: Indices, a: Indices, b: Indices, c: Indices, d: Indices
) -> Numbers:
    """Rows (a, b) of the map from v to −½·mean(RvR)."""
    if len(moments) < place.size:
        direct, crossed = _real_terms(moments, place, a, b, c, d)
        return -2 * (direct + crossed)
    ac, ad, bc, bd = (place[x[:, None], y] for x in (a, b) for y in (c, d))
    ca, da, cb, db = (place[y, x[:, None]] for x in (a, b) for y in (c, d))
    return moments[da, bc] - moments[ac, bd] - moments[ca, db] - moments[ad, cb]


def _real_terms(
    moments: Numbers, place: Indices, a: Indices, b: Indices, c: Indices, d: Indices
) -> tuple[Numbers, Numbers]:
    """The means of R_ac·R_bd/4 and of R_ad·R_bc/4."""
    of_a, of_b, flat = place[a] * len(moments), place[b], moments.reshape(-1)
    return flat[of_a[:, c] + of_b[:, d]], flat[of_a[:, d] + of_b[:, c]]
