"""Newton's equation for a nearly degenerate sample, whose Hessian has a few tiny eigenvalues."""

from collections.abc import Sequence
from functools import cached_property
from math import log2
from typing import Any

import numpy as np
from flint import ctx

from schubert_lp.core.arithmetic import approx_direction, approx_solve
from schubert_lp.core.objective import Objective
from schubert_lp.solve.systems import IterativeSystem, System, log2_least_eigenvalue
from schubert_verify.kernel.arithmetic import FLOAT_BITS, adjoint, like, log2_norm, mid
from schubert_verify.kernel.arrays import Balls, Floats
from schubert_verify.kernel.balls import precision
from schubert_verify.kernel.curvature import combinations, inner_products

MOST_SOFT = 24  # directions: each takes a few passes over the sample in every step
SOFT_BITS = 12  # an eigenvalue this far under the largest is too small to solve for in floats
FLOAT_SOLVE_BITS = FLOAT_BITS - SOFT_BITS - 5  # what a solve across the soft directions gains
_NOISE_BITS = 24  # that the Hessian's action loses in balls
_BITS_PAST_THE_LEAK = 2 * FLOAT_BITS + 8  # enough to see the next leak, and to take it away


def soft_directions(objective: Objective, flat: Sequence[Floats], bits: int) -> list[Floats] | None:
    """Orthonormal directions, across which the Hessian is within so many bits of its largest
    eigenvalue. The objective is in floats. None if there are too many of them."""
    soft: list[Floats] = []
    while len(soft) <= MOST_SOFT:
        system = IterativeSystem(objective, [*flat, *soft], 0)
        least, direction = system.flattest()
        if least > system.largest * 2.0**-bits:
            return soft
        for earlier in soft:
            direction = direction - earlier * np.vdot(earlier, direction).real
        soft.append(approx_direction(direction))
    return None


class SoftSystem(System):
    """In balls along a few soft directions, which floats cannot see, and in floats across them."""

    def __init__(
        self,
        objective: Objective,
        flat: Sequence[Floats],
        shift: Any,
        soft: list[Floats],
        sharper: Balls | None = None,
    ) -> None:
        super().__init__(objective, flat, shift)
        self.across = IterativeSystem(objective.approx(), [*flat, *soft], float(shift))
        self.approx_soft, self._sharper = soft, sharper

    def is_as_soft_at(self, objective: Objective) -> bool:
        """Whether these, and no others, are the soft directions of another objective in floats."""
        leaks = [log2_norm(objective.hessian(h)) for h in self.approx_soft]
        if not leaks or max(leaks) > log2(self.largest) - FLOAT_SOLVE_BITS:
            return False
        return soft_directions(objective, self.approx_soft, SOFT_BITS) == []

    @cached_property
    def soft_space(self) -> tuple[Balls, Balls]:
        """The soft directions, sharpened until the Hessian hardly takes them out of their span,
        and its matrix on them."""
        if self._sharper is None:
            rough = like(self.objective.projectors, np.array(self.approx_soft))
            soft, first_bits = np.array([h + adjoint(h) for h in rough]) / 2, _BITS_PAST_THE_LEAK
        else:
            soft, first_bits = self._sharper, ctx.prec
        before = 0.0
        while True:
            bits = min(ctx.prec, first_bits - int(before))
            with precision(bits):
                images = np.array([self.applied(h) for h in soft])
            matrix = mid(inner_products(soft, images))
            inside = approx_solve(mid(inner_products(soft, soft)), matrix)
            leaks = mid(images - combinations(inside, soft))
            now = max(log2_norm(leaks), _NOISE_BITS - bits)
            needed = log2_least_eigenvalue(matrix) - FLOAT_SOLVE_BITS
            if now <= max(needed, _NOISE_BITS - ctx.prec) or now > before - 4:
                return soft, matrix
            soft, before = mid(soft - np.array([self.across.solved(x) for x in leaks])), now

    def _solve(self, target: Balls, tolerance: float) -> Balls:
        if not self.approx_soft:
            return np.asarray(self.across.solved(target))
        soft, matrix = self.soft_space
        along = mid(inner_products(soft, target[None]))
        gram = mid(inner_products(soft, soft))
        rest = self.across.solved(mid(target - combinations(approx_solve(gram, along), soft)[0]))
        return np.asarray(mid(rest + combinations(approx_solve(matrix, along), soft)[0]))

    def log2_least(self) -> float:
        if not self.approx_soft:
            return self.across.log2_least()
        return log2_least_eigenvalue(self.soft_space[1])

    def log2_residual(self, log2_target: float, log2_solution: float) -> float:
        return log2_target - FLOAT_SOLVE_BITS
