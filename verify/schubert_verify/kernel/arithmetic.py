"""Operations on floats, balls and limbs alike, so that each formula is written once.

This is the one place that tells them apart. On balls and limbs each result encloses the truth,
unless its name says `approx`.
"""

from collections.abc import Sequence
from math import inf, log2
from typing import Any

import numpy as np
from flint import acb, arb, ctx

from schubert_verify.kernel import limbs
from schubert_verify.kernel.arrays import Balls, Floats, Indices, Integers, Numbers
from schubert_verify.kernel.balls import approx_log2, enclose, real_parts, squared_norm, to_flint
from schubert_verify.kernel.integers import from_flint, height
from schubert_verify.kernel.limbs import Limbs

FLOAT_BITS = 53
_BATCHED_FROM = 4  # the rank from which a small product for each subspace beats a loop over vectors

_midpoints = np.frompyfunc(lambda x: x.mid(), 1, 1)


def is_balls(a: Numbers) -> bool:
    kind: str = a.dtype.kind
    return kind == "O"


def is_floats(a: Numbers) -> bool:
    return type(a) is not Limbs and a.dtype.kind != "O"


def is_complex(a: Numbers) -> bool:
    kind: str = a.dtype.kind
    return isinstance(a.flat[0], acb) if kind == "O" and a.size else kind == "c"


def approx(a: Numbers) -> Floats:
    """The midpoints in float64, each right to its last bit but one."""
    if isinstance(a, Limbs):
        return a.approx()
    return np.asarray(a, dtype=complex if is_complex(a) else float)


def mid(a: Numbers) -> Numbers:
    return a.mid() if isinstance(a, Limbs) else _midpoints(a) if is_balls(a) else a


def unpacked(a: Numbers) -> Numbers:
    """A numpy array: limbs become balls. Small matrices are always held so."""
    return a.balls() if isinstance(a, Limbs) else a


def like(model: Numbers, a: Numbers) -> Numbers:
    """Floats or balls, in the arithmetic of the model. Over balls, also in its field."""
    if isinstance(a, Limbs) or is_floats(model):
        return a
    balls = a if is_balls(a) else np.frompyfunc(acb if is_complex(model) else arb, 1, 1)(a)
    return Limbs.of_balls(balls) if isinstance(model, Limbs) else balls


def real(a: Numbers) -> Numbers:
    return real_parts(a)[..., 0] if is_balls(a) and is_complex(a) else a.real


def imaginary(a: Numbers) -> Numbers:
    """Of complex numbers."""
    return real_parts(a)[..., 1] if is_balls(a) else a.imag


def conjugate(a: Numbers) -> Numbers:
    return a.conj() if is_complex(a) else a


def adjoint(a: Numbers) -> Numbers:
    """Of one matrix."""
    return conjugate(a).T


def square_root(number: int, model: Numbers) -> Any:
    return number**0.5 if is_floats(model) else arb(number).sqrt()


def product(a: Numbers, b: Numbers) -> Numbers:
    """Of two matrices. If b is limbs, a may be balls."""
    if is_balls(b):
        return from_flint(to_flint(a) * to_flint(b))
    return like(b, a) @ b if isinstance(b, Limbs) else a @ b


def congruent(change: Numbers, matrix: Numbers) -> Numbers:
    """change·matrix·change*."""
    return product(product(change, matrix), adjoint(change))


def dots(a: Numbers, b: Numbers) -> Numbers:
    """The sum of conj(a)·b over the first axis, which stays, with length 1. Not for limbs."""
    return np.einsum("a...,a...->...", conjugate(a), b)[None]


def off_the_subspaces(vectors: Numbers, bases: Numbers) -> Numbers:
    """Vectors (m, k, n), which it may overwrite, less their projections on orthonormal bases."""
    if isinstance(bases, Limbs):
        return vectors - bases.each_times(bases.adjoints().each_times(vectors))
    if is_floats(bases) and bases.shape[1] >= _BATCHED_FROM:
        each, vectors = (np.ascontiguousarray(a.transpose(2, 0, 1)) for a in (bases, vectors))
        return (vectors - each @ (conjugate(each).swapaxes(1, 2) @ vectors)).transpose(1, 2, 0)
    for j in range(bases.shape[1]):
        vectors -= bases[:, j : j + 1] * dots(bases[:, j : j + 1], vectors)
    return vectors


def projector_entries(bases: Numbers, rows: Indices, columns: Indices) -> Numbers:
    """(entry, n): some entries of each QQ*, for bases Q in an array (m, r, n)."""
    if isinstance(bases, Limbs):
        return bases.gram()[rows, columns]
    return sum(q[rows] * conjugate(q)[columns] for q in bases.swapaxes(0, 1))


def less_a_half(a: Numbers, rows: Indices) -> Numbers:
    """A real matrix, which it may overwrite, with ½ taken from each entry of some rows."""
    if isinstance(a, Limbs):
        halves = np.isin(np.arange(a.shape[0]), rows)[:, None] / 2
        return a - Limbs.of_floats(halves, 1)
    a[rows] -= 0.5
    return a


def joined(pieces: Sequence[Numbers], axis: int) -> Numbers:
    if len(pieces) == 1:
        return pieces[0]
    return (limbs.joined if isinstance(pieces[0], Limbs) else np.concatenate)(pieces, axis)


def outer_sum(left: Numbers, right: Numbers, weights: Floats | Integers | None) -> Numbers:
    """The sum of w·xy* over the vectors x and y of two arrays (m, r, n). None is weights of 1."""
    m = left.shape[0]
    if weights is not None:
        left = _weighted(left, weights)
    elif isinstance(left, Limbs) and left is right:
        return left.reshape(m, -1, 1).gram()[..., 0]
    elif is_balls(left) and left is right:  # one conversion serves both
        columns = to_flint(left.reshape(m, -1))
        return from_flint(
            columns * (columns.conjugate() if is_complex(left) else columns).transpose()
        )
    return product(left.reshape(m, -1), adjoint(right.reshape(m, -1)))


def common_weight(weights: Floats | Integers) -> Any:
    """The weight of every row if all are equal, which saves multiplying by it. Otherwise None."""
    return weights[0] if (weights == weights[0]).all() else None


def weighted_outer(left: Numbers, right: Numbers, weights: Floats | Integers) -> Numbers:
    """`outer_sum` as a numpy array."""
    if (common := common_weight(weights)) is not None:
        return unpacked(outer_sum(left, right, None)) * common
    return unpacked(outer_sum(left, right, weights))


def _weighted(vectors: Numbers, weights: Floats | Integers) -> Numbers:
    if not isinstance(vectors, Limbs):
        return vectors * weights
    if height(weights) <= min(ctx.prec, limbs.MOST_BITS):
        factors = Limbs.of_integers(weights[:, None])
    else:
        factors = Limbs.of_balls(enclose(weights[:, None]))
    columns = vectors.reshape(-1, 1, len(weights))
    return columns.each_times(factors[None, None, :]).reshape(*vectors.shape)


def log2_norm(a: Floats | Balls) -> float:
    """About log₂ of the Frobenius norm."""
    if is_balls(a):
        return approx_log2(squared_norm(a)) / 2
    square = np.vdot(a, a).real
    return log2(square) / 2 if square else -inf
