"""Work on arrays of floats, in less time than the plain numpy expression takes.

On a small array, numpy's reductions spend most of their time starting. On a large one, symmetry
saves a quarter of a real matrix product, and half of a complex one.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from schubert_verify.kernel.arrays import Floats

_SMALL_BYTES = 2**17  # up to it, an array of products costs less than a call of einsum
_CACHE_BYTES = 2**19  # floats move a cacheful at a time
_LEAST_ROWS_AT_ONCE = 1024  # but no fewer rows than this, so that each product is efficient
_HALVES_FROM = 32  # the m from which products of blocks are about as efficient as the whole


def least(array: NDArray[Any]) -> Any:
    """`array.min()`. Of truth values, it is `array.all()`."""
    return array.item(array.argmin())


def greatest(array: NDArray[Any]) -> Any:
    """`array.max()`. Of truth values, it is `array.any()`."""
    return array.item(array.argmax())


def column_sums(matrix: Floats) -> Floats:
    sums: Floats = _ones(len(matrix), matrix.dtype).dot(matrix)
    return sums


@lru_cache(maxsize=8)
def _ones(length: int, dtype: np.dtype[Any]) -> Floats:
    return np.ones(length, dtype)


@lru_cache(maxsize=4)
def float_identity(m: int, parts: int) -> Floats:
    identity = np.eye(m, dtype=complex if parts == 2 else float)
    identity.flags.writeable = False
    return identity


def chunks(bases: Floats) -> list[slice]:
    """Slices of the last axis, each of which fits in the cache."""
    if bases.nbytes <= _CACHE_BYTES:
        return [slice(None)]
    m, n = len(bases), bases.shape[-1]
    vectors = max(_LEAST_ROWS_AT_ONCE, _CACHE_BYTES // (m * bases.itemsize))
    width = max(1, vectors * m * n // bases.size)
    return [slice(start, start + width) for start in range(0, n, width)]


def real_dots(a: Floats, b: Floats) -> Floats:
    """The real part of the inner product of each column of a with that of b."""
    if a.dtype.kind == "c":
        parts = real_dots(_side_by_side(a), _side_by_side(b))
        return parts[::2] + parts[1::2]
    return column_sums(a * b) if a.nbytes <= _SMALL_BYTES else np.einsum("an,an->n", a, b)


def quadratic_forms(matrix: Floats, vectors: Floats) -> Floats:
    """y*Ay for each column y and a self-adjoint A, in the precision of the vectors."""
    precision = vectors.real.dtype
    if vectors.dtype.kind == "c":
        images = (matrix.real + matrix.imag).astype(precision) @ _side_by_side(vectors)
        return real_dots(vectors * (1 - 1j), images.view(vectors.dtype))
    matrix, k = matrix.astype(precision), _half(len(matrix))
    matrix[:k, k:] *= 2  # for the block below the diagonal too
    images = np.empty(vectors.shape, precision)
    np.matmul(matrix[:k], vectors, images[:k])
    np.matmul(matrix[k:, k:], vectors[k:], images[k:])
    return real_dots(vectors, images)


def projector_sum(vectors: Floats, weights: Floats | None) -> Floats:
    """The sum of w·yy* over the columns y. None is weights of 1."""
    if vectors.dtype.kind == "c":
        # One real product gives the real part, which is symmetric, plus the imaginary part.
        turned = vectors * (0.5 + 0.5j if weights is None else weights * (0.5 + 0.5j))
        half = (_side_by_side(vectors) @ _side_by_side(turned).T) * (1 + 1j)
        return np.asarray(half + half.conj().T)
    weighted = vectors if weights is None else vectors * weights
    if weights is None or not (k := _half(len(vectors))):
        return vectors @ weighted.T
    left, corner = vectors @ weighted[:k].T, vectors[k:] @ weighted[k:].T
    return np.concatenate([left, np.concatenate([left[k:].T, corner])], axis=1)


def _half(m: int) -> int:
    """The order of the first of two diagonal blocks. BLAS is fastest on a multiple of 8."""
    return m // 16 * 8 if m >= _HALVES_FROM else 0


def _side_by_side(vectors: Floats) -> Floats:
    """Each complex column as two real ones."""
    is_strided = vectors.strides[-1] != vectors.itemsize
    return (vectors.copy() if is_strided else vectors).view(vectors.real.dtype)
