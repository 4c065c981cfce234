"""From a cut, which is known in float64, to the rational subspace that it approximates."""

from collections.abc import Iterator
from fractions import Fraction
from math import inf

import numpy as np

from schubert_lp.core.arithmetic import (
    approx_direction,
    approx_echelon,
    approx_solve,
    as_balls,
    power_of_two,
)
from schubert_lp.progress import announce
from schubert_lp.solve.obstruct.cuts import Cut, approx_unwhitened, unwhitened
from schubert_lp.solve.obstruct.spans import span_of
from schubert_lp.solve.problem import Problem
from schubert_lp.solve.runs import moved
from schubert_verify.kernel import limits
from schubert_verify.kernel.arithmetic import (
    adjoint,
    approx,
    conjugate,
    like,
    log2_norm,
    mid,
    product,
    unpacked,
)
from schubert_verify.kernel.arrays import Balls, Floats, Indices, Integers, Numbers
from schubert_verify.kernel.balls import enclose, nearest_integers, precision
from schubert_verify.kernel.integers import realify
from schubert_verify.kernel.intersections import excess, intersections
from schubert_verify.kernel.subspaces import Block, Subspaces
from schubert_verify.kernel.whitening import whiten

# Bases (r, m, n) that all meet V in one dimension d, with their last d vectors the nearest to it.
Meeting = tuple[int, Numbers]

_MOST_DENOMINATOR = 32  # of a subspace that float64 alone may show
_NEARLY_WHOLE = 1e-3
_BITS_IN_A_STEP = 40  # of Gauss–Newton, whose derivative is in float64
_PYTHON = 100  # products of short numbers in the time that Python takes over one ball


def short_roundings(cut: Cut) -> Iterator[Integers]:
    """Real rows of a subspace with tiny entries, as that of some axes has, if one is near."""
    basis = np.ascontiguousarray(approx_unwhitened(cut.stop, [cut.axes[:, : cut.s]])[0])
    parts = basis[..., None].view(float)
    for denominator in range(1, _MOST_DENOMINATOR + 1):
        whole = np.rint(parts * denominator)
        if np.abs(parts * denominator - whole).max() < _NEARLY_WHOLE:
            yield realify(whole.astype(int).astype(object))
            return


def plain_roundings(cut: Cut) -> Iterator[Integers]:
    """Real rows of rational subspaces near the cut itself.

    As sigma runs off, the cut closes in on V, by a bit for each bit of stretch. That is slow, but
    it works where float64 cannot see how the rows pin V down.
    """
    bits, basis = 64, None
    while bits <= cut.stop.log2_condition:
        limits.afford_work("rounding a subspace", _PYTHON * cut.s**2 * len(cut.axes), 0, 0)
        basis = unwhitened(cut.stop, [cut.axes[:, : cut.s]])[0] if basis is None else basis
        if (rows := _rational(basis, bits)) is not None:
            yield realify(rows)
        bits += bits // 2


def pinned_roundings(
    problem: Problem, cut: Cut, most_bits: int, share: float
) -> Iterator[Integers]:
    """Real rows of rational subspaces that may be the V that meets the rows as the cut does.

    It raises `OverLimit` rather than spend more than this `share` of the limit on work.
    """
    subspaces, m, s, stop = problem.subspaces, problem.m, cut.s, cut.stop
    spanning = span_of(subspaces, np.flatnonzero(cut.dimensions == subspaces.ranks))
    rank = len(spanning) // subspaces.parts
    only_lines = all(block.r == 1 or block.is_hyperplane for block in subspaces.blocks)
    if only_lines or rank >= s:
        if excess(subspaces, rank, cut.dimensions, problem.penalty) >= 0:  # or they are only near V
            yield spanning
        return
    what, unknowns = "an exact basis of the subspace", s * (m - s)
    limits.afford_work(what, int(unknowns**3 * subspaces.parts**2 / share), 0, 0)
    if (pinning := _pinning_rows(subspaces, cut)) is None:
        return
    few, wanted = _selection(subspaces, pinning), cut.dimensions[pinning]
    frame = moved(stop.frame, adjoint(cut.axes), stop.log2_condition + 64)
    # In that frame V is the graph of a small matrix, the slope.
    slope: Balls | None = as_balls(np.zeros((m - s, s), dtype=cut.axes.dtype))
    lost, bits = int(2 * stop.log2_condition) + 16, 64
    while slope is not None and bits <= 2 * most_bits:
        announce(f"rounding a subspace of dimension {s}", bits, 2 * most_bits)
        products = bits // _BITS_IN_A_STEP * few.entries * (few.ranks.max() + m // _PYTHON)
        limits.afford_work(what, int(products / share), bits, bits)
        limits.afford_work(what, int(products * _PYTHON / share), 0, 0)
        seen = whiten(few, frame, bits + lost + 64, "balls").blocks
        with precision(bits + lost + 64):
            bases = [unpacked(block.bases) for block in seen]
            slope = _converge(_meetings(few, bases, wanted, s), slope, bits + lost)
            if slope is None:
                return
            graph = np.vstack([like(slope, np.eye(s)), slope])
            rows = _rational(approx_echelon(approx_solve(enclose(frame), graph).T), bits)
        if rows is not None:
            yield realify(rows)
            if (intersections(few, rows) >= wanted).all():
                return  # this is what the pinning rows leave, so another row spoils it
        bits *= 2


