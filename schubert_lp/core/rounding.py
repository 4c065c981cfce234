"""How far each entry may be from the number that was meant, judged column by column.

Whole numbers and fractions are exact. A float may be off by its last bit. Decimals that are fine
beside the spread of their column were cut from longer numbers, so they may be off by half their
last place. Coarser decimals are measurements, and count as written. A float32 that was widened or
printed keeps its last bit, where its column shows beyond chance that it was one.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import inf, log2, log10

import numpy as np

from schubert_lp.core.nested import Given
from schubert_lp.core.quick import column_sums, greatest, least
from schubert_lp.core.scalars import DIGITS_PER_BIT
from schubert_lp.core.whole import Parsed, real_parts
from schubert_verify.kernel.arrays import Floats, Indices

FINE_PLACE = 1 / 200  # of a column's standard deviation; a finer last place is a rounding
PROBE = 32  # vectors that are looked at first, which settles most columns
_MOST_LONG = 1 / 4  # of a column of decimals may be too large for their floats to show that
_CUT_FIGURES = 6  # a whole number with so many, as in 1.23457e+30, was cut; 1e30 was not
_FLOAT32_BITS, _FLOAT64_BITS = 24, 53
_EVIDENCE, _MOST_EVIDENCE = 32, 4  # bits of it: what a column needs, and what one entry can give
_FLOAT64_FIGURES = 15  # text with more may be a float64 that was printed in full
_LEAST_EXPONENT = {11: -13, 24: -125, 53: -1021}  # by a type's bits: below it, the last bit stays
_LOG2_TEN = log2(10)


@dataclass(frozen=True, eq=False)
class FloatRounding:
    """That of machine numbers (..., k), whose types have `bits` in the mantissa, by column.

    Unless `by_decimals` is set, they have only their last bit.
    """

    values: Given
    bits: int | Indices
    by_decimals: bool

    @cached_property
    def _by_column(self) -> tuple[Given, Floats | None]:
        """Which columns are whole, and the rounding of decimals if any column has that."""
        k = self.values.shape[-1]
        if self.values.dtype.kind in "iu":
            return np.ones(k, bool), None
        probe = self.values[:: len(self.values) // PROBE + 1]
        if not greatest(suspects := _may_be_short(_columns(probe), self.bits)):
            return suspects, None
        values, bits = _columns(self.values), np.broadcast_to(self.bits, k)
        whole = ((values == np.rint(values)) & (abs(values) <= 2.0**bits)).all(axis=0)
        suspects &= ~whole
        if not (self.by_decimals and suspects.any()):
            return whole, None
        parts = values.reshape(1 + (self.values.dtype.kind == "c"), -1, k)[..., suspects]
        places = _shown_places(parts, bits[suspects])
        found = _of_decimals(places, _log10(parts), np.sign(parts))
        if (wide := bits[suspects] > _FLOAT32_BITS).any():
            found = np.maximum(found, np.where(wide, _of_float32(parts, places), -inf))
        if (found == -inf).all():
            return whole, None
        decimal = np.full((len(found), k), -inf)
        decimal[:, suspects] = found
        return whole, decimal

    @cached_property
    def log2(self) -> Floats:
        """One row for each vector."""
        whole, decimal = self._by_column
        rows = self.values.reshape(-1, len(whole))
        if whole.all():
            return np.broadcast_to(-inf, rows.shape)
        sizes = np.maximum(abs(rows.real), abs(rows.imag)) if rows.dtype.kind == "c" else rows
        last_bit = np.maximum(np.frexp(sizes)[1], self._least_exponent) - (self.bits + 0.0)
        if whole.any() or not sizes.all():
            last_bit[whole | (sizes == 0)] = -inf
        return last_bit if decimal is None else np.maximum(last_bit, decimal)

    @property
    def _least_exponent(self) -> int | Indices:
        if isinstance(self.bits, int):
            return _LEAST_EXPONENT[self.bits]
        return np.array([_LEAST_EXPONENT[bits] for bits in self.bits.tolist()])

    @cached_property
    def relative(self) -> float | None:
        whole, decimal = self._by_column
        if decimal is not None:
            return None
        if least(whole):
            return 0.0
        smallest = least((sizes := abs(self.values)).ravel("K"))
        if isinstance(self.bits, int) and smallest >= 2.0 ** _LEAST_EXPONENT[self.bits]:
            return 2.0 ** (1 - self.bits)
        return _relative(self.log2, _log10(sizes.reshape(self.log2.shape).astype(float)))


@dataclass(frozen=True, eq=False)
class ParsedRounding:
    """That of numbers of any types."""

    parsed: Parsed
    by_decimals: bool

    @property
    def log2(self) -> Floats:
        return self._judged[0]

    @property
    def relative(self) -> float | None:
        return self._judged[1]

    @cached_property
    def _judged(self) -> tuple[Floats, float | None]:
        bits, places = self.parsed.float_bits, np.moveaxis(self.parsed.places, -1, 0).astype(float)
        if not bits.any() and np.isnan(places).all():
            return np.broadcast_to(-inf, bits.shape), 0.0
        sizes, signs = self._sizes_and_signs()
        whole = self._whole_columns(sizes, places)
        decimal = _of_decimals(places, sizes, signs)
        if (floats := self.parsed.scaled.floats) is not None:
            bits = np.where(self._printed_floats(floats, sizes, places), _FLOAT64_BITS, bits)
            machine = (bits > 0) & (bits <= _FLOAT64_BITS)
            parts = np.moveaxis(real_parts(floats), -1, 0)
            inexact = (bits > _FLOAT32_BITS) | ~np.isnan(places[0])
            decimal = np.maximum(decimal, np.where(inexact, _of_float32(parts, places), -inf))
            if machine.any():
                shown = _shown_places(parts * machine, np.where(machine, bits, _FLOAT64_BITS))
                shown[:, ~machine] = np.nan
                decimal = np.maximum(decimal, _of_decimals(shown, sizes, signs))
        largest = sizes.max(axis=0)
        last_bit = np.where(bits > 0, np.floor(largest * _LOG2_TEN + 1e-9) + 1 - bits, -inf)
        last_bit[:, whole] = decimal[:, whole] = -inf
        if self.by_decimals and (decimal > last_bit).any():
            return np.maximum(last_bit, decimal), None
        return last_bit, _relative(last_bit, largest)

    def _sizes_and_signs(self) -> tuple[Floats, Floats]:
        """log10 of the size of each part, and its sign, with shape (parts, n, k)."""
        if (floats := self.parsed.scaled.floats) is not None:
            parts = np.moveaxis(real_parts(floats), -1, 0)
            return _log10(parts), np.sign(parts)
        scaled = self.parsed.scaled
        size = np.vectorize(lambda value: log10(abs(value)) if value else -inf, otypes=[float])
        whole = np.moveaxis(scaled.whole, -1, 0)
        scale = size(scaled.multipliers) - size(scaled.denominators)
        return size(whole) + scale[:, None], np.sign(whole).astype(float)

    def _whole_columns(self, sizes: Floats, places: Floats) -> Given:
        """Whole numbers, but for those that are whole only because they are large."""
        scaled, bits = self.parsed.scaled, self.parsed.float_bits
        too_large = (bits > 0) & (sizes.max(axis=0) * _LOG2_TEN > bits)
        whole = ~too_large.any(axis=0) & ~(_finest(places, sizes) > 0)
        for rows in (slice(PROBE), slice(None)):
            tops = scaled.whole[rows, whole] * scaled.multipliers[rows, None, None]
            remainders = tops % scaled.denominators[rows, None, None]
            whole[whole] = ~remainders.astype(bool).any(axis=(0, 2))
        return np.asarray(whole)

    def _printed_floats(self, floats: Floats, sizes: Floats, places: Floats) -> Given:
        """Which entries are text that spells a float64 in full, as `numpy.savetxt` writes it."""
        scaled, values = self.parsed.scaled, real_parts(floats)
        figures = np.nan_to_num(_leading(sizes) - places + 1, nan=0, neginf=0)

        def is_printed(part: int, i: int, j: int) -> bool:
            top = scaled.whole[i, j, part] * scaled.multipliers[i]
            error = Fraction(top, scaled.denominators[i]) - Fraction(values[i, j, part])
            return bool(abs(error) <= Fraction(10) ** int(places[part, i, j]))

        columns = np.zeros(figures.shape[-1], bool)
        for j in range(len(columns)):
            long = np.argwhere(figures[..., j] > _FLOAT64_FIGURES)[:PROBE].tolist()
            columns[j] = bool(long) and all(is_printed(part, i, j) for part, i in long)
        return np.asarray(columns & ~np.isnan(places[0]))


def _columns(values: Given) -> Floats:
    """Machine numbers as a real float64 matrix, with the imaginary parts below the real ones."""
    rows = values.reshape(-1, values.shape[-1])
    rows = np.concatenate([rows.real, rows.imag]) if rows.dtype.kind == "c" else rows
    return np.ascontiguousarray(rows, float)


def _log10(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log10(abs(values)))


def _leading(sizes: Floats) -> Floats:
    """The power of ten of the first figure. The margin keeps 1e-3 from falling just short."""
    return np.asarray(np.floor(sizes + 1e-11))


def _relative(log2_rounding: Floats, sizes: Floats) -> float:
    inexact = log2_rounding > -inf
    return float(2 ** (log2_rounding[inexact] - sizes[inexact] * _LOG2_TEN).max(initial=-inf))


@np.errstate(all="ignore")
def _as_decimals(values: Floats, bits: int | Indices) -> tuple[Floats, Floats, Given]:
    """Each float to as many figures as its type always holds: those figures, the power of ten of
    the last, and whether the float is too long to be that decimal. A zero is not."""
    sizes = abs(values)
    place = np.floor(np.log10(sizes)) - (bits * DIGITS_PER_BIT // 1 - 1)
    shifted = sizes * 10.0**-place
    figures = np.rint(shifted)
    # Half of the float's last bit, and one of float64's for the arithmetic above.
    is_short = abs(shifted - figures) <= shifted * (2.0**-bits + 2.0**-52)
    return figures, place, (sizes > 0) > is_short


def _may_be_short(values: Floats, bits: int | Indices) -> Given:
    """Whether each column may hold decimals, whole numbers, or floats that were widened."""
    is_long = _as_decimals(values, bits)[2] & (values != np.rint(values))
    is_long &= (bits <= _FLOAT32_BITS) | ~_fits(values, _FLOAT32_BITS)
    return column_sums(is_long - _MOST_LONG * (values != 0)) <= 0


def _fits(values: Floats, bits: int) -> Given:
    """Whether each float64 needs no more than so many bits of its mantissa."""
    return np.asarray(values.view(np.int64) & ((1 << (_FLOAT64_BITS - bits)) - 1) == 0)


@np.errstate(all="ignore")
def _of_float32(parts: Floats, places: Floats) -> Floats:
    """log2 of float32's last bit (n, k) in each column whose entries are all float32's, to within
    their last place if they have one. The arguments have shape (parts, n, k)."""
    nearest = parts.astype(np.float32)
    last_bit = np.spacing(abs(nearest)).astype(float)
    leeway = np.nan_to_num(10**places / 2) + abs(parts) * 2.0 ** (1 - _FLOAT64_BITS)
    evidence = np.clip(np.log2(last_bit / leeway / 2), 0, _MOST_EVIDENCE)
    evidence[_fits(parts, _FLOAT32_BITS - _MOST_EVIDENCE)] = 0  # 0.5 is a float32 for no reason
    agree = (abs(parts - nearest) <= leeway).all(axis=(0, 1))
    if not (found := agree & (evidence.sum(axis=(0, 1)) >= _EVIDENCE)).any():
        return np.array(-inf)
    found &= np.median(last_bit, axis=(0, 1)) < FINE_PLACE * parts.std(axis=1).max(axis=0)
    return np.where(found & parts.any(axis=0), np.log2(last_bit.max(axis=0)), -inf)


def _shown_places(parts: Floats, bits: Indices) -> Floats:
    """The last place of the decimal that each float stands for; NaN in a column of other floats."""
    figures, first_tried, is_long = _as_decimals(parts, bits)
    is_short = (parts != 0) & ~is_long
    remaining, places = np.where(is_short, figures, 1), first_tried.copy()
    for zeros in (8, 4, 2, 1):
        quotient = remaining / 10**zeros  # with 15 figures, it is whole only if it is exactly so
        divisible = quotient == np.rint(quotient)
        remaining = np.where(divisible, quotient, remaining)
        places += zeros * divisible
    finest = np.where(is_short, places, inf).min(axis=(0, 1))
    # A long float is excused if it is too large to show the finest place of the others.
    plain = ~(is_long & (first_tried <= finest)).any(axis=(0, 1))
    plain &= is_long.sum(axis=(0, 1)) <= _MOST_LONG * (parts != 0).sum(axis=(0, 1))
    return np.where(plain & (finest < inf), np.where(is_short, places, finest), np.nan)


def _finest(places: Floats, sizes: Floats) -> Floats:
    """The finest place that each column shows, or NaN. A zero shows none."""
    return np.asarray(np.fmin.reduce(np.where(sizes > -inf, places, np.nan), axis=(0, 1)))


def _of_decimals(places: Floats, sizes: Floats, signs: Floats) -> Floats:
    """log2 of the rounding (n, k) of decimals. The arguments have shape (parts, n, k)."""
    finest, leading = _finest(places, sizes), _leading(sizes)
    figures = np.fmax.reduce(leading - places + 1, axis=(0, 1))
    largest = np.nan_to_num(sizes.max(axis=(0, 1)), neginf=0)
    variance = (signs * 10 ** (sizes - largest)).var(axis=1).sum(axis=0)
    coarsest = largest + _log10(np.sqrt(variance) * FINE_PLACE)
    is_cut = (finest < coarsest) & ((finest < 0) | ((finest > 0) & (figures >= _CUT_FIGURES)))
    # Cut to so many figures, a large entry ends at a coarser place than a small one.
    own = np.where(figures > 0, leading.max(axis=0) - np.maximum(figures, 1) + 1, np.nan)
    place = np.where(own < coarsest, np.maximum(own, finest), finest)
    return np.where(is_cut & ~np.isnan(places).all(axis=0), place * _LOG2_TEN - 1, -inf)
