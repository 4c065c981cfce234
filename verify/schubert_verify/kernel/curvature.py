"""Lower bounds on the Hessian from its matrix: spec/samples.md, steps C2, C3 and C5."""

from collections.abc import Sequence

import numpy as np
from flint import ctx

from schubert_verify.kernel import hessian, limits
from schubert_verify.kernel.arithmetic import adjoint, is_complex, mid, product
from schubert_verify.kernel.arrays import Ball, Balls, Directions, Floats
from schubert_verify.kernel.balls import positive_definite, real_parts
from schubert_verify.kernel.definite import UNIT_ROUNDOFF, surely_positive
from schubert_verify.kernel.whitening import WhitenedBlock


def rounding_bound(shapes: Sequence[tuple[int, ...]], order: int, k: int) -> float:
    """How far rounding can move an eigenvalue of the matrix in floats, given each block's (n, r)
    and the number k of directions that are left out."""
    n, r = sum(shape[0] for shape in shapes), max(shape[1] for shape in shapes)
    sums = n // hessian.ROWS_IN_A_SUM + len(shapes) - 1
    steps = 64 * (min(n, hessian.ROWS_IN_A_SUM) + sums + r + 16) + 8 * (k + 4) * (order + k + 16)
    return order * steps * UNIT_ROUNDOFF


def bounded_in_floats(blocks: Sequence[WhitenedBlock], left_out: Directions, least: float) -> bool:
    """Step C2: whether the matrix is surely at least `least`, which is at most 1."""
    return at_least_in_floats(hessian.matrix(blocks, left_out), blocks, len(left_out), least)


def at_least_in_floats(
    matrix: Floats, blocks: Sequence[WhitenedBlock], k: int, least: float
) -> bool:
    """The same for a matrix from `hessian` that leaves k directions out. It is overwritten."""
    matrix.flat[:: len(matrix) + 1] -= least
    shapes = [block.bases.shape[:0:-1] for block in blocks]
    return surely_positive(matrix, rounding_bound(shapes, len(matrix), k))


def bounded_in_balls(blocks: Sequence[WhitenedBlock], left_out: Directions, least: Ball) -> bool:
    """Step C3: the same in balls, for a Hessian that is too small for floats."""
    matrix = hessian.matrix(blocks, left_out)
    matrix.flat[:: len(matrix) + 1] -= least
    return positive_definite(matrix)


def images_under_hessian(blocks: Sequence[WhitenedBlock], directions: Balls) -> Balls:
    """The Hessian's action on each of some self-adjoint matrices. The weights are whole."""
    m, parts = directions.shape[-1], 1 + is_complex(directions)
    vectors = sum(block.bases.shape[1] * block.bases.shape[2] for block in blocks)
    products = len(directions) * vectors * (m * parts) ** 2 // 2
    limits.afford_work("the soft directions", products, ctx.prec, ctx.prec)
    total_weight = sum(block.weights.sum() for block in blocks)
    halves = [hessian.half_action(blocks, h) for h in directions]
    return np.array([(half + adjoint(half)) / total_weight for half in halves])


def inner_products(first: Balls, second: Balls) -> Balls:
    """Re tr(a*b), for each matrix a of the first list and b of the second."""
    left, right = (real_parts(a).reshape(len(a), -1) for a in (first, second))
    return np.asarray(product(left, right.T))


def combinations(coefficients: Balls, matrices: Balls) -> Balls:
    """One sum of the matrices for each column of real coefficients."""
    flattened = matrices.reshape(len(matrices), -1)
    in_the_field = coefficients + flattened[0, 0].mid() * 0
    return np.asarray(product(in_the_field.T, flattened).reshape(-1, *matrices.shape[1:]))


def bounded_along_soft(
    blocks: Sequence[WhitenedBlock], soft: Balls, stiffness: Ball, least: Ball
) -> bool:
    """Step C5: whether the Hessian is surely at least `least` on all traceless directions, given
    that it is at least `stiffness`, which is larger, across the traceless directions `soft`."""
    images = images_under_hessian(blocks, soft)
    along = inner_products(soft, images)
    leaks = images - combinations(mid(along), soft)
    slack = along - inner_products(soft, soft) * least
    return positive_definite(slack - inner_products(leaks, leaks) / (stiffness - least))
