"""Each quick form equals the plain numpy expression."""

import numpy as np
import pytest

from schubert_lp.core import quick


@pytest.mark.parametrize("kind", [np.float32, np.float64, np.complex64, np.complex128])
@pytest.mark.parametrize("shape", [(3, 20), (32, 50), (51, 1500)])
@pytest.mark.parametrize("stride", [1, 3])
def test_the_sums_equal_their_definitions(kind, shape, stride):
    rng = np.random.default_rng(0)
    turn = 1j if np.issubdtype(kind, np.complexfloating) else 0
    y = (rng.standard_normal(shape) + turn * rng.standard_normal(shape)).astype(kind)[:, ::stride]
    weights = rng.standard_normal(y.shape[1]).astype(y.real.dtype)
    matrix = y[:, :5] @ y[:, :5].conj().T
    for found, expected in [
        (quick.real_dots(y, y), (abs(y) ** 2).sum(axis=0)),
        (quick.quadratic_forms(matrix, y), (y.conj() * (matrix @ y)).sum(axis=0)),
        (quick.projector_sum(y, None), y @ y.conj().T),
        (quick.projector_sum(y, weights), y * weights @ y.conj().T),
    ]:
        assert abs(found - expected).max() < 100 * np.finfo(kind).eps * abs(expected).max()


def test_the_extremes_keep_a_nan_as_numpy_does():
    values = np.array([1, np.nan, -1])
    assert np.isnan([quick.least(values), quick.greatest(values)]).all()