def _selection(subspaces: Subspaces, rows: Indices) -> Subspaces:
    """The sample of some increasing rows."""
    blocks = []
    for block in subspaces.blocks:
        if (kept := np.isin(block.rows, rows)).any():
            places = np.searchsorted(rows, block.rows[kept])
            blocks.append(Block(places, block.vectors[kept], block.weights[kept]))
    return Subspaces(tuple(blocks))


def _pinning_rows(subspaces: Subspaces, cut: Cut) -> Indices | None:
    """A few rows whose meeting V leaves it no freedom, with some to spare, if there are any."""
    m, s, d = subspaces.m, cut.s, cut.dimensions
    conditions = d * (m + d - subspaces.ranks - s)
    rows = np.random.default_rng(0).permutation(np.flatnonzero(conditions > 0))
    count = np.searchsorted(np.cumsum(conditions[rows]), 1.5 * s * (m - s)) + 1
    while len(rows):
        chosen, bases = np.sort(rows[:count]), []
        for block, seen in zip(subspaces.blocks, cut.stop.run.objective.blocks, strict=True):
            if (kept := np.isin(block.rows, chosen)).any():
                bases.append(np.tensordot(adjoint(cut.axes), approx(seen.bases)[..., kept], 1))
        meetings = _meetings(_selection(subspaces, chosen), bases, d[chosen], s)
        jacobian = _linearise(meetings, np.zeros((m - s, s)), True)[1]
        values = np.linalg.svd(jacobian, compute_uv=False)
        everything = count >= len(rows)
        if len(values) == s * (m - s) and values[-1] > (1e-12 if everything else 1e-3):
            return chosen
        if everything:
            break
        count *= 3
    return None


def _meetings(few: Subspaces, bases: list[Numbers], dimensions: Indices, s: int) -> list[Meeting]:
    """For each block's whitened bases (m, r, n), in a frame whose first s axes are near V."""
    meetings = []
    for block, seen in zip(few.blocks, bases, strict=True):
        vectors, own = seen.swapaxes(0, 1), dimensions[block.rows]
        outside = approx(vectors[:, s:]).transpose(2, 0, 1)
        turns = np.linalg.svd(outside)[0].conj().transpose(1, 2, 0)
        turned = (like(vectors, turns)[:, :, None] * vectors[:, None]).sum(axis=0)
        meetings += [(d, turned[..., own == d]) for d in np.unique(own)]
    return meetings


def _linearise(meetings: list[Meeting], slope: Numbers, jacobian: bool) -> tuple[Numbers, Floats]:
    """How far the bases are from meeting the graph of `slope`; and, in float64, its derivative."""
    rest, s = slope.shape
    residuals, blocks = [], [np.empty((0, slope.size))]
    for d, bases in meetings:
        both = bases.copy()
        for vector in both:
            vector[s:] -= product(slope, vector[:s])
        for j, vector in enumerate(both[:-d]):
            dots = np.einsum("an,jan->jn", conjugate(vector[s:]), both[j:, s:])
            both[j + 1 :] -= (dots[1:] / dots[0])[:, None] * vector
        residuals.append(both[-d:, s:].ravel())
        if jacobian:
            others = approx(both)[:-d, s:]
            others = others / np.linalg.norm(others, axis=1, keepdims=True)
            across = np.eye(rest)[..., None] - np.einsum("jan,jbn->abn", others, others.conj())
            block = np.einsum("abn,jcn->janbc", across, approx(both)[-d:, :s])
            blocks.append(block.reshape(-1, slope.size))
    return mid(np.concatenate(residuals)), np.vstack(blocks)


def _converge(meetings: list[Meeting], slope: Balls, bits: int) -> Balls | None:
    """Gauss–Newton to so many bits. None if it stalls: then no V meets the rows in this way."""
    before, inverse = inf, None
    while True:
        residual, jacobian = _linearise(meetings, slope, inverse is None or before > -50)
        now = log2_norm(residual)
        if now < -bits - 40:
            return slope
        if now > before - 1:
            return None
        if len(jacobian) or inverse is None:
            inverse = np.linalg.pinv(jacobian)
        step = (inverse @ approx_direction(residual)).reshape(slope.shape)
        slope, before = mid(slope + like(slope, step) * power_of_two(now, slope)), now


def _rational(rows: Balls, bits: int) -> Integers | None:
    """A whole multiple of the rows, if they are within 2^−bits of ones with a small denominator."""
    scaled, denominator, unit = nearest_integers(rows, bits), 1, 1 << bits
    for x in scaled.flat:
        if (x * denominator + 2 * denominator) % unit > 4 * denominator:
            room = (1 << (bits // 2 - 6)) // denominator
            denominator *= Fraction(x * denominator, unit).limit_denominator(room).denominator
            if (x * denominator + 2 * denominator) % unit > 4 * denominator:
                return None
    return np.asarray((scaled * denominator + unit // 2) >> bits)
