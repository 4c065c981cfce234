"""Exact work on arrays of digits, which are short whole numbers in float64."""

from collections.abc import Callable

import numpy as np

from schubert_verify.kernel.arrays import Floats, Integers
from schubert_verify.kernel.integers import height

WIDTH = 20  # bits in a digit. Its real and imaginary parts are at most 2¹⁹ in size.
BASE = 2.0**WIDTH
_BLAS_FROM = 4  # the order from which one call for each matrix beats a loop across them all


def double_digits(integers: Integers) -> Floats:
    """Each integer in base 2^(2·WIDTH), along a new first axis. The first word has its sign."""
    size, count = 2 * WIDTH // 8, height(integers) // (2 * WIDTH) + 1
    data = b"".join([int(x).to_bytes(size * count, signed=True) for x in integers.flat])
    words = np.frombuffer(data, np.uint8).reshape(-1, count, size) @ 256.0 ** np.arange(size)[::-1]
    words[:, 0] -= BASE**2 * (words[:, 0] >= BASE**2 / 2)
    return words.T.reshape(count, *integers.shape)


def sums_of_products(a: Floats, b: Floats) -> Callable[[int, int, int], Floats]:
    """A function of k, start and stop: the sum of the a[i]·b[k − i] for start ≤ i < stop."""
    (_, p, q, n), s, last = a.shape, b.shape[2], len(b) - 1
    backward = b[::-1]

    def across_the_matrices(k: int, start: int, stop: int) -> Floats:
        right = backward[last - k + start : last - k + stop]
        return np.asarray(np.einsum("ipqn,iqsn->psn", a[start:stop], right))

    if n > 1 and sorted((p, q, s))[1] * (a.itemsize // 8) < _BLAS_FROM:
        return across_the_matrices
    side_by_side = np.ascontiguousarray(a.transpose(3, 1, 0, 2)).reshape(n, p, -1)
    stacked = np.ascontiguousarray(backward.transpose(3, 0, 1, 2)).reshape(n, -1, s)

    def matrix_by_matrix(k: int, start: int, stop: int) -> Floats:
        right = stacked[:, (last - k + start) * q : (last - k + stop) * q]
        return np.asarray(side_by_side[..., start * q : stop * q] @ right).transpose(1, 2, 0)

    return matrix_by_matrix
