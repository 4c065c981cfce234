"""Whether the Hessian at a stop shows that an estimate is near, and how the checker can see it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, log2

import numpy as np

from schubert_lp.core.arithmetic import log2_of_bound, within_limits
from schubert_lp.core.objective import Objective
from schubert_lp.progress import announce
from schubert_lp.solve.hubs import MOST_GAIN_BITS, hub_counts, log2_curvature_by_hubs
from schubert_lp.solve.inverse_iteration import kernel_and_gap
from schubert_lp.solve.newton import DENSE_IN_FLOATS, newton_system
from schubert_lp.solve.runs import Stop
from schubert_lp.solve.systems import DenseSystem
from schubert_lp.solve.walk import Walk
from schubert_verify.kernel import limits
from schubert_verify.kernel.arrays import Floats
from schubert_verify.kernel.curvature import rounding_bound
from schubert_verify.kernel.groups import bounded_by_groups, groups, maps_in_a_group
from schubert_verify.kernel.hessian import unknowns
from schubert_verify.kernel.whitening import WhitenedBlock

MARGIN_BITS = 10  # the curvature must be this far above the gradient and the rounding
_AMPLE_BITS = 28  # a cheap bound that is this far above them is not worth sharpening
_USUAL_BITS = 4  # most samples have a curvature within this of the largest possible
_GROUP_SIZE = 2.5  # subspaces in a group, in units of m/r. With 1, the bound always fails.
_FLOAT_CURVATURE = 1e-14  # a smaller one is lost in the rounding of any Gram matrix
_ALL_EIGENVALUES_UP_TO = 1500  # the order from which a factorisation repays loading scipy
_FEW_GROUPS = 4  # the rows of so many give a bound, in half as many groups of twice the size
_LEAST_MAPS_IN_A_GROUP = 96  # or numpy's overhead would outweigh the work


@dataclass(frozen=True)
class Curvature:
    """About log₂ of the Hessian's least eigenvalue, or less. If `groups` is set, the checker's
    step C4 has been seen to prove that much with so many groups."""

    log2_least: float
    groups: int | None = None

    def exceeds(self, log2_value: float) -> bool:
        """Whether the eigenvalue is above this, which may take less work than `log2_least`."""
        return self.log2_least > log2_value


class _OnDemand(Curvature):
    """Makes each bound when it is first needed. Those by hubs are cheap, but far too low."""

    def __init__(self, stop: Stop, flat: Sequence[Floats]) -> None:
        self._stop, self._flat = stop, flat
        self._by_hubs: dict[int, float] = {}

    @property
    def log2_least(self) -> float:
        return self._sharp.log2_least if self._sharp else max(self._by_hubs.values(), default=-inf)

    @property
    def groups(self) -> int | None:
        return self._sharp.groups if self._sharp else None

    def exceeds(self, log2_value: float) -> bool:
        walk = self._stop.run.end
        if isinstance(walk, Walk) and not len(self._flat):
            for count in hub_counts(walk.base):
                if count not in self._by_hubs:
                    self._by_hubs[count] = log2_curvature_by_hubs(walk, count)
                if self._by_hubs[count] > log2_value:
                    return True
                if self._by_hubs[count] < log2_value - MOST_GAIN_BITS:
                    break
        return self._sharp is not None and self._sharp.exceeds(log2_value)

    @cached_property
    def _sharp(self) -> Curvature | None:
        with within_limits():
            return _sharp_bound(self._stop, self._flat)


def curvature_at(stop: Stop, flat: Sequence[Floats] = ()) -> Curvature | None:
    """The curvature across the flat directions, if it is clear of all that is uncertain."""
    curvature = _OnDemand(stop, flat)
    is_clear = stop.run.converged and curvature.exceeds(stop.log2_uncertainty + MARGIN_BITS)
    return curvature if is_clear else None


def _sharp_bound(stop: Stop, flat: Sequence[Floats]) -> Curvature | None:
    announce("bounding the curvature")
    objective, uncertainty = stop.run.objective, stop.log2_uncertainty
    if stop.arithmetic.is_floats:
        found = _cheap_bound(objective, flat)
        if found.log2_least > uncertainty + _AMPLE_BITS:
            return found
    with stop.arithmetic.in_use():
        log2_least = newton_system(objective, flat).log2_least()
    return Curvature(log2_least) if log2_least > uncertainty + MARGIN_BITS else None


def _cheap_bound(objective: Objective, flat: Sequence[Floats]) -> Curvature:
    """A lower bound for about the cost of a pass. It is −inf where there is none so cheap."""
    if shrinking := objective.shrinking:
        return Curvature(
            log2_of_bound(2 * np.linalg.eigvalsh(shrinking.term)[0] / objective.dilution)
        )
    if unknowns(objective.m, objective.parts) <= DENSE_IN_FLOATS:
        return Curvature(_log2_least_of_some_rows(objective, flat))
    if (found := _log2_least_of_some_groups(objective, flat)) > -inf:
        return Curvature(found)
    count = _first_count(objective)
    if not _groups_pay(objective, count, dense_is_possible=True):
        return Curvature(-inf)
    usual = log2_usual_curvature(objective)
    if bounded_by_groups(objective.blocks, objective.balance, flat, count, 2.0**usual):
        return Curvature(usual, count)
    if count == 1 and not len(flat):  # one group loses nothing, and is all that such a sample needs
        gram = next(groups(objective.blocks, objective.balance, flat, 1)).gram
        return Curvature(log2_of_bound(2 * objective.balance[0] * _gap_under_one(gram)))
    return Curvature(-inf)


def _gap_under_one(gram: Floats) -> float:
    """About 1 less the largest eigenvalue. The matrix may be overwritten."""
    if len(gram) <= _ALL_EIGENVALUES_UP_TO:
        return float(1 - np.linalg.eigvalsh(gram)[-1])
    np.negative(gram, out=gram).flat[:: len(gram) + 1] += 1
    return kernel_and_gap(gram, 0, _FLOAT_CURVATURE)[1]


def log2_usual_curvature(objective: Objective) -> float:
    """What most samples reach. The objective is in floats."""
    return float(np.floor(log2_of_bound(2 * objective.balance[0]))) - _USUAL_BITS


def _log2_least_of_some_rows(objective: Objective, flat: Sequence[Floats]) -> float:
    """No row lowers the Hessian, so a few times as many rows as unknowns give a bound."""
    m = objective.m
    freedom = sum(r * (m - r) * n for _, r, n in (block.bases.shape for block in objective.blocks))
    stride = max(1, freedom // (8 * m * m + 128))
    blocks = _every(objective.blocks, stride)
    share = sum(block.weights.sum() for block in blocks)
    if not share > 1e-100:
        return -inf
    return DenseSystem(replace(objective, blocks=blocks), flat, 0).log2_least() + log2(share)


def _log2_least_of_some_groups(objective: Objective, flat: Sequence[Floats]) -> float:
    """Likewise for the Gram matrices of a few groups. Their projectors are not balanced, so the
    least eigenvalue of their sum stands in for the balance."""
    vectors = sum(r * n for _, r, n in (block.bases.shape for block in objective.blocks))
    stride = int(vectors / (_FEW_GROUPS * _GROUP_SIZE * objective.m))
    if stride < 2 or objective.blocks[-1].is_hyperplane:
        return -inf
    few = Objective.of(_every(objective.blocks, stride), objective.balance)
    least = float(np.linalg.eigvalsh(few.projectors)[0])
    if not (least > 0 and _groups_pay(few, _FEW_GROUPS, dense_is_possible=True)):
        return -inf
    usual = least * 2.0 ** (1 - _USUAL_BITS)
    is_bounded = bounded_by_groups(few.blocks, (least, least), flat, _FEW_GROUPS // 2, usual)
    return log2(usual) if is_bounded else -inf


def _every(blocks: Sequence[WhitenedBlock], stride: int) -> tuple[WhitenedBlock, ...]:
    return tuple(
        WhitenedBlock(block.bases[..., ::stride], block.weights[::stride], block.is_hyperplane)
        for block in blocks
    )


def _first_count(objective: Objective) -> int:
    shapes = [block.bases.shape for block in objective.blocks if not block.is_hyperplane]
    vectors = sum(r * n for _, r, n in shapes)
    by_overhead = maps_in_a_group(objective.blocks, 1) // _LEAST_MAPS_IN_A_GROUP
    usual = min(int(vectors / (_GROUP_SIZE * objective.m)), by_overhead)
    return max(usual, _fewest_groups(objective))


def _fewest_groups(objective: Objective) -> int:
    """With fewer, a Gram matrix would be over the checker's limit."""
    blocks = objective.blocks
    counts = range(1, max(len(block.weights) for block in blocks) + 1)
    return 1 + bisect_left(
        counts, True, key=lambda k: maps_in_a_group(blocks, k) <= limits.UNKNOWNS
    )


