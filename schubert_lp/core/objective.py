"""The function that an estimate minimises, as seen from a candidate.

The sample is whitened, so the candidate is I. A direction v is a self-adjoint matrix, and along it
the candidate moves to e^{2tv}. The slope there is tr(gradient·v), and the second derivative is
tr(hessian(v)·v). A step is the matrix that whitens the sample again: about e^{−v}.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
from flint import arb

from schubert_lp.core.arithmetic import approx_inverse, approx_triangular
from schubert_lp.core.quick import chunks, projector_sum, real_dots
from schubert_verify.kernel import hessian
from schubert_verify.kernel.arithmetic import (
    adjoint,
    approx,
    common_weight,
    congruent,
    is_balls,
    is_complex,
    is_floats,
    mid,
    outer_sum,
    product,
    real,
    unpacked,
)
from schubert_verify.kernel.arrays import Floats, Indices, Numbers
from schubert_verify.kernel.penalty import penalty_term
from schubert_verify.kernel.whitening import WhitenedBlock, gram_schmidt, orthonormalise

MOST_FLOAT_WEIGHT = 1e60  # of a penalty; beyond it, floats see nothing of the sample anyway
_QR_FROM = 8  # the rank from which LAPACK beats Gram–Schmidt across all the rows


@dataclass(frozen=True, eq=False)
class Shrinking:
    """The penalty's term. The target and its inverse are kept as they were before the `move`,
    since small eigenvalues would not survive being moved step by step."""

    rule: str
    weight: Any
    first_target: Numbers
    first_inverse: Numbers = None  # only the trace rule needs it
    move: Numbers | None = None

    @cached_property
    def target(self) -> Numbers:
        return self.first_target if self.move is None else congruent(self.move, self.first_target)

    @cached_property
    def inverse(self) -> Numbers:
        if self.move is None:
            return self.first_inverse
        return congruent(adjoint(approx_inverse(self.move)), self.first_inverse)

    @cached_property
    def term(self) -> Numbers:
        """What it adds to the mean projector."""
        inverse_trace = self.inverse.trace().real if self.rule == "trace" else None
        return mid(penalty_term(self.rule, self.weight, self.target, inverse_trace))

    def half_action(self, v: Numbers) -> Numbers:
        """Its part of `Objective.half_hessian`, with its trace held fixed. v may be a stack."""
        image = product(v.reshape(-1, len(self.term)), self.term).reshape(v.shape)
        along = real((v * self.target.T).sum(axis=(-2, -1), keepdims=True))
        return image - self.term * (along / self.target.trace().real)

    def moved(self, step: Numbers) -> "Shrinking":
        return replace(self, move=step if self.move is None else mid(product(step, self.move)))

    def approx(self) -> "Shrinking":
        scale = self.target.trace().real
        target, inverse = (
            approx(self.target / scale),
            approx(self.inverse * scale) if self.rule == "trace" else None,
        )
        return Shrinking(self.rule, min(float(self.weight), MOST_FLOAT_WEIGHT), target, inverse)


@dataclass(frozen=True, eq=False)
class Objective:
    """ℓ of (3), with a penalty if there is `shrinking`, in floats or in balls.

    `projectors` is the weighted mean projector, without a hyperplane's. The steps of a problem
    with one are upper triangular and keep it in place, so its share is a constant. At an estimate,
    `projectors` is diagonal, with the first entry of `balance` on every axis but the last, and the
    second there.
    """

    blocks: tuple[WhitenedBlock, ...]
    projectors: Numbers
    balance: tuple[Any, Any]
    shrinking: Shrinking | None = None
    is_triangular: bool = False
    common_weights: tuple[Any, ...] = ()  # of each block, if that is known

    @classmethod
    def of(
        cls,
        blocks: Sequence[WhitenedBlock],
        balance: tuple[Any, Any],
        shrinking: Shrinking | None = None,
        is_triangular: bool = False,
    ) -> "Objective":
        common, sums = tuple([common_weight(block.weights) for block in blocks]), []
        for block, weight in zip(blocks, common, strict=True):
            if not block.is_hyperplane:
                sums.append(_projector_sum(block.bases, block.weights, weight))
        total = sum(sums[1:], sums[0])
        total = total / _total_weight(blocks) if is_balls(total) else total
        return cls(tuple(blocks), total, balance, shrinking, is_triangular, common)

    @property
    def m(self) -> int:
        return len(self.projectors)

    @property
    def parts(self) -> int:
        return 1 + is_complex(self.projectors)

    @cached_property
    def gradient(self) -> Numbers:
        """(13). It is traceless, and a penalty only dilutes it."""
        (leading, last), m = self.balance, len(self.projectors)
        total = self.projectors + self.shrinking.term if self.shrinking else self.projectors
        gradient = total + adjoint(total)
        diagonal = gradient.reshape(-1)[:: m + 1]
        gradient *= ((1 - m) * leading - last) / sum(diagonal.tolist()).real
        diagonal += leading
        if self.is_triangular:
            diagonal[-1] += last - leading
        return gradient

    @property
    def dilution(self) -> Any:
        """What a penalty divides the gradient and the Hessian by, so that they keep their size."""
        if not self.shrinking:
            return 1
        return 1 + self.shrinking.term.trace().real / self.projectors.trace().real

    def half_hessian(self, v: Numbers) -> Numbers:
        """The mean of (I − π)vπ, which is one of the two halves of (14)."""
        half = hessian.half_action(self.blocks, v) / _total_weight(self.blocks)
        return (half + self.shrinking.half_action(v)) / self.dilution if self.shrinking else half

    def hessian(self, v: Numbers) -> Numbers:
        """(14), for a self-adjoint v."""
        half = self.half_hessian(v)
        return half + adjoint(half)

    def admissible(self, step: Numbers) -> Numbers:
        """A step to the same candidate that is upper triangular, if it must be."""
        return approx_triangular(step) if self.is_triangular else step

    def admissible_direction(self, v: Numbers) -> Numbers:
        """The matrix x for which I − x is an admissible step along a short v, to first order."""
        return v * _upper_triangle(self.m) if self.is_triangular else v

    def moved(self, step: Numbers) -> "Objective":
        """The objective after an admissible step. Large arrays of floats are overwritten."""
        blocks, sums = [], []
        common = self.common_weights or tuple(common_weight(b.weights) for b in self.blocks)
        for block, weight in zip(self.blocks, common, strict=True):
            if not block.is_hyperplane:
                block, total = _moved_block(block, step, weight)
                sums.append(total)
            blocks.append(block)
        projectors = sum(sums[1:], sums[0])
        if is_balls(projectors):
            projectors = mid(projectors / _total_weight(blocks))
        shrinking = self.shrinking and self.shrinking.moved(step)
        return Objective(
            tuple(blocks), projectors, self.balance, shrinking, self.is_triangular, common
        )

    def approx(self) -> "Objective":
        """The same in float64."""
        total = _total_weight(self.blocks)
        blocks = tuple(
            replace(block, bases=approx(block.bases), weights=(block.weights / total).astype(float))
            for block in self.blocks
        )
        balance = float(arb(self.balance[0])), float(arb(self.balance[1]))
        shrinking = self.shrinking and self.shrinking.approx()
        return Objective(blocks, approx(self.projectors), balance, shrinking, self.is_triangular)


@cache
def _upper_triangle(m: int) -> Indices:
    """2 above the diagonal, 1 on it, and 0 below."""
    return np.asarray(2 - np.tri(m, dtype=np.intp) - np.tri(m, k=-1, dtype=np.intp))


def _total_weight(blocks: Sequence[WhitenedBlock]) -> Any:
    """Floats are shares of the total already."""
    if is_floats(blocks[0].bases):
        return 1
    return sum(block.weights.sum() for block in blocks)


def log_volumes(vectors: Numbers) -> Numbers:
    """½·log det(Y*Y) for each basis Y of an array (m, r, n).

    The objective's value is their weighted mean over the whitened sample, but for a constant.
    """
    return sum(np.log(square[0, 0]) for _, square in gram_schmidt(vectors.copy())) / 2


def approx_orthonormal(vectors: Numbers) -> Numbers:
    """Orthonormal bases of the spans of vectors (m, r, n), which may be overwritten."""
    if vectors.shape[1] >= _QR_FROM and is_floats(vectors):
        return np.ascontiguousarray(np.linalg.qr(vectors.transpose(2, 0, 1))[0].transpose(1, 2, 0))
    return mid(orthonormalise(vectors))


def _projector_sum(bases: Numbers, weights: Floats, common: Any) -> Numbers:
    each = weights if common is None else None
    if is_floats(bases):
        m, r, _ = bases.shape
        total = projector_sum(bases.reshape(m, -1), None if each is None else np.tile(each, r))
    else:
        total = unpacked(outer_sum(bases, bases, each))
    return total if common is None else total * common


def _moved_bases(bases: Numbers, step: Numbers) -> Numbers:
    m, r, n = bases.shape
    if r == 1 and is_floats(bases):  # the commonest case, in the fewest calls
        lines = step @ bases[:, 0]
        lines *= 1 / np.sqrt(real_dots(lines, lines))
        return lines[:, None]
    return approx_orthonormal(product(step, bases.reshape(m, r * n)).reshape(m, r, n))


def _moved_block(block: WhitenedBlock, step: Numbers, common: Any) -> tuple[WhitenedBlock, Numbers]:
    """The block after a step, and the weighted sum of its projectors."""
    bases, weights, pieces = block.bases, block.weights, []
    if is_floats(bases):
        step, pieces = step.astype(bases.dtype, copy=False), chunks(bases)
    if len(pieces) <= 1:
        bases = _moved_bases(bases, step)
        return WhitenedBlock(bases, weights), _projector_sum(bases, weights, common)
    total = np.zeros(step.shape, np.result_type(bases, float))
    for rows in pieces:
        bases[..., rows] = chunk = _moved_bases(bases[..., rows], step)
        total += _projector_sum(chunk, weights[rows], common)
    return block, total
