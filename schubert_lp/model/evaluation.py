"""Evaluate a formula on a caller's input: in float64 where that is accurate, else in balls."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb

from schubert_lp.core.distance import cholesky
from schubert_lp.core.matrix import ExactMatrix, self_adjoint
from schubert_lp.core.sample import Sample
from schubert_lp.errors import InvalidInput, Undecided, digit_count
from schubert_lp.inputs.arrays import sample_from
from schubert_lp.inputs.candidates import in_order_of
from schubert_lp.model import floats
from schubert_lp.model.formulas import Operands
from schubert_lp.model.sharpening import bits_for, most_bits, sharpened
from schubert_verify.kernel.arrays import Balls, Floats, Numbers
from schubert_verify.kernel.balls import enclose
from schubert_verify.kernel.integers import height

FLOAT_DIGITS = 17

Formula = Callable[[Operands], Numbers]


@dataclass(frozen=True, eq=False)
class _Given:
    """A caller's arguments, over one field."""

    sample: Sample
    sigma: ExactMatrix
    v: ExactMatrix | None

    @property
    def entries(self) -> int:
        vectors = sum(block.n * block.r for block in self.sample.blocks)
        return (vectors + self.sample.m) * self.sample.m * self.sample.parts


def evaluate(
    formula: Formula,
    data: Any,
    sigma: Any,
    weights: Any = None,
    *v: Any,
    field: str | None,
    digits: int | None,
) -> Any:
    """The formula's value, as `schubert_lp.model` describes it. Only the Hessian has a v."""
    given = _read(sample_from(data, weights, field, irrational=digits is None), sigma, v, field)
    if digits is not None:
        return _in_mpmath(formula, given, digit_count(digits))
    with suppress(ArithmeticError), np.errstate(all="raise", under="ignore"):
        return _unwrapped(_in_floats(formula, given))
    values = _in_balls(formula, given, FLOAT_DIGITS)
    rounded = values.astype(complex if given.sample.parts == 2 and values.ndim > 1 else float)
    if not np.isfinite(rounded).all():
        raise Undecided("the result is beyond the range of float64; pass `digits` to get it")
    return _unwrapped(rounded)


def _unwrapped(values: Floats) -> Any:
    return values if values.ndim else values.item()


def _read(sample: Sample, sigma: Any, v: tuple[Any, ...], field: str | None) -> _Given:
    sigma = self_adjoint(ExactMatrix.of(in_order_of(sigma, sample), "sigma", sample.m), "sigma")
    tangent = ExactMatrix.of(in_order_of(v[0], sample), "v", sample.m) if v else None
    if field is None and max(sigma.parts, tangent.parts if tangent else 1) == 2:
        sample = sample_from(sample, field="complex")
    tangent = tangent.in_field(sample.parts, "v") if tangent else None
    return _Given(sample, sigma.in_field(sample.parts, "sigma"), tangent)


def _in_floats(formula: Formula, given: _Given) -> Floats:
    sample, (root, amplification) = given.sample, floats.cholesky(given.sigma)
    vectors = [np.ascontiguousarray(b.entries.directions.T, root.dtype) for b in sample.blocks]
    mean_rank = sum(block.r * sample.shares[block.rows].sum() for block in sample.blocks)
    inverse, v = floats.lower_inverse(root), given.v.floats() if given.v else None
    at = Operands(sample, vectors, sample.shares, mean_rank, root, inverse, sample.parts, v)
    for before, after in zip(vectors, at.whitened, strict=True):
        floats.require_independent(before)
        floats.require_independent(after, amplification)
    result: Floats = formula(at)
    if result.ndim > 1:
        floats.require_clear_of_noise(result, root, inverse, v)
    return result


def _in_balls(formula: Formula, given: _Given, digits: int) -> Balls:
    sample, subspaces = given.sample, given.sample.subspaces

    def compute() -> Balls | None:
        if (factors := cholesky(given.sigma, "sigma")) is None:
            return None
        vectors = [enclose(block.vectors).T for block in subspaces.blocks]
        v, mean_rank = given.v.balls() if given.v else None, arb(subspaces.mean_rank)
        at = Operands(sample, vectors, subspaces.weights, mean_rank, *factors, sample.parts, v)
        return np.asarray(formula(at))

    unit = 1
    if given.v and given.v.numerators.any():  # what counts as zero shrinks with v
        unit = arb(2) ** min(height(given.v.numerators) - given.v.denominator.bit_length() - 1, 0)
    return sharpened(compute, digits, given.entries, unit)


def _in_mpmath(formula: Formula, given: _Given, digits: int) -> Any:
    from schubert_lp.core.multiprecision import matrix, number

    if 2 * bits_for(digits) > most_bits(given.entries):
        raise InvalidInput(
            f"{digits:,} digits for {given.sample} are over the limit on memory;"
            " ask for fewer digits, or for fewer subspaces at a time"
        )
    values = _in_balls(formula, given, digits)
    if values.ndim % 2:
        return tuple(map(number if values.ndim == 1 else matrix, values))
    return matrix(values) if values.ndim else number(values.item())
