"""Among many estimates: the endomorphisms along which one estimate moves to another."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from flint import arb, ctx

from schubert_lp.core.arithmetic import approx_multiple, approx_whitener, as_balls
from schubert_lp.core.matrix import ExactMatrix
from schubert_lp.progress import announce
from schubert_lp.solve.obstruct.algebra import Algebra
from schubert_lp.solve.obstruct.linear import complex_form, python_integers, times, whole
from schubert_verify.kernel import endomorphisms, limits
from schubert_verify.kernel.arithmetic import approx, congruent, log2_norm, mid, product
from schubert_verify.kernel.arrays import Balls, Floats, Integers
from schubert_verify.kernel.balls import (
    approx_log2,
    enclose,
    nearest_integers,
    real_parts,
    until_sharp,
)
from schubert_verify.kernel.integers import exact, height, realify

_MIX_BITS = 24  # to which the chosen maps are orthonormal
_FLOAT_CONDITION = 1e5  # of a whitener that float64 can apply, and about the root of the maps' own
_FLOAT_UNITS = 100  # bits between the lengths of its columns


@dataclass(frozen=True, eq=False)
class FlatMaps:
    """Exact traceless endomorphisms `maps` in the coordinates x·`change`.

    `directions` holds their whitened self-adjoint parts, along which the likelihood is constant,
    and `precision` is what whitening them takes. With no maps, this is false.
    """

    change: Integers
    maps: Integers
    directions: list[Floats]
    precision: int

    is_a_basis: ClassVar[bool] = False  # as in `CountedMaps`

    def __bool__(self) -> bool:
        return len(self.maps) > 0

    @property
    def dimension(self) -> int:
        return len(self.maps)

    def on_columns(self) -> Iterator[ExactMatrix]:
        """A multiple of each map, as it acts on column vectors in the sample's own coordinates."""
        parts = self.change.shape[2]
        back = complex_form(whole(exact(realify(self.change)).inv().numer_denom()[0]), parts)
        for on_rows in self.maps:
            matrix = ExactMatrix(self.change) @ ExactMatrix(on_rows) @ ExactMatrix(back)
            yield ExactMatrix(matrix.numerators.swapaxes(0, 1))


def flat_maps(algebra: Algebra, frame: Integers, log2_condition: float) -> FlatMaps:
    """Maps that are nearly self-adjoint and orthonormal in a frame near an estimate.

    Among orthonormal maps, those are the ones on which the form Re tr(E²) is positive.
    """
    announce("finding the directions in which the estimate can move")
    m, change = len(frame), algebra.change
    longest = height(algebra.maps)
    maps = np.array([d * (m << longest - height(d)) for d in algebra.maps])
    maps[:, range(m), range(m), 0] -= endomorphisms.traces(maps)[:, None] // m
    bits = int(2 * log2_condition) + 128
    whitener, log2_lengths, bits = until_sharp(lambda: _approx_whitener(frame, change), bits)
    found = _in_floats(maps, whitener, log2_lengths)
    if found is not None:
        return FlatMaps(change, *found, bits)
    return until_sharp(lambda: _in_balls(maps, frame, change), bits)


def _approx_whitener(frame: Integers, change: Integers) -> tuple[Floats, Floats, int] | None:
    """Its columns scaled to length 1, log₂ of their lengths, and the precision that sufficed."""
    whitener = endomorphisms.whitener(frame, change)
    lengths = np.array([log2_norm(mid(column)) for column in whitener.T])
    errors = np.array([approx_log2(column.sum().rad()) for column in whitener.T])
    if not (errors < lengths - 112).all():  # 64 for the checker, and what the maps can cancel
        return None
    lengths = np.rint(lengths)
    return approx(whitener * [arb((1, -int(x))) for x in lengths]), lengths, ctx.prec


