"""The two arithmetics of the search, and approximate linear algebra in either.

On balls, these functions use only the midpoints. A magnitude passes between the two arithmetics as
its base-2 logarithm, which cannot overflow; such names start with `log2`.
"""

from contextlib import AbstractContextManager, ContextDecorator, nullcontext
from dataclasses import dataclass
from math import inf, log2
from typing import Any

import numpy as np
from flint import arb

from schubert_lp.core.whole import joined_parts
from schubert_lp.errors import Undecided
from schubert_verify.kernel.arithmetic import (
    FLOAT_BITS,
    adjoint,
    approx,
    is_balls,
    like,
    log2_norm,
    mid,
    product,
)
from schubert_verify.kernel.arrays import Balls, Floats, Integers, Numbers
from schubert_verify.kernel.balls import enclose, nearest_integers, precision, to_flint
from schubert_verify.kernel.integers import from_flint, height
from schubert_verify.kernel.stops import OverLimit, Rejected

_FLOAT_RANGE_BITS = 450  # of an integer whose square float64 still holds


@dataclass(frozen=True)
class Arithmetic:
    """Machine floats up to 53 bits, and FLINT's balls beyond."""

    bits: int

    @property
    def is_floats(self) -> bool:
        return self.bits <= FLOAT_BITS

    def in_use(self) -> AbstractContextManager[None]:
        """Floats need no precision, and so do not wait for the threads that hold FLINT's."""
        return nullcontext() if self.is_floats else precision(self.bits)

    def finer(self) -> "Arithmetic":
        return Arithmetic(max(128, 2 * self.bits))


FLOAT32, FLOAT64 = Arithmetic(24), Arithmetic(FLOAT_BITS)


class within_limits(ContextDecorator):
    """The library computes with the checker's kernel, and reports its stops as `Undecided`."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, (OverLimit, Rejected)):
            raise Undecided(str(error)) from None


def as_balls(a: Floats) -> Balls:
    parts = np.ascontiguousarray(a)[..., None].view(float)
    return enclose(parts.astype(object))


def approx_multiple(integers: Integers) -> Floats:
    """Integers (..., parts), times a power of two that keeps them in range, in float64."""
    shift = max(0, height(integers) - _FLOAT_RANGE_BITS)
    parts = (integers >> shift if shift else integers).astype(float, order="C")
    parts = np.ldexp(parts, -np.frexp(np.abs(parts).max())[1])
    return joined_parts(parts)


def identity_like(matrix: Numbers) -> Numbers:
    return like(matrix, np.eye(len(matrix)))


def log2_of_bound(bound: float) -> float:
    """Of a lower bound on a magnitude: −inf if the bound is not positive, and so says nothing."""
    return log2(bound) if bound > 0 else -inf


def power_of_two(exponent: float, model: Numbers) -> Any:
    """A float or a ball, to suit the model."""
    if not is_balls(model):
        return 2.0**exponent
    return arb(2.0 ** (exponent % 1)) * arb((1, int(exponent // 1)))


def approx_direction(a: Numbers) -> Floats:
    """The array in float64, scaled to norm 1."""
    return approx(a * power_of_two(-log2_norm(a), a))


def approx_solve(a: Numbers, b: Numbers) -> Numbers:
    """The solution of ax = b, for a matrix b. Raises ZeroDivisionError if a looks singular."""
    if is_balls(a):
        return mid(from_flint(to_flint(a).solve(to_flint(b), algorithm="approx")))
    try:
        return np.linalg.solve(a, b)
    except np.linalg.LinAlgError:
        raise ZeroDivisionError from None


def approx_inverse(a: Numbers) -> Numbers:
    return approx_solve(a, identity_like(a))


def whole_multiple(a: Balls, bits: int) -> Integers:
    """A whole multiple (..., parts) of the balls, rounded to so many bits of their norm."""
    return nearest_integers(a, bits - int(log2_norm(a)))


def approx_whitener(gram: Balls) -> Balls:
    """A lower triangular T with T·gram·T* = I, by elimination on a positive definite matrix."""
    k = len(gram)
    both = np.hstack([gram, identity_like(gram)])
    for j, row in enumerate(both):
        pivot, live = row[j].real, slice(j + 1, k + j + 1)
        if j + 1 < k:
            below = both[j + 1 :, live] - both[j + 1 :, j, None] / pivot * row[live]
            both[j + 1 :, live] = mid(below)
        row /= abs(pivot).sqrt()
    return np.asarray(mid(both[:, k:]))


def approx_triangular(a: Numbers) -> Numbers:
    """An upper triangular R with R*R = a*a."""
    if not is_balls(a):
        return np.linalg.qr(a, "r")
    square = mid(product(adjoint(a), a))
    return np.where(np.tri(len(a), k=-1), square * 0, mid(product(approx_whitener(square), square)))


def approx_echelon(rows: Balls) -> Balls:
    """The basis of the balls' span that holds an identity matrix, and small entries beside it."""
    rows = rows.copy()
    for j in range(len(rows)):
        row, column = divmod(int(mid(abs(rows[j:])).argmax()), rows.shape[1])
        rows[[j, j + row]] = rows[[j + row, j]]
        pivot = mid(rows[j] / rows[j, column])
        rows = mid(rows - rows[:, column, None] * pivot)
        rows[j] = pivot
    return rows
