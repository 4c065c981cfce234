"""Rational matrices from their images modulo primes, at a cost that follows their true length.

Nothing here is trusted. Whoever needs the result to be right checks it in exact arithmetic.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from math import inf
from typing import Any, TypeAlias

import numpy as np
from flint import fmpz, fmpz_mat, nmod_mat

from schubert_verify.kernel import limits
from schubert_verify.kernel.arrays import Integers
from schubert_verify.kernel.integers import exact, from_flint
from schubert_verify.kernel.stops import afford

Residues: TypeAlias = Any  # FLINT's `nmod_mat`

# It is 3 modulo 4, so the Gaussian integers modulo it are a field. Hence in the real form of a
# complex matrix the pivots come in pairs, as they do over Q.
PRIME = 1_152_921_504_606_833_659
_MARGIN = 32  # bits to spare, which make it unlikely that a fraction fits by chance
_SUMS = 3  # fractions that share a denominator show it from 2/3 of the primes that one needs
_LATTICE_BITS = range(2**10, 2**16)  # moduli for which that saves more than it costs
_GROWTH = 1.2  # of the number of primes, from one attempt to the next
PATIENCE = limits.WORK // 16  # the work to spend on a result whose length nobody knows
_LEADING = 1024  # bits on which a run of Euclid's steps is worked out, as in Lehmer's method


def modular(matrix: fmpz_mat, prime: int = PRIME) -> Residues:
    return nmod_mat(matrix, prime)


def pivots_of(echelon: Any, rank: int) -> list[int]:
    """The column in which each of the first rows of an echelon form starts."""
    columns = count()
    return [next(a for a in columns if echelon[row, a]) for row in range(rank)]


def rows_of(matrix: Residues, rows: Sequence[int]) -> Residues:
    """FLINT has no slices, and a product is faster than a copy through Python."""
    return selector(rows, matrix.nrows(), matrix.modulus()) * matrix


def selector(rows: Sequence[int], total: int, prime: int) -> Residues:
    """Some rows of the identity matrix."""
    matrix = nmod_mat(len(rows), total, prime)
    for place, row in enumerate(rows):
        matrix[place, row] = 1
    return matrix


def lifted(
    images: Callable[[int], list[Residues]],
    work: float,
    what: str,
    expected_bits: float = inf,
    patience: float = PATIENCE,
) -> list[Integers] | None:
    """A whole multiple of each of some rational matrices. None if one of the primes was unlucky.

    `images(prime)` gives them modulo a prime, for about `work` products of words. If entries
    of the expected length would cost too much, only `patience` is spent in hope of shorter ones.
    """
    primes: list[int] = []
    seen: list[list[Residues]] = []
    found: list[Integers] = []
    for prime in _primes():
        primes.append(prime)
        seen.append(images(prime))
        shapes = [(a.nrows(), a.ncols()) for a in seen[-1]]
        if len(primes) == 1:
            first_shapes, entries, due = shapes, sum(a * b for a, b in shapes), 1.0
            if _total_work(2 * expected_bits / prime.bit_length(), work, entries) < limits.WORK / 2:
                patience = limits.WORK
        if shapes != first_shapes:
            return None
        if len(primes) >= due:
            remainders = _Remainders(primes)
            while (whole := remainders.lift([each[len(found)] for each in seen])) is not None:
                found.append(whole)
                if len(found) == len(shapes):
                    return found
            due = len(primes) * _GROWTH
            share = _total_work(due, work, entries) / patience
            afford(share * limits.WORK, limits.WORK, f"the work for {what}")
            limits.afford_memory(what, entries, int(128 * due))
    raise AssertionError("the primes do not run out")


def _total_work(primes: float, work: float, entries: int) -> float:
    """The images, their way through Python, and the remainder theorem."""
    return primes * (work + entries * (400 + 2 * primes) + 500 * primes)


def _primes() -> Iterator[int]:
    return (p for p in range(PRIME, 2, -2) if fmpz(p).is_prime())


class _Remainders:
    """The Chinese remainder theorem for some primes."""

    def __init__(self, primes: list[int]) -> None:
        self.modulus = modulus = np.prod([fmpz(p) for p in primes])
        self.units = np.array([modulus // p * pow(int(modulus // p % p), -1, p) for p in primes])

    def lift(self, images: list[Residues]) -> Integers | None:
        """A few random sums of the entries show cheaply whether the primes suffice."""
        modulus, shape = self.modulus, (images[0].nrows(), images[0].ncols())
        chance = random.Random(0)
        left, right = (
            fmpz_mat([[chance.randrange(1, 64) for _ in range(k)] for _ in range(_SUMS)])
            for k in shape
        )
        right = right.transpose()
        sums = (modular(left, a.modulus()) * a * modular(right, a.modulus()) for a in images)
        totals = self.units.dot([[int(x[j, j]) for j in range(_SUMS)] for x in sums]) % modulus
        scale = _denominator(totals[0], modulus) or _common_denominator(totals, modulus)
        if scale is None:
            return None
        residues = fmpz_mat([list(map(int, a.entries())) for a in images])
        values = from_flint(exact(self.units[None] * scale % modulus) * residues)[0]
        half, short = modulus // 2, modulus >> _MARGIN
        while True:
            values = (values + half) % modulus - half
            if (long := next((x for x in values if abs(x) > short), None)) is None:
                return np.asarray(values.reshape(shape))
            factor = _denominator(long, modulus)  # one that cancelled in the sum
            if factor is None or (scale := scale * factor) > short:
                return None
            values *= factor


def _common_denominator(residues: Integers, modulus: fmpz) -> int | None:
    """That of short fractions with these residues: with their numerators, it is a short vector.

    Some vector is always the shortest, so one of the primes is kept back to test it.
    """
    if modulus.bit_length() not in _LATTICE_BITS:
        return None
    lattice = np.diag(np.array([1] + [modulus // PRIME] * len(residues), object))
    lattice[0, 1:] = residues
    bottom, *tops = from_flint(exact(lattice).lll())[0]
    return None if ((residues * bottom - tops) % PRIME).any() else abs(int(bottom)) or None


def _denominator(residue: fmpz, modulus: fmpz) -> int | None:
    """That of a short fraction with this residue: a long quotient follows it in Euclid's method."""
    (a, before), (b, now) = (modulus, fmpz(0)), (residue % modulus, fmpz(1))
    while a.bit_length() - b.bit_length() <= _MARGIN:
        if not b:
            return None
        p, q, r, s = _euclid_steps(a, b)
        pairs = (p * a + q * b, p * before + q * now), (r * a + s * b, r * before + s * now)
        (b, now), (a, before) = sorted((x, y) if x >= 0 else (-x, -y) for x, y in pairs)
    return abs(int(now))


def _euclid_steps(a: fmpz, b: fmpz) -> tuple[int, int, int, int]:
    """The matrix of as many steps as the leading bits decide, and of one at least."""
    shift = max(a.bit_length() - _LEADING, 0)
    x, y, (p, q, r, s) = int(a >> shift), int(b >> shift), (1, 0, 0, 1)
    while True:
        quotient, rest = divmod(x, y)
        x, y, p, q, r, s = y, rest, r, s, p - quotient * r, q - quotient * s
        is_unsure = shift and y.bit_length() < _LEADING // 2 + _MARGIN
        if is_unsure or not y or x.bit_length() - y.bit_length() > _MARGIN:
            return p, q, r, s
