"""Large arrays of balls, held as short digits in float64: spec/samples.md, "Limbs".

Sums of products of such digits are whole numbers below 2⁵³, so BLAS computes them exactly. That
makes a pass over a sample several times faster than FLINT's, which has an object for each entry.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
from flint import acb, arb, ctx

from schubert_verify.kernel.arrays import Ball, Balls, Floats, Integers
from schubert_verify.kernel.balls import approx_log2, enclose, nearest_integers, squared_norm
from schubert_verify.kernel.digits import BASE, WIDTH, double_digits, sums_of_products

MOST_BITS = 900  # in an integer that becomes limbs: it passes through float64
_MOST_PRODUCTS = 2**13  # of two digits in one sum, which keeps it within 2⁵² over C


@dataclass(frozen=True, eq=False)
class Limbs:
    """Balls with one `radius`, around Σ_k digits[k]·2^(WIDTH·(top − k)).

    It has as much of an array's interface as the whitened pass needs. A product keeps about
    FLINT's precision, relative to the largest entries of its factors.
    """

    digits: Floats
    top: int
    radius: Ball

    __array_ufunc__ = None  # so that numpy never takes this for one object in an array

    @classmethod
    def of_floats(cls, floats: Floats, places: int) -> "Limbs":
        """Exact limbs near some finite floats, with so many digits after the point.

        They equal the floats if those need no more digits, and `MOST_BITS` hold all the digits.
        """
        length = int(np.frexp(np.abs(_parts(floats)).max())[1])
        top = max(length // WIDTH, -places)
        raw = np.empty((top + places + 1, *floats.shape), floats.dtype)
        rest = _parts(floats) * BASE**-top
        for digit in _parts(raw):
            np.rint(rest, out=digit)
            rest -= digit
            rest *= BASE
        return _carried(raw, top, arb(0))

    @classmethod
    def of_integers(cls, integers: Integers, equalize_along: int | None = None) -> "Limbs":
        """Integers (..., parts) of at most `MOST_BITS`, exactly.

        With `equalize_along`, each vector along that axis is first multiplied by the power of two
        that makes it about as long as the longest.
        """
        floats = integers.astype(float, order="C")
        kind, shifts = complex if integers.shape[-1] == 2 else float, np.zeros(1, int)
        if equalize_along is not None:
            lengths = np.frexp(np.abs(floats).max(axis=(equalize_along, -1), keepdims=True))[1]
            shifts = lengths.max() - lengths
        if (integers == floats).all():  # Python compares an integer with a float exactly
            return cls.of_floats(np.ldexp(floats, shifts).view(kind)[..., 0], 0)
        words = double_digits(integers << shifts.astype(object) if shifts.any() else integers)
        raw = np.zeros((2 * len(words), *floats.shape))
        raw[1::2] = words
        return _carried(raw.view(kind)[..., 0], len(raw) - 1, arb(0))

    @classmethod
    def of_balls(cls, balls: Balls) -> "Limbs":
        """Finite balls, to FLINT's precision relative to the largest."""
        length = max(approx_log2(squared_norm(balls)) / 2, -4 * ctx.prec)  # they may all be 0
        places = ceil((min(ctx.prec, MOST_BITS - 2 * WIDTH) - length) / WIDTH)
        whole = cls.of_integers(nearest_integers(balls, WIDTH * places))
        radius = balls.sum().rad() + _unit(-places)  # the radius of a sum bounds that of each term
        return cls(whole.digits, whole.top - places, radius)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.digits.shape[1:]

    @property
    def dtype(self) -> Any:
        return self.digits.dtype

    @cached_property
    def bound(self) -> Ball:
        """No midpoint is larger. The later digits add up to less than one unit of the first."""
        return (float(np.abs(self.digits[0]).max()) + 1) * _unit(self.top)

    @property
    def real(self) -> "Limbs":
        return self._with(self.digits.real)

    @property
    def imag(self) -> "Limbs":
        return self._with(self.digits.imag)

    @property
    def T(self) -> "Limbs":
        return self._with(self.digits.swapaxes(-1, -2))

    def conj(self) -> "Limbs":
        return self._with(self.digits.conj())

    def reshape(self, *shape: int) -> "Limbs":
        return self._with(self.digits.reshape(len(self.digits), *shape))

    def __getitem__(self, index: tuple[Any, ...]) -> "Limbs":
        return self._with(self.digits[:, *index])

    def _with(self, digits: Floats) -> "Limbs":
        return Limbs(digits, self.top, self.radius)

    def mid(self) -> "Limbs":
        return Limbs(self.digits, self.top, arb(0))

    def widened(self, error: Ball) -> "Limbs":
        return Limbs(self.digits, self.top, self.radius + error)

    def shifted(self, places: int) -> "Limbs":
        """Times 2^(WIDTH·places)."""
        return Limbs(self.digits, self.top + places, self.radius * _unit(places))

    def halved(self) -> "Limbs":
        return _carried(self.digits * (BASE / 2), self.top - 1, self.radius / 2)

    def __add__(self, other: "Limbs") -> "Limbs":
        top, (first, second) = _aligned([self, other])
        return _carried(first + second, top, self.radius + other.radius)

    def __sub__(self, other: "Limbs") -> "Limbs":
        top, (first, second) = _aligned([self, other])
        return _carried(first - second, top, self.radius + other.radius)

    def __matmul__(self, other: "Limbs") -> "Limbs":
        return self.times(other, ctx.prec)

    def times(self, other: "Limbs", bits: int) -> "Limbs":
        """The product of two matrices, with so many bits of it computed before it is rounded."""
        return _product(self[..., None], other[..., None], bits)[..., 0]

    def each_times(self, other: "Limbs", bits: int | None = None) -> "Limbs":
        """The same for n pairs of matrices, in arrays (p, q, n) and (q, s, n)."""
        return _product(self, other, ctx.prec if bits is None else bits)

    def gram(self) -> "Limbs":
        """Each matrix in an array (p, q, n) times its adjoint, for about half the work."""
        return _product(self, self.adjoints(), ctx.prec, is_gram=True)

    def adjoints(self) -> "Limbs":
        """Of each matrix in an array (p, q, n)."""
        return self._with(self.digits.conj().swapaxes(1, 2))

    def approx(self) -> Floats:
        """The midpoints, each right to its last bit but one."""
        total = self.digits[-1]
        for digit in self.digits[-2::-1]:
            total = digit + total * (1 / BASE)
        return np.asarray(total * BASE**self.top)

    def balls(self) -> Balls:
        words = _parts(self.digits).astype(np.int64)
        integers = words[0].astype(object)
        for start in range(1, len(words), 3):  # three digits fit a machine word
            group = words[start : start + 3]
            packed = sum(word << WIDTH * k for k, word in enumerate(group[::-1]))
            integers = (integers << WIDTH * len(group)) + np.asarray(packed).astype(object)
        blur = arb(0, self.radius)
        blur = acb(blur, blur) if self.dtype.kind == "c" else blur
        return np.asarray(enclose(integers) * _unit(self.top + 1 - len(words)) + blur)


