"""Newton's equation (23) as a matrix, or by the Hessian's action alone.

A system is the Hessian plus `shift`, made invertible by adding the projectors on I and on the
`flat` directions, along which one estimate moves to another.
"""

from collections.abc import Sequence
from functools import cached_property
from math import inf, log2
from typing import Any

import numpy as np

from schubert_lp.core.arithmetic import (
    approx_direction,
    approx_inverse,
    approx_solve,
    as_balls,
    identity_like,
    log2_of_bound,
    power_of_two,
)
from schubert_lp.core.objective import Objective
from schubert_verify.kernel import hessian
from schubert_verify.kernel.arithmetic import (
    FLOAT_BITS,
    conjugate,
    is_balls,
    like,
    log2_norm,
    mid,
    square_root,
)
from schubert_verify.kernel.arrays import Floats, Numbers

_MOST_ITERATIONS = 1000


def from_coordinates(x: Numbers, m: int, parts: int) -> Numbers:
    """Undo `hessian.coordinates`, along the first axis."""
    rows, columns, place = hessian.layout(m, parts == 2)
    if parts == 2:
        half = as_balls(np.array([0.5 + 0.5j])) if is_balls(x) else np.array([0.5 + 0.5j])
        return mid(x[place] * half + x[place.T] * half.conj())
    return mid(np.where(rows == columns, x.T, x.T / square_root(2, x)).T[place])


class System:
    """What the ways share."""

    def __init__(self, objective: Objective, flat: Sequence[Floats], shift: Any) -> None:
        self.objective, self.shift, self.m = objective, shift, objective.m
        self.flat = like(objective.projectors, np.asarray(flat)) if len(flat) else np.empty(0)
        self.largest = 2 * float(objective.balance[1])  # no eigenvalue of the Hessian is larger

    def solved(self, target: Numbers, tolerance: float = 1e-15) -> Numbers:
        """The solution for a self-adjoint target, in the target's arithmetic."""
        if is_balls(target) == is_balls(self.objective.projectors):
            return self._solve(target, tolerance)
        if (log2_length := log2_norm(target)) == -inf:
            return target
        solution = self._solve(approx_direction(target), tolerance)
        return like(target, solution) * power_of_two(log2_length, target)

    def _solve(self, target: Numbers, tolerance: float) -> Numbers:
        raise NotImplementedError

    def log2_least(self) -> float:
        """About log₂ of the least eigenvalue."""
        raise NotImplementedError

    def log2_residual(self, log2_target: float, log2_solution: float) -> float:
        """About how much of a target is left by the solution."""
        if is_balls(self.objective.projectors):
            return -inf
        return log2_solution + log2(self.largest) + 2 - FLOAT_BITS

    def applied(self, v: Numbers) -> Numbers:
        image = self.objective.hessian(v) + v * self.shift
        image.flat[:: self.m + 1] += v.trace().real * (self.largest / self.m)
        if len(self.flat):
            along = hessian.coordinates(self.flat) @ hessian.coordinates(v)
            image += np.tensordot(along * self.largest, self.flat, 1)
        return mid(image)


class BasisSystem(System):
    """For subspaces that form a basis, or whose complements do. At an estimate their Hessian is a
    multiple of the identity, across the many directions in which it is 0."""

    def _solve(self, target: Numbers, tolerance: float) -> Numbers:
        share = self.objective.balance[1]
        return mid(target / (2 * min(share, 1 - share)))


class DenseSystem(System):
    """As a matrix, in floats or balls."""

    @cached_property
    def matrix(self) -> Numbers:
        objective = self.objective
        matrix = hessian.matrix(objective.blocks, self.flat)
        if shrinking := objective.shrinking:
            units = from_coordinates(identity_like(matrix), self.m, objective.parts).transpose(
                2, 0, 1
            )
            halves = shrinking.half_action(units)
            matrix += hessian.coordinates(halves + conjugate(halves).swapaxes(1, 2))
            matrix /= objective.dilution
            diagonal = hessian.layout(self.m, objective.parts == 2)[2].diagonal()
            matrix[diagonal[:, None], diagonal] += (1 - 1 / objective.dilution) / self.m  # along I
        matrix.flat[:: len(matrix) + 1] += self.shift
        return mid(matrix)

    def _solve(self, target: Numbers, tolerance: float) -> Numbers:
        x = approx_solve(self.matrix, hessian.coordinates(target)[:, None])[:, 0]
        return from_coordinates(x, self.m, self.objective.parts)

    def log2_least(self) -> float:
        return log2_least_eigenvalue(self.matrix)


def log2_least_eigenvalue(matrix: Numbers) -> float:
    if not is_balls(matrix):
        return log2_of_bound(np.linalg.eigvalsh(matrix)[0])
    try:
        return -log2_norm(approx_inverse(matrix))
    except ZeroDivisionError:
        return -inf


class IterativeSystem(System):
    """In floats, by the Hessian's action alone."""

    @cached_property
    def _operator(self) -> Any:
        from scipy.sparse.linalg import LinearOperator

        def apply(x: Floats) -> Floats:
            v = from_coordinates(x.ravel(), self.m, self.objective.parts)
            return np.asarray(hessian.coordinates(self.applied(v)))

        order = hessian.unknowns(self.m, self.objective.parts)
        return LinearOperator((order, order), apply, dtype=float)

    def _solve(self, target: Floats, tolerance: float) -> Floats:
        from scipy.sparse.linalg import cg

        with np.errstate(divide="ignore", invalid="ignore"):
            x, _ = cg(
                self._operator,
                hessian.coordinates(target),
                rtol=tolerance,
                maxiter=_MOST_ITERATIONS,
            )
        return np.asarray(from_coordinates(x, self.m, self.objective.parts))

    def flattest(self) -> tuple[float, Floats]:
        """The least eigenvalue, and its direction. The value is 0 if Lanczos's method fails."""
        from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

        operator, top = self._operator, 2 * self.largest
        # ARPACK's tolerance is relative, so a small eigenvalue is sought as a large one.
        reflected = LinearOperator(operator.shape, lambda x: top * x - operator @ x, dtype=float)
        x = np.random.default_rng(0).standard_normal(operator.shape[0])
        least, tolerance = self.largest, 1.0
        while tolerance * top > least / 8 and tolerance > 1e-14:
            tolerance = max(min(tolerance, least / top) / 64, 1e-14)
            try:
                values, vectors = eigsh(reflected, 1, which="LA", v0=x, tol=tolerance, maxiter=100)
            except ArpackError:
                least = 0.0
                break
            least, x = max(top - float(values[0]), 0.0), vectors[:, 0]
        return least, from_coordinates(x, self.m, self.objective.parts)

    def log2_least(self) -> float:
        return log2_of_bound(self.flattest()[0])