def _groups_pay(objective: Objective, count: int, dense_is_possible: bool) -> bool:
    """Whether so many groups are within the checker's limit, and cheaper than the matrix."""
    order, whole = maps_in_a_group(objective.blocks, count), unknowns(objective.m, objective.parts)
    if order > limits.UNKNOWNS:
        return False
    if not dense_is_possible or whole > limits.UNKNOWNS:
        return True
    n = sum(len(block.weights) for block in objective.blocks)
    entrywise = 300  # the work on one entry of either matrix, in units of a product in BLAS
    return count * order**2 * (order + objective.m + entrywise) < whole**2 * (n + whole + entrywise)


def groups_that_prove(objective: Objective, left_out: Sequence[Floats], least: float) -> int | None:
    """The checker's cheapest way to prove this curvature in floats: a number of groups, or 0 for
    the Hessian's matrix. None if there is no way. The objective is in floats."""
    order = unknowns(objective.m, objective.parts)
    shapes = [block.bases.shape[:0:-1] for block in objective.blocks]
    dense = order <= limits.UNKNOWNS and least > 4 * rounding_bound(shapes, order, len(left_out))
    count = _first_count(objective) if order > DENSE_IN_FLOATS and least > _FLOAT_CURVATURE else 0
    while count and _groups_pay(objective, count, dense):
        announce(f"bounding the curvature in {count:,} groups")
        if bounded_by_groups(objective.blocks, objective.balance, left_out, count, least):
            return count
        fewest = _fewest_groups(objective)
        count = max(count // 2, fewest) if count > fewest else 0
    return 0 if dense else None