def joined(pieces: Sequence[Limbs], axis: int) -> Limbs:
    top, digits = _aligned(pieces)
    radius = sum(piece.radius for piece in pieces)
    return Limbs(np.concatenate(digits, axis=axis + 1), top, radius)


def _unit(place: int) -> Ball:
    return arb((1, WIDTH * place))


def _parts(a: Floats) -> Floats:
    """A view with a last axis for the real and imaginary parts."""
    return a[..., None].view(float)


def _aligned(pieces: Sequence[Limbs]) -> tuple[int, list[Floats]]:
    """The digits of each piece, padded with zeros so that their places agree."""
    top = max(piece.top for piece in pieces)
    count = top - min(piece.top - len(piece.digits) for piece in pieces)
    padded = [np.zeros((count, *piece.shape), piece.dtype) for piece in pieces]
    for digits, piece in zip(padded, pieces, strict=True):
        digits[top - piece.top :][: len(piece.digits)] = piece.digits
    return top, padded


def _carried(raw: Floats, top: int, radius: Ball) -> Limbs:
    """Whole numbers of at most 2⁵², which it may overwrite, as digits with no leading zero."""
    raw = np.ascontiguousarray(raw)
    places, carry, leading = _parts(raw), np.zeros((*raw.shape[1:], 1)), []
    for digit in places[::-1]:
        digit += carry
        carry = np.rint(digit * (1 / BASE))
        digit -= carry * BASE
    while carry.any():
        digit, carry = carry, np.rint(carry * (1 / BASE))
        leading.append((digit - carry * BASE).view(raw.dtype)[..., 0])
    if leading:
        return Limbs(np.concatenate([leading[::-1], raw]), top + len(leading), radius)
    zeros = next((k for k, digit in enumerate(places) if digit.any()), len(raw) - 1)
    return Limbs(raw[zeros:], top - zeros, radius)


def _product(a: Limbs, b: Limbs, bits: int, is_gram: bool = False) -> Limbs:
    """Of each matrix in (p, q, n) with its own in (q, s, n): with `is_gram`, its adjoint."""
    terms, shorter = b.shape[0], min(len(a.digits), len(b.digits))
    if terms * shorter > _MOST_PRODUCTS:
        halves = slice(terms // 2), slice(terms // 2, None)
        first, second = (_product(a[:, half], b[half, :], bits, is_gram) for half in halves)
        return first + second
    size, top = a.bound * b.bound, a.top + b.top
    all_places = len(a.digits) + len(b.digits) - 1
    # The first place that is left out has a unit of about 2^−bits·size over a digit's square.
    places = min(max(top + 2 + ceil((bits - approx_log2(size)) / WIDTH), 1), all_places)
    error = a.bound * b.radius + b.bound * a.radius + a.radius * b.radius
    if places < all_places:
        error += shorter * _unit(top - places + 2)
    summed = sums_of_products(a.digits[:places], b.digits[:places])
    raw = np.empty((places, a.shape[0], *b.shape[1:]), np.result_type(a.dtype, b.dtype))
    for k in range(places):
        start, stop = max(k + 1 - len(b.digits), 0), min(k + 1, len(a.digits))
        if is_gram and stop - start > 1:  # the terms of i and of k − i are adjoint
            half = summed(k, start, (k + 1) // 2)
            np.add(half, half.conj().swapaxes(0, 1), out=raw[k])
            if k % 2 == 0:
                raw[k] += summed(k, k // 2, k // 2 + 1)
        else:
            raw[k] = summed(k, start, stop)
    return _shortened(_carried(raw, top, terms * error), min(bits, ctx.prec))


def _shortened(a: Limbs, bits: int) -> Limbs:
    """Without the digits that lie so many bits below the largest entry."""
    count = max(a.top + 1 + ceil((bits - approx_log2(a.bound)) / WIDTH), 1)
    if count >= len(a.digits):
        return a
    return Limbs(a.digits[:count], a.top, a.radius + _unit(a.top + 1 - count))
