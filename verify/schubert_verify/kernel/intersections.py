"""How a sample meets one subspace V, exactly. Over R, a complex dimension counts twice."""

from itertools import groupby

import numpy as np
from flint import fmpq, fmpz, fmpz_mat

from schubert_verify.kernel import limits
from schubert_verify.kernel.arrays import Indices, Integers
from schubert_verify.kernel.integers import exact, from_flint, height, realify
from schubert_verify.kernel.penalty import Penalty
from schubert_verify.kernel.ranks import rank, reduced, require_independent
from schubert_verify.kernel.stops import require
from schubert_verify.kernel.subspaces import Block, Subspaces

_CHUNK = 2**18  # entries of the sample in one product


def _own_columns(rows: Integers) -> list[int] | None:
    """For each row, a column in which only it has an entry. None unless each has one."""
    nonzero = rows != 0
    alone = nonzero & (nonzero.sum(axis=0) == 1)
    return alone.argmax(axis=1).tolist() if alone.any(axis=1).all() else None


def echelon_form(rows: Integers) -> tuple[Integers, list[int]]:
    """Whole rows with the same span, and columns in which they are a multiple of I."""
    (s, width), bits = rows.shape, height(rows)
    if (pivots := _own_columns(rows)) is None:
        echelon, pivots = reduced(exact(rows), "the subspace")
        require(len(pivots) == s, "the vectors of the subspace are dependent")
        return echelon, pivots
    leading, scale = rows[range(s), pivots], fmpz(1)
    for value in set(leading):
        scale = scale.lcm(value)
        longest = scale.bit_length() + bits
        limits.afford_gcds("the subspace", s * (width - s), longest)
        limits.afford_memory("the subspace", 3 * (s + 1) * (width - s + 1), longest)
    return rows * (scale // leading)[:, None], pivots


def null_space(echelon: Integers, pivots: list[int]) -> fmpz_mat:
    """Whole columns that span the null space of an echelon form."""
    free = sorted(set(range(echelon.shape[1])) - set(pivots))
    columns = np.full((echelon.shape[1], len(free)), fmpz(0))
    columns[pivots], columns[free, range(len(free))] = echelon[:, free], -echelon[0, pivots[0]]
    return exact(columns // np.frompyfunc(fmpz.gcd, 2, 1).reduce(columns))


def annihilator(rows: Integers) -> fmpz_mat:
    """Whole columns that span the null space of real rows. Rejects dependent rows."""
    return null_space(*echelon_form(rows))


def intersections(subspaces: Subspaces, subspace: Integers) -> Indices:
    """Each dim(U_i ∩ V) over the sample's field, for V as rows (s, m, parts)."""
    rows, blocks = realify(subspace), subspaces.blocks
    if _the_sample_is_shorter(subspaces, rows):
        require(rank(exact(rows)) == len(rows), "the vectors of the subspace are dependent")
        return subspaces.by_row([_seen_from_the_sample(block, rows) for block in blocks])
    quotient = from_flint(annihilator(rows))
    return subspaces.by_row([_seen_from_the_subspace(block, quotient) for block in blocks])


def intersections_by_normals(subspaces: Subspaces, normals: Integers) -> Indices:
    """The same for the V that is orthogonal to some rows (m − s, m, parts)."""
    rows = realify(normals)
    require(rank(exact(rows)) == len(rows), "the normals of the subspace are dependent")
    return subspaces.by_row([_seen_from_the_subspace(block, rows.T) for block in subspaces.blocks])


def _the_sample_is_shorter(subspaces: Subspaces, rows: Integers) -> bool:
    """Whether to work modulo each subspace, rather than modulo V. Either takes an echelon form,
    which is longer than its rows, and then ranks, which are cheaper in a thin matrix."""
    s, r, m = len(rows) // subspaces.parts, int(subspaces.ranks.max()), subspaces.m
    if _own_columns(rows) is None:
        return bool(s * height(rows) > subspaces.ranks.sum() * subspaces.bits)
    return height(rows) > r * subspaces.bits and min(s, m - r) < min(r, m - s)


def _seen_from_the_sample(block: Block, rows: Integers) -> Indices:
    """The dimensions that the span of some real rows loses modulo each subspace."""
    n, r, m, parts = block.vectors.shape
    what, shape = "the intersections", (len(rows), m * parts, (m - r) * parts)
    limits.afford_elimination(what, (r * parts, m * parts), block.bits, n)
    limits.afford_product(what, shape, height(rows), r * parts * block.bits, n)
    require_independent(block)
    subspace = exact(rows)
    left = [rank(subspace * annihilator(basis)) for basis in realify(block.vectors)]
    return np.array([(len(rows) - k) // parts for k in left])


def _seen_from_the_subspace(block: Block, quotient: Integers) -> Indices:
    """The dimensions that the subspaces lose when they are multiplied by `quotient`."""
    real_rank, columns = block.r * block.vectors.shape[3], quotient.shape[1]
    lost = np.ones(block.n, dtype=np.intp)
    if columns > 4 * real_rank:  # a few combinations of the columns clear most rows
        shape = len(quotient), columns, real_rank
        limits.afford_product("the intersections", shape, height(quotient), 10)
        mix = np.random.default_rng(0).integers(1, 2**10, (columns, real_rank)).astype(object)
        lost = _lost(block, np.arange(block.n), from_flint(exact(quotient) * exact(mix)))
    rest = np.flatnonzero(lost)
    lost[rest] = _lost(block, rest, quotient)
    for row, vectors in zip(block.rows[lost > 0], block.vectors[lost > 0], strict=True):
        is_a_basis = _rank_over_the_field(realify(vectors), vectors.shape[2]) == block.r
        require(is_a_basis, f"the basis in row {row + 1} is singular")
    return lost


def _lost(block: Block, places: Indices, matrix: Integers) -> Indices:
    """How much rank each of some of a block's bases loses when it is multiplied by a matrix."""
    _, r, m, parts = block.vectors.shape
    used = np.flatnonzero((matrix != 0).any(axis=1))
    what, real_rank, columns, n = "the intersections", r * parts, matrix.shape[1], len(places)
    step, bits = max(1, min(n, _CHUNK // (real_rank * m * parts))), height(matrix)
    shape = step * real_rank, len(used), columns
    limits.afford_product(what, shape, block.bits, bits, -(-n // (4 * step)))
    if r > 1:
        limits.afford_product(what, (real_rank, real_rank, columns), bits, bits, n)
    right, lost = exact(matrix[used]), []
    for start in range(0, n, step):
        bases = realify(block.vectors[places[start : start + step]])[..., used]
        images = from_flint(exact(bases.reshape(len(bases) * real_rank, -1)) * right)
        lost += [r - _rank_over_the_field(x, parts) for x in images.reshape(-1, real_rank, columns)]
    return np.array(lost, dtype=np.intp)


def _rank_over_the_field(rows: Integers, parts: int) -> int:
    return int(any(rows[0])) if len(rows) == parts else rank(exact(rows)) // parts


def at_least(subspaces: Subspaces, inside: Indices) -> tuple[int, Indices]:
    """A dimension s that has room for these rows, and the least that each dim(U_i ∩ V) can be,
    for a V of that dimension that holds them. Equal vectors are counted once."""
    is_inside = np.isin(np.arange(subspaces.n), inside)
    vectors = (block.vectors[is_inside[block.rows]] for block in subspaces.blocks)
    width = subspaces.m * subspaces.parts
    s = sum(1 for _ in groupby(sorted(x for v in vectors for x in v.reshape(-1, width).tolist())))
    forced = np.maximum(subspaces.ranks + s - subspaces.m, 0)
    return s, np.where(is_inside, subspaces.ranks, forced)


def sides(subspaces: Subspaces, s: int, dimensions: Indices) -> tuple[fmpq, fmpq]:
    """The two sides of (6) for a V of dimension s. A unique estimate needs the left smaller."""
    inside = subspaces.weights.dot(np.asarray(dimensions).astype(object))
    return fmpq(inside, subspaces.total_weight), subspaces.mean_rank * s / subspaces.m


def excess(subspaces: Subspaces, s: int, dimensions: Indices, penalty: Penalty | None) -> fmpq:
    """The left side of (6), less the share that shrinkage takes off it, minus the right."""
    left, right = sides(subspaces, s, dimensions)
    return left * (1 - penalty.rho if penalty else 1) - right
