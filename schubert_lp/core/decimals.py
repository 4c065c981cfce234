"""Many decimals at once, exactly, several times faster than one by one.

With every digit turned to 0, a million numbers have only a few shapes, such as `-0.0000e+00`.
Each shape is parsed once, and numpy reads all the runs of digits in one call.
"""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from schubert_verify.kernel import limits
from schubert_verify.kernel.arrays import Indices, Integers

_TERM = re.compile(rb"([+-]?)(?=\.?0)(0*)(?:\.(0*))?(?:[eE]([+-]?)(0{1,9}))?")
_SPLIT = re.compile(rb"(?<=[0.])(?=[+-])")
_SHAPES = bytes.maketrans(b"123456789", b"0" * 9)
_DIGITS = bytes(byte if chr(byte) in "0123456789" else 32 for byte in range(256))
_WORD = 19  # digits that always fit an unsigned 64-bit integer
_LONGEST = 500  # characters; the interpreter may refuse to convert many more


@lru_cache(maxsize=4096)
def _layout(shape: bytes) -> tuple[int, ...] | None:
    """How many runs of digits there are, then five numbers each for the real and imaginary part.

    They are: which run is its mantissa, its sign (0 if the part is absent), its decimals, the
    sign of its exponent (0 if there is none), and whether its mantissa is longer than a word.
    """
    bare = shape.strip(b" \t")
    if bare.startswith(b"(") and bare.endswith((b"i)", b"j)")):
        bare = bare[1:-1]
    terms = [bare, None]
    if bare.endswith((b"i", b"j")):
        terms = [None, *_SPLIT.split(bare[:-1], maxsplit=1)][-2:]
    runs, layout = 0, []
    for term in terms:
        if term is None:
            layout += [0] * 5
        elif match := _TERM.fullmatch(term):
            sign, whole, decimals, exponent_sign, exponent = match.groups(b"")
            scale = int(exponent_sign + b"1") if exponent else 0
            layout += [runs, int(sign + b"1"), len(decimals), scale, len(whole + decimals) > _WORD]
            runs += 1 + bool(exponent)
        else:
            return None
    return runs, *layout


def parse_decimals(cells: list[str]) -> tuple[Integers, Indices] | None:
    """Mantissas and exponents of ten, both of shape (len(cells), parts).

    The result is None unless every cell is a short real or complex decimal within the limits.

    >>> [part.tolist() for part in parse_decimals(["-1.25", "3e7"])]
    [[[-125], [3]], [[-2], [7]]]
    """
    text = "\n".join(cells).encode("ascii", "replace")
    if plain := _parse_plain(text, len(cells)):
        return plain
    shapes = text.translate(_SHAPES).split(b"\n")
    numbering: dict[bytes, int] = defaultdict(count().__next__)
    which = np.fromiter(map(numbering.__getitem__, shapes), np.intp, len(shapes))
    layouts = [_layout(shape) if len(shape) <= _LONGEST else None for shape in numbering]
    if len(shapes) != len(cells) or None in layouts:
        return None
    table = np.array(layouts).T
    runs = np.fromstring(text.translate(_DIGITS, b".") + b" 0", np.uint64, sep=" ")
    counts = table[0][which]
    starts = counts.cumsum() - counts
    mantissas, exponents = [], []
    for part in (table[1:6], table[6:])[: 1 + table[7].any()]:
        offset, sign, decimals, exponent_sign, long = part.take(which, axis=1)
        at = starts + offset
        exponent = runs[at + 1].astype(np.int64) * exponent_sign
        if abs(exponent).max() > limits.EXPONENT:
            return None
        mantissas.append(_signed(runs[at], sign, np.flatnonzero(long), cells, offset))
        exponents.append(exponent - decimals)
    return np.stack(mantissas, axis=-1), np.stack(exponents, axis=-1)


def _parse_plain(text: bytes, cells: int) -> tuple[Integers, Indices] | None:
    """The same for lines that are all like `-1.25` and fit int64. These need no shapes."""
    if b"e" in text or text.translate(None, b"0123456789.-\n"):
        return None
    signs = np.frombuffer(b"\n" + text + b"\n", np.uint8)
    breaks, points = np.flatnonzero(signs == ord("\n")), np.flatnonzero(signs == ord("."))
    is_negative = signs[breaks[:-1] + 1] == ord("-")
    if len(is_negative) != cells or is_negative.sum() != np.count_nonzero(signs == ord("-")):
        return None
    pointed = np.searchsorted(breaks, points) - 1  # the cell that each point is in
    points_in = np.bincount(pointed, minlength=cells)
    digits = np.diff(breaks) - 1 - is_negative - points_in
    if points_in.max() > 1 or digits.min() < 1 or digits.max() >= _WORD:
        return None
    exponents = np.zeros(cells, np.intp)
    exponents[pointed] = points + 1 - breaks[pointed + 1]
    mantissas: Integers = np.fromstring(text.translate(None, b"."), np.int64, sep="\n")
    return mantissas[:, None], exponents[:, None]


def _signed(
    words: NDArray[np.uint64], sign: Indices, long: Indices, cells: list[str], offset: Indices
) -> Integers:
    """The mantissas with their signs: as int64 if all fit, else as Python's integers.

    The `long` ones are read again from their cells. Many fit after all, as 0.00123… does.
    """
    pairs = zip(long.tolist(), offset[long].tolist(), strict=True)
    exact = [int(cells[i].encode().translate(_DIGITS, b".").split()[run]) for i, run in pairs]
    words[long] = 0
    fits = max(int(words.max()), *exact, 0) < 2**63
    values: Integers = words.astype(np.int64 if fits else object)
    values[long] = exact
    return values * sign
