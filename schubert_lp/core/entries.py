"""The user's numbers: exactly, in float64, and with how finely they were given."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from schubert_lp.core.nested import Given, boxed, stored
from schubert_lp.core.quick import least
from schubert_lp.core.rounding import FloatRounding, ParsedRounding
from schubert_lp.core.scalars import is_irrational
from schubert_lp.core.whole import (
    Place,
    Scaled,
    bad_entry,
    joined_parts,
    parse,
    real_parts,
    require_bits,
    require_entries,
    scaled_machine_numbers,
    with_parts,
)
from schubert_lp.errors import InvalidInput
from schubert_verify.kernel.arrays import Floats, Indices, Integers
from schubert_verify.kernel.integers import height

__all__ = ["FLOAT_BITS", "Entries", "nearest_float64", "read_only", "with_parts"]

FLOAT_BITS = {"e": 11, "f": 24, "d": 53, "F": 24, "D": 53}  # in a mantissa, by numpy's type code
_NOISE_BITS = 20  # in a random change, so that no two are likely to cancel
_COARSE = 2.0**-40  # a relative change that float64 holds well enough
_FEW_ENTRIES = 200  # up to it, an exact change costs nothing worth saving
_INFINITE = 2**1024 - 2**970  # from here on, the nearest float64 is infinity
_COMPLEX_TYPES = {complex, np.complex128}
_FLOAT64_TYPES = {int, float, np.float64, *_COMPLEX_TYPES}


@dataclass(frozen=True, eq=False, repr=False)
class Entries:
    """Numbers of shape (..., k), where the last axis is one vector. Make them with `of`.

    Machine numbers stay as they are until something asks for integers. The rounding is always
    that of the numbers as they were given, even in a selection or after a subtraction.
    """

    _numbers: Given | Scaled
    _rounding: FloatRounding | ParsedRounding
    _origins: Indices | None = None  # which row of `_rounding` each vector had, if it has moved
    _shifted: bool = False

    @classmethod
    def of(
        cls,
        array: Given,
        place: Place,
        *,
        irrational: bool = False,
        by_decimals: bool = True,
        column_bits: Indices | None = None,
    ) -> "Entries":
        """The entries of an array, which is not copied. `place(vector, column)` names a bad one.

        With `irrational`, a constant such as √3 is rounded to float64. Without `by_decimals`, the
        only rounding is the last bit of a float. `column_bits` gives each column's mantissa, if
        floats of several types were widened to share the array. A single vector, such as a list
        of weights, is one column for its rounding.
        """
        all_text = array.dtype.kind == "U"
        if array.dtype == object:
            require_entries(array.size if 0 in array.strides else 0)  # a broadcast may be huge
            types = set(map(type, array.flat))
            if irrational and types - _FLOAT64_TYPES - {str}:
                array = np.frompyfunc(_rounded_if_irrational, 1, 1)(array)
                types = set(map(type, array.flat))
            array, all_text = _unboxed(array, types), all(issubclass(t, str) for t in types)
        elif array.dtype.kind == "b":
            array = array.astype(np.uint8)
        if array.dtype.kind in "iu" or array.dtype.char in FLOAT_BITS:
            _require_finite(array, place)
            bits = FLOAT_BITS.get(array.dtype.char, 0) if column_bits is None else column_bits
            columns = array[:, None] if array.ndim == 1 else array
            return cls(array, FloatRounding(columns, bits, by_decimals))
        if array.dtype.kind in "mM":
            raise bad_entry(place, 0, 0, f"{array.flat[0]} is a time, not a number")
        parsed = parse(boxed(array).reshape(-1, array.shape[-1]), place, all_text)
        rounding = ParsedRounding(parsed.as_column() if array.ndim == 1 else parsed, by_decimals)
        return cls(parsed.scaled.reshaped(array.shape[:-1]), rounding)

    @classmethod
    def of_fractions(cls, numerators: Integers, denominator: int) -> "Entries":
        """The exact vector with these numerators (k, parts)."""
        scaled = Scaled(numerators, np.array(1, object), np.array(denominator, object))
        return cls(scaled, FloatRounding(np.zeros((len(numerators), 1), int), 0, False))

    @property
    def shape(self) -> tuple[int, ...]:
        numbers = self._numbers
        return numbers.figures.shape[:-1] if isinstance(numbers, Scaled) else numbers.shape

    @property
    def is_complex(self) -> bool:
        """Whether an entry is not real, or the machine type is complex."""
        numbers = self._numbers
        if isinstance(numbers, Scaled):
            return bool(numbers.figures.shape[-1] == 2)
        return numbers.dtype.kind == "c"

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: Any) -> "Entries":
        """A selection along the first axis, by a slice, a mask, or indices of any shape."""
        numbers, origins = self._numbers, self._origins
        if origins is None:
            vectors = self.shape[:-1] or self.shape
            origins = np.arange(np.prod(vectors)).reshape(vectors)
        return replace(self, _numbers=numbers[rows], _origins=origins[rows])

    def real(self) -> "Entries":
        """The real parts."""
        numbers = self._numbers
        if isinstance(numbers, Scaled):
            return replace(self, _numbers=numbers.rearranged(lambda a: a[..., :1]))
        return replace(self, _numbers=numbers.real)

    def imaginary(self) -> "Entries":
        """The imaginary parts of complex entries."""
        numbers = self._numbers
        if isinstance(numbers, Scaled):
            return replace(self, _numbers=numbers.rearranged(lambda a: a[..., 1:]))
        return replace(self, _numbers=numbers.imag)

    def minus(self, point: "Entries") -> "Entries":
        """Each vector less a point (k,), exactly."""
        tops, centre = with_parts(self.numerators, point.numerators.shape[-1]), point.numerators
        bottoms, scale = self.denominators, point.denominators.item()
        require_bits(tops.size * (height(centre) + scale.bit_length() - 128))
        whole = tops * scale - with_parts(centre, tops.shape[-1]) * bottoms[..., None, None]
        difference = Scaled(whole, np.ones_like(bottoms), bottoms * scale)
        return replace(self, _numbers=difference.in_lowest_terms(), _shifted=True)

    @cached_property
    def _scaled(self) -> Scaled:
        numbers = self._numbers
        return numbers if isinstance(numbers, Scaled) else scaled_machine_numbers(numbers)

    @property
    def whole(self) -> Integers:
        """(..., k, parts): each vector times a positive number that makes it whole and short."""
        return read_only(self._scaled.whole)

    @property
    def numerators(self) -> Integers:
        """(..., k, parts): over `denominators`, the exact values at their true scale."""
        return read_only(self._scaled.numerators)

    @property
    def denominators(self) -> Integers:
        """(...): one for each vector, positive."""
        return read_only(self._scaled.denominators)

    @cached_property
    def floats(self) -> Floats | None:
        """The nearest float64 or complex128, or None if an entry is out of their range."""
        numbers = self._numbers
        if isinstance(numbers, Scaled):
            return None if numbers.floats is None else read_only(numbers.floats)
        return read_only(numbers.astype(complex if self.is_complex else float, copy=False))

    def approx_floats(self) -> Floats | None:
        """`floats` to within a few last bits, where speed matters more."""
        return self._numbers.approx_floats() if isinstance(self._numbers, Scaled) else self.floats

    @cached_property
    def directions(self) -> Floats:
        """In float64, each vector times a power of two that puts its largest part in [1/2, 1)."""
        if self.floats is not None:
            parts = real_parts(self.floats)
        else:
            vectors = zip(
                self.numerators.reshape(self.denominators.size, -1),
                self.denominators.flat,
                strict=True,
            )
            parts = np.reshape([_near_one(*vector) for vector in vectors], self.whole.shape)
        exponents = np.frexp(abs(parts).max(axis=(-2, -1), keepdims=True))[1]
        scaled = np.ldexp(parts, -exponents, order="C")
        return read_only(joined_parts(scaled))

    @property
    def floats_are_exact(self) -> bool:
        """Whether `floats` is known to hold the very numbers."""
        numbers = self._numbers
        if isinstance(numbers, Scaled):
            return False
        return numbers.dtype.kind in "fc" or bool(abs(numbers.astype(float)).max() < 2**53)

    @property
    def log2_sizes(self) -> Floats:
        """(..., k): about log2 of each entry's absolute value; -inf for 0."""
        if self.floats is not None:
            with np.errstate(divide="ignore"):
                return np.asarray(np.log2(abs(self.floats)))
        lengths = np.vectorize(int.bit_length, [float])
        tops = lengths(self.numerators).max(axis=-1)
        return np.where(tops > 0, tops - lengths(self.denominators)[..., None], -np.inf)

    def redrawn(self, log2_widths: Floats, rng: np.random.Generator, may_round: bool) -> "Entries":
        """Each entry moved at random by up to its width. The result's rounding means nothing.

        With `may_round`, coarse changes to a large array are made in float64.
        """
        noise = rng.uniform(-1, 1, (*self.shape, 1 + self.is_complex))
        if may_round and self.floats is not None and noise.size > _FEW_ENTRIES:
            moves = joined_parts(noise) * np.exp2(log2_widths)
            if (abs(moves) > _COARSE * abs(self.floats)).any():
                return replace(self, _numbers=self.floats + moves)
        is_exact = np.isinf(log2_widths)
        exponents = np.where(is_exact, 0, np.floor(log2_widths) - _NOISE_BITS).astype(np.int64)
        steps = np.rint(noise * np.exp2(log2_widths - exponents)[..., None]).astype(np.int64)
        finest = np.minimum(exponents.min(axis=-1), 0)  # of each vector
        moves = steps.astype(object) << (exponents - finest[..., None])[..., None].astype(object)
        bottoms, shifts = self.denominators, np.asarray(-finest).astype(object)
        whole = (self.numerators << shifts[..., None, None]) + moves * bottoms[..., None, None]
        ones, bottoms = np.ones_like(bottoms), np.asarray(bottoms << shifts, dtype=object)
        return replace(self, _numbers=Scaled(whole, ones, bottoms))

    def zero_vectors(self) -> Given:
        """(...): whether each vector has no entry but 0."""
        numbers = self._numbers
        if isinstance(numbers, Scaled):
            zero = np.asarray(numbers.figures[..., 0, 0] == 0)
            zero[zero] = ~numbers.figures[zero].astype(bool).any(axis=(-2, -1))
            return zero
        if numbers.size and least(numbers[..., 0] != 0):
            return np.zeros(numbers.shape[:-1], bool)
        return np.asarray(~numbers.any(axis=-1))

    @cached_property
    def log2_rounding(self) -> Floats:
        """(..., k): log2 of how far each entry may be from what was meant; -inf where exact."""
        rows = self._rounding.log2
        return (rows if self._origins is None else rows[self._origins]).reshape(self.shape)

    @property
    def relative_rounding(self) -> float | None:
        """A bound on rounding/|entry|, if that is small: 0 if all are exact. None if a column has
        the rounding of decimals, or if inexact entries were centred."""
        relative = self._rounding.relative
        return None if self._shifted and relative else relative


