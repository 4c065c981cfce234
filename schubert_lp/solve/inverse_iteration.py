"""The low end of a large symmetric matrix's spectrum, for the cost of one factorisation."""

import numpy as np

from schubert_verify.kernel.arrays import Floats

_SPARE_VECTORS = 6  # beyond the kernel, which show the next eigenvalue
_ITERATIONS = 4


def kernel_and_gap(matrix: Floats, most: int, zero: float) -> tuple[Floats, float]:
    """Orthonormal columns for the eigenvalues under `zero`, if there are at most so many; and
    about the next eigenvalue, or else 0. The matrix is overwritten."""
    from scipy.linalg import LinAlgError, cho_factor, cho_solve, qr

    order = len(matrix)
    matrix.flat[:: order + 1] += zero
    try:
        factor = cho_factor(matrix.T, overwrite_a=True, check_finite=False)
    except LinAlgError:
        return np.empty((order, 0)), 0.0
    basis = np.random.default_rng(0).standard_normal((order, min(order, most + _SPARE_VECTORS)))
    for _ in range(_ITERATIONS):
        basis = qr(cho_solve(factor, basis, check_finite=False), mode="economic")[0]
    inverses, axes = np.linalg.eigh(basis.T @ cho_solve(factor, basis, check_finite=False))
    is_zero = inverses * zero > 1 / 2
    if is_zero.all() or is_zero.sum() > most:
        return np.empty((order, 0)), 0.0
    return basis @ axes[:, is_zero], 1 / max(inverses[~is_zero][-1], 1)
