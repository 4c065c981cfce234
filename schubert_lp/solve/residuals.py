"""Newton's equation to any number of bits, from a solver that gives about ten digits.

Half the bits come first, and the other half from the residual that they leave. Only that one
residual needs the full precision, so the whole costs a few passes over the sample.
"""

from dataclasses import replace
from functools import cached_property
from math import ceil, inf, prod

import numpy as np

from schubert_lp.core.arithmetic import power_of_two
from schubert_lp.solve.soft import FLOAT_SOLVE_BITS, SoftSystem
from schubert_lp.solve.systems import System
from schubert_verify.kernel.arithmetic import is_balls, log2_norm, mid
from schubert_verify.kernel.arrays import Balls
from schubert_verify.kernel.balls import precision
from schubert_verify.kernel.limbs import Limbs
from schubert_verify.kernel.whitening import most_bits_in_limbs

_GUARD_BITS = 24


class ResidualSystem(System):
    """Solves to so many `bits`, if the Hessian's least eigenvalue is about 2^`log2_least`."""

    def __init__(self, rough: SoftSystem, bits: float, log2_least: float) -> None:
        super().__init__(rough.objective, (), 0)
        self.rough, self.solves = rough, max(1, ceil(bits / FLOAT_SOLVE_BITS))
        self.guard_bits = _GUARD_BITS - int(min(log2_least, 0))

    def log2_residual(self, log2_target: float, log2_solution: float) -> float:
        return log2_target - self.solves * FLOAT_SOLVE_BITS

    def _solve(self, target: Balls, tolerance: float) -> Balls:
        return self._by_halves(target, self.solves)

    def _by_halves(self, target: Balls, solves: int) -> Balls:
        bits = solves * FLOAT_SOLVE_BITS + self.guard_bits
        with precision(bits):
            if solves == 1 or (log2_length := log2_norm(target)) == -inf:
                return np.asarray(mid(self.rough.solved(target)))
            unit = power_of_two(int(log2_length), target)  # limbs hold nothing that is tiny
            first = self._by_halves(target / unit, solves // 2)
            system = self._in_limbs if bits <= self._most_bits_in_limbs else self.rough
            residual = mid(target / unit - system.applied(first))
            return np.asarray(mid((first + self._by_halves(residual, solves - solves // 2)) * unit))

    @cached_property
    def _most_bits_in_limbs(self) -> int:
        return most_bits_in_limbs(self.m, sum(prod(b.bases.shape) for b in self.objective.blocks))

    @cached_property
    def _in_limbs(self) -> System:
        """Most residuals are short, and limbs compute those far faster than balls do."""
        with precision(self._most_bits_in_limbs):
            blocks = tuple(
                replace(block, bases=Limbs.of_balls(block.bases))
                if is_balls(block.bases) and not block.is_hyperplane
                else block
                for block in self.objective.blocks
            )
        return System(replace(self.objective, blocks=blocks), list(self.rough.flat), 0)