def nearest_float64(array: Given, place: Place) -> Floats:
    """Each entry (n, k) rounded, as another program would take it."""
    entries = Entries.of(array, place)
    if entries.floats is not None:
        return entries.floats
    tops, bottoms = entries.numerators, entries.denominators[:, None, None]
    for i, j, _ in np.argwhere(abs(tops) >= bottoms * _INFINITE)[:1]:
        raise InvalidInput(f"{place(i, j)}: the number is too large for float64")
    return joined_parts((tops / bottoms).astype(float, order="C"))


def read_only(array: Given) -> Given:
    """A view, so that the owner of the array can still write to it."""
    view = array.view()
    view.flags.writeable = False
    return view


def _near_one(numerators: Integers, denominator: int) -> list[float]:
    """A vector times a power of two that brings it into the range of float64."""
    shift = height(numerators) - denominator.bit_length()
    bottom = denominator << max(shift, 0)
    return [(top << max(-shift, 0)) / bottom for top in numerators.tolist()]


def _rounded_if_irrational(value: Any) -> Any:
    if not is_irrational(value):
        return value
    number = complex(value)
    return number if number.imag else number.real


def _unboxed(array: Given, types: set[type]) -> Given:
    """Python's own numbers as machine numbers, unless that would round one."""
    with suppress(OverflowError):
        if types <= {int, bool, np.bool_, np.int64}:
            return array.astype(np.int64)
        if types <= _FLOAT64_TYPES:
            floats = array.astype(complex if types & _COMPLEX_TYPES else float)
            large = array[abs(floats.real) >= 2**53] if int in types else ()
            return array if int in map(type, large) else floats
        if types in ({np.float16}, {np.float32}, {np.complex64}):
            return array.astype(next(iter(types)))
    return array


def _require_finite(array: Given, place: Place) -> None:
    if array.dtype.kind in "iu" or not array.size:
        return
    if not least((finite := np.isfinite(stored(array))).ravel("K")):
        *vector, column = at = tuple(np.argwhere(~finite)[0].tolist())
        number = int(np.ravel_multi_index(vector, array.shape[:-1])) if vector else 0
        raise bad_entry(place, number, column, f"{array[at]} is not a finite number")
