"""Orthonormal bases on limbs, from small Gram matrices: spec/samples.md, step O.

An array (p, q, n) holds a p × q matrix for each of n subspaces.
"""

from math import ceil, inf, log2

import numpy as np
from flint import arb, ctx

from schubert_verify.kernel.arrays import Ball, Floats
from schubert_verify.kernel.balls import approx_log2
from schubert_verify.kernel.digits import WIDTH
from schubert_verify.kernel.limbs import Limbs

_FLOAT_BITS = 52
_NEAR = 2.0**-24  # a Gram matrix this near to I needs no further round in floats
_SKEW = 2**10  # a basis with a larger condition number would lose its cube in step O2
_BITS_IN_A_ROUND = 16  # of a basis's condition number, which one round takes away at least


def orthonormal_limbs(vectors: Limbs) -> Limbs:
    """Balls around orthonormal bases of the spans of vectors (m, r, n).

    If the precision is too low to see that they are bases, the radius is infinite.
    """
    vectors = vectors.shifted(-vectors.top)  # so that float64 can hold their squares
    for _ in range(ctx.prec // _BITS_IN_A_ROUND):  # O1
        gram = vectors.adjoints().gram()
        if (mix := _approx_mix(gram.approx())) is None:
            break
        if vectors.bound * mix.bound < _SKEW:
            error = _scalar(1, gram) - mix.adjoints().each_times(gram.each_times(mix))
            if _norm_bound(error) < _NEAR:
                return _corrected(vectors, mix, error)
        vectors = vectors.each_times(mix)
        if not (vectors.radius < _NEAR and vectors.bound < _SKEW):
            break
    return vectors.widened(arb(inf))


def _corrected(vectors: Limbs, mix: Limbs, error: Limbs) -> Limbs:
    """Steps O2 and O3, given small balls around I less the Gram matrix of vectors·mix."""
    size = _norm_bound(error)
    enough = (error.shape[0] * error.radius).max(arb((1, -ctx.prec)))
    while True:
        half, lost = error.halved(), int(-approx_log2(size))
        mix += mix.each_times(half, ctx.prec - lost)
        size = (size * size).upper()
        if not size > enough:
            return vectors.each_times(mix).widened(size)
        bits = ctx.prec - 2 * lost
        error = half.each_times(half, bits).each_times(_scalar(3, error) + error, bits)


def _norm_bound(matrices: Limbs) -> Ball:
    """No square matrix in these balls has a larger spectral norm."""
    return (matrices.shape[0] * (matrices.bound + matrices.radius)).upper()


def _scalar(number: int, model: Limbs) -> Limbs:
    """That multiple of I, once for all the subspaces."""
    return Limbs(number * np.eye(model.shape[0], dtype=model.dtype)[None, ..., None], 0, arb(0))


@np.errstate(all="ignore")
def _approx_mix(gram: Floats) -> Limbs | None:
    """Triangular matrices T with T*·gram·T near I, by column operations. None if there are none.

    A slightly raised diagonal keeps the pivots positive where float64 cannot see them. T then
    only brings the condition number down.
    """
    r = len(gram)
    identity = np.broadcast_to(np.eye(r)[..., None], gram.shape)
    both = np.concatenate([gram * (1 + identity * (r - 1) * 2.0 ** (1 - _FLOAT_BITS)), identity])
    for j in range(r):
        live, scale = slice(j + 1, r + j + 1), 1 / np.sqrt(both[j, j].real)
        both[live, j] *= scale
        both[live, j + 1 :] -= both[live, j, None] * (both[j, j + 1 :] * scale)
    mix = both[r:]
    if not (np.isfinite(mix).all() and (least := mix.diagonal().real.min()) > 0):
        return None
    return Limbs.of_floats(mix, ceil((_FLOAT_BITS - log2(least)) / WIDTH))