def _in_floats(
    maps: Integers, whitener: Floats, log2_lengths: Floats
) -> tuple[Integers, list[Floats]] | None:
    """The chosen maps and their directions. None if float64 would lose too much."""
    if np.ptp(log2_lengths) > _FLOAT_UNITS or np.linalg.cond(whitener) > _FLOAT_CONDITION:
        return None
    units, back = np.exp2(log2_lengths[:, None] - log2_lengths), np.linalg.inv(whitener)

    def whitened(some: Integers) -> Floats:
        return np.asarray(whitener @ (approx_multiple(some).swapaxes(1, 2) * units) @ back)

    def in_rows(matrices: Floats) -> Floats:
        return np.ascontiguousarray(matrices).reshape(len(matrices), -1).view(float)

    seen = whitened(maps)
    lengths = np.linalg.norm(seen, axis=(1, 2))
    triangle = np.linalg.qr(in_rows(seen).T / lengths, "r")
    if not np.linalg.cond(triangle) < _FLOAT_CONDITION**2 / 10:
        return None
    mix = np.linalg.inv(triangle).T / lengths
    orthonormal = np.tensordot(mix, seen, 1)
    adjoints = orthonormal.swapaxes(1, 2).conj()
    values, axes = np.linalg.eigh(in_rows(orthonormal) @ in_rows(adjoints).T)
    if not (values > 0).any():
        return maps[:0], []
    mix = axes.T[values > 0] @ mix * (lengths.max() * 2.0**_MIX_BITS)
    chosen = _combinations(python_integers(np.rint(mix)), maps)
    seen = whitened(chosen)
    return chosen, [h / np.linalg.norm(h) for h in seen + seen.swapaxes(1, 2).conj()]


def _in_balls(maps: Integers, frame: Integers, change: Integers) -> FlatMaps | None:
    """The same at FLINT's precision. None if that is too low."""
    what, (e, m, _, parts) = "the maps that keep the sample", maps.shape
    limits.afford_work(what, e**2 * maps[0].size, ctx.prec, ctx.prec)
    limits.afford_ball_products(what, 4 * e, m * parts, ctx.prec)
    found = _approx_orthonormaliser(endomorphisms.whitened(frame, change, maps))
    if found is None:
        return None
    mix, log2_longest = found
    form = enclose(whole(endomorphisms.trace_form(maps))[..., None])
    values, axes = np.linalg.eigh(approx(congruent(mix, form)))
    if not (values > 0).any():
        return FlatMaps(change, maps[:0], [], ctx.prec)
    mix = nearest_integers(product(as_balls(axes.T[values > 0]), mix), log2_longest + _MIX_BITS)
    chosen = _combinations(mix[..., 0], maps)
    flat = endomorphisms.flat_directions(endomorphisms.whitened(frame, change, chosen))
    return FlatMaps(change, chosen, list(approx(flat)), ctx.prec)


def _combinations(mix: Integers, maps: Integers) -> Integers:
    """Only the entries that some map has take any work."""
    entries = maps.reshape(len(maps), -1)
    used = (entries != 0).any(axis=0)
    found = np.zeros((len(mix), entries.shape[1]), dtype=object)
    found[:, used] = times(mix, entries[:, used])
    return found.reshape(-1, *maps.shape[1:])


def _approx_orthonormaliser(maps: Balls) -> tuple[Balls, int] | None:
    """The combinations of these maps that are orthonormal, and log₂ of the longest map's norm.

    None if the precision is too low for that.
    """
    balls = real_parts(maps).reshape(len(maps), -1)
    gram = mid(product(mid(balls), mid(balls).T))
    lengths = np.array([approx_log2(square) / 2 for square in gram.diagonal()])
    errors = np.array([approx_log2(row.sum().rad()) for row in balls])
    if not (errors < lengths - 64).all():
        return None
    scales = 1 / np.sqrt(gram.diagonal())
    values, axes = np.linalg.eigh(approx(gram * scales * scales[:, None]))
    if values[0] > 1e-9:
        mix = mid(as_balls((axes / np.sqrt(values)).T) * scales)
    else:
        mix = approx_whitener(gram)
    condition = max(lengths + [log2_norm(column) for column in mix.T])
    blur = max(*(errors - lengths), -ctx.prec)
    return (mix, int(lengths.max())) if 2 * condition + blur < -64 else None
