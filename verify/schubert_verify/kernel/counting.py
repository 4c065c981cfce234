"""Many estimates from a count of equations, with no exact map: spec/samples.md, step K.

Keeping a subspace of dimension r is only r(m − r) linear equations on a map. So few subspaces are
kept by many maps, whose entries may have thousands of digits. The proof needs only their number.
"""

from collections.abc import Sequence

import numpy as np
from flint import fmpq

from schubert_verify.kernel import hessian
from schubert_verify.kernel.arrays import Floats, Integers
from schubert_verify.kernel.curvature import at_least_in_floats
from schubert_verify.kernel.subspaces import Subspaces
from schubert_verify.kernel.whitening import WhitenedBlock

MOST_BITS = 48  # in an entry of a sketch, so that floats hold it


def sure_maps(subspaces: Subspaces) -> int:
    """Step K1: a dimension, over the sample's field, that its endomorphisms have at least."""
    m, ranks = subspaces.m, subspaces.ranks.tolist()
    if len(ranks) == 4 and all(2 * r == m for r in ranks):
        return m // 2
    return int(m * m - sum(r * (m - r) for r in ranks))


def least_imbalance_bits(subspaces: Subspaces) -> int:
    """Step K2: a gradient under 2 to the minus this leaves no subspace room to violate (6)."""
    return (subspaces.m**2 * subspaces.total_weight).bit_length()


def as_a_basis(subspaces: Subspaces) -> tuple[int, fmpq] | None:
    """Step K4, if the subspaces or their complements have just m vectors in all: the dimension of
    the set of estimates, and a curvature across them. It holds once the gradient is small."""
    m = subspaces.m
    for ranks, mean_rank in (
        (subspaces.ranks, subspaces.mean_rank),
        (m - subspaces.ranks, m - subspaces.mean_rank),
    ):
        if ranks.sum() == m:
            flat = sum(hessian.unknowns(r, subspaces.parts) for r in ranks.tolist())
            return flat - 1, mean_rank / (2 * m)
    return None


def is_flat_only_along(
    blocks: Sequence[WhitenedBlock], sketches: Integers, k: int, least: float
) -> bool:
    """Step K3: whether the Hessian is surely at least `least`, which is at most 1, across I and
    the first k sketches; and over R, whether it is so on skew matrices across the others."""
    is_real = sketches.shape[-1] == 1
    matrices = sketches.astype(float, order="C").view(float if is_real else complex)[..., 0]
    adjoints = matrices.conj().swapaxes(1, 2)
    flat = _shortened(matrices[:k] + adjoints[:k])
    if not at_least_in_floats(hessian.matrix(blocks, flat), blocks, k, least):
        return False
    if not is_real:  # a skew matrix is i times a self-adjoint one
        return True
    turns = _shortened(matrices[k:] - adjoints[k:])
    return at_least_in_floats(hessian.skew_matrix(blocks, turns), blocks, len(turns), least)


def _shortened(matrices: Floats) -> Floats:
    """Each to a norm just under 1, unless it is 0."""
    norms = np.sqrt((abs(matrices) ** 2).sum(axis=(1, 2), keepdims=True))
    return np.asarray(matrices / (np.maximum(norms, 1) * (1 + 2.0**-20)))
