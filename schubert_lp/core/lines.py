"""The mean projector of lines at candidates near I, in floats, without whitening them again.

With P = W*W for a frame W, it is W·S·W*, where S is the weighted sum of yy*/(y*Py) over the unit
vectors y. Each class here maps P to S. Its rounding grows with the stretch of W.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from schubert_lp.core.objective import Objective
from schubert_lp.core.quick import chunks, float_identity, projector_sum, quadratic_forms
from schubert_verify.kernel.arithmetic import is_complex
from schubert_verify.kernel.arrays import Floats
from schubert_verify.kernel.hessian import unknowns
from schubert_verify.kernel.whitening import WhitenedBlock

_FLOAT32_FROM = 5 * 10**5  # real products in a pass, from which float32 repays its set-up
_LEAST_FLOAT32_BALANCE = 1e-12  # of the lines beside a hyperplane; smaller ones would underflow
_MOST_FEATURES = 100  # of one line; with more, two matrix products take less time
_MOST_FEATURE_BYTES = 2**23
_LEAST_ROWS = 4  # in units of m; with fewer, the products with W cost more than is saved
_REACH = 2.0  # bits of stretch
# The same for a change in float32 to a sum in float64. Slow convergence magnifies its rounding.
_FLOAT32_REACH, _FLOAT32_REACH_IF_SLOW = 2.0**-15, 2.0**-23


class Shortcut(NamedTuple):
    """A way to S, and the stretch of W, in bits, up to which it is accurate enough."""

    make: Callable[[Objective], Callable[[Floats], Floats]]
    reach: float = _REACH
    reach_if_slow: float = _REACH


def shortcut_for(objective: Objective) -> Shortcut | None:
    """The fastest way. None if whitening again is as fast."""
    blocks, (m, _, n) = objective.blocks, objective.blocks[0].bases.shape
    is_float64 = blocks[0].bases.dtype.char in "dD"
    if is_float64 and _features_pay(blocks):
        return Shortcut(ByFeatures)
    if not only_lines(blocks) or n < _LEAST_ROWS * m:
        return None
    if is_float64 and float32_pays(blocks, objective.balance):
        return Shortcut(ByChange, _FLOAT32_REACH, _FLOAT32_REACH_IF_SLOW)
    return Shortcut(ByChange) if objective.parts == 2 else None


def only_lines(blocks: Sequence[WhitenedBlock]) -> bool:
    """Whether the first block is of lines, and any other is a hyperplane."""
    return blocks[0].bases.shape[1] == 1 and (len(blocks) == 1 or blocks[1].is_hyperplane)


def _features_pay(blocks: Sequence[WhitenedBlock]) -> bool:
    m, _, n = blocks[0].bases.shape
    order = unknowns(m, 1 + is_complex(blocks[0].bases))
    return order <= _MOST_FEATURES and 8 * order * n <= _MOST_FEATURE_BYTES and only_lines(blocks)


def float32_pays(blocks: Sequence[WhitenedBlock], balance: tuple[float, float]) -> bool:
    """Whether the sample is so large that passes in float32 save time."""
    bases, (leading, last) = blocks[0].bases, balance
    is_large = len(bases) * bases.size * (1 + is_complex(bases)) >= _FLOAT32_FROM
    return is_large and leading > _LEAST_FLOAT32_BALANCE * last and not _features_pay(blocks)


def in_float32(block: WhitenedBlock) -> WhitenedBlock:
    bases = block.bases.astype(np.complex64 if is_complex(block.bases) else np.float32, copy=False)
    return WhitenedBlock(bases, block.weights.astype(np.float32), block.is_hyperplane)


class ByFeatures:
    """For a small m. A line's features are the entries of yy*. Both y*Py and S are linear in them,
    so each takes one product of a matrix and a vector."""

    def __init__(self, objective: Objective) -> None:
        block, m = objective.blocks[0], objective.m
        lines, self.weights = block.bases[:, 0], block.weights
        self.patterns = _patterns(m, lines.dtype.kind == "c")
        self._sum = np.empty((m, m), lines.dtype)
        self._flat_sum = self._sum.ravel().view(float)
        if lines.dtype.kind == "c":
            entries = lines[:, None] * (lines.conj() * (1 - 1j))
            self.features = entries.real.copy().reshape(m * m, -1)
            return
        self.features, start = np.empty((len(self.patterns), len(self.weights))), 0
        for k in range(m):  # the entries k places above the diagonal
            np.multiply(lines[: m - k], lines[k:], self.features[start : start + m - k])
            start += m - k

    def __call__(self, metric: Floats) -> Floats:
        """The next call overwrites the result."""
        squares = self.patterns.dot(metric.ravel().view(float)).dot(self.features)
        self.features.dot(self.weights / squares).dot(self.patterns, self._flat_sum)
        return self._sum


@cache
def _patterns(m: int, over_c: bool) -> Floats:
    """The self-adjoint matrix that each feature multiplies, as a row of real numbers.

    Over C, a feature is an entry's real part plus its imaginary part.
    """
    units = np.eye(m * m).reshape(m, m, m, m)
    if over_c:
        patterns = units * (0.5 + 0.5j) + units.swapaxes(2, 3) * (0.5 - 0.5j)
    else:
        both = np.maximum(units, units.swapaxes(2, 3))
        patterns = np.array([both[a, a + k] for k in range(m) for a in range(m - k)])
    return np.ascontiguousarray(patterns).reshape(-1, m * m).view(float)


class ByChange:
    """For a large m: as a change to the sum at I, whose rounding is relative to P − I. So passes
    in float32 give the last digits of float64. Over C they take half the usual products."""

    def __init__(self, objective: Objective) -> None:
        block, self.at_identity = objective.blocks[0], objective.projectors
        block = in_float32(block) if float32_pays(objective.blocks, objective.balance) else block
        self.lines, self.weights = block.bases[:, 0], block.weights

    def __call__(self, metric: Floats) -> Floats:
        change = metric - float_identity(len(metric), 1)
        total = self.at_identity.astype(metric.dtype)
        for rows in chunks(self.lines):
            lines = self.lines[:, rows]
            growths = quadratic_forms(change, lines)
            total -= projector_sum(lines, self.weights[rows] * growths / (1 + growths))
        return np.asarray(total)
