"""The checker's matrix of the Hessian is (14), and its float64 form is within the bound of C2."""

import numpy as np
import pytest

import schubert_lp as sl
from planted import generic, whole
from schubert_lp.inputs.arrays import as_sample
from schubert_verify.kernel import curvature, hessian
from schubert_verify.kernel.arithmetic import approx
from schubert_verify.kernel.balls import enclose, precision
from schubert_verify.kernel.definite import surely_positive
from schubert_verify.kernel.integers import exact_identity
from schubert_verify.kernel.whitening import WhitenedBlock, whiten

SHAPES = [(2, 1, 3), (3, 2, 4), (5, 2, 6), (3, 1, 1100)]  # the last is summed in two parts


def self_adjoint(rng, m, field):
    a = whole(rng, (m, m), field, most=9)
    return a + a.conj().T


def both_matrices(sample, flat):
    """The matrix at I, in balls and in floats. `flat` is (k, m, m)."""
    subspaces = sample.subspaces
    frame = exact_identity(subspaces.m, subspaces.parts)
    parts = np.stack([flat.real, flat.imag][: subspaces.parts], axis=-1)
    with precision(128):
        in_balls, in_floats = (whiten(subspaces, frame, 100, k).blocks for k in ("balls", "floats"))
        balls = hessian.matrix(in_balls, enclose(parts.astype(object)))
        return approx(balls), hessian.matrix(in_floats, flat)


@pytest.mark.parametrize("field", ["real", "complex"])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("most", [1, 9], ids=["plain", "weighted"])
def test_the_matrix_is_the_hessian_of_the_model(field, shape, most):
    rng, (m, r, n) = np.random.default_rng(0), shape
    sample = as_sample(generic(rng, m, r, n, field), rng.integers(1, most + 1, n))
    h = self_adjoint(rng, m, field) / (40 * m)
    balls, floats = both_matrices(sample, h[None])
    bound = curvature.rounding_bound([(n, r)], len(floats), 1)
    assert len(floats) * abs(floats - balls).max() < bound
    for _ in range(3):
        v = self_adjoint(rng, m, field)
        v = m * v - v.trace() * np.eye(m)
        image = sl.hessian(sample, np.eye(m), v) + h * np.vdot(h, v).real
        assert balls @ hessian.coordinates(v) == pytest.approx(hessian.coordinates(image))
        assert np.linalg.norm(hessian.coordinates(v)) == pytest.approx(np.linalg.norm(v))
    identity = np.eye(m, dtype=h.dtype)
    image = hessian.coordinates(identity + h * h.trace())
    assert balls @ hessian.coordinates(identity) == pytest.approx(image)


@pytest.mark.parametrize(("error", "proved"), [(0.49, True), (1.01, False), (np.nan, False)])
def test_a_matrix_is_positive_only_if_its_error_cannot_make_it_singular(error, proved):
    assert surely_positive(np.array([[2.0, 1], [1, 2]]), error) == proved


@pytest.mark.parametrize("spoiler", [np.nan, 1.001, 0])
def test_a_wrong_cholesky_factor_is_not_believed(monkeypatch, spoiler):
    bases = np.array([[[1, 0, 0.5**0.5, 0.5**0.5], [0, 1, 0.5**0.5, -(0.5**0.5)]]])
    arguments = [WhitenedBlock(bases.swapaxes(0, 1), np.full(4, 0.25))], np.empty((0, 2, 2)), 0.001
    assert curvature.bounded_in_floats(*arguments)
    cholesky = np.linalg.cholesky
    monkeypatch.setattr(np.linalg, "cholesky", lambda a: cholesky(a) * spoiler)
    assert not curvature.bounded_in_floats(*arguments)
