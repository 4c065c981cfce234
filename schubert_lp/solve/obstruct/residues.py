"""Linear algebra modulo a prime, on FLINT's matrices."""

from collections.abc import Callable
from itertools import accumulate, chain, count, pairwise

from flint import nmod_mat

from schubert_lp.progress import announce
from schubert_verify.kernel.arrays import Integers
from schubert_verify.kernel.modular import (
    PATIENCE,
    PRIME,
    Residues,
    lifted,
    pivots_of,
    rows_of,
    selector,
)


def lifted_with_progress(
    images: Callable[[int], list[Residues]],
    work: float,
    what: str,
    expected_bits: float,
    patience: float = PATIENCE,
) -> list[Integers] | None:
    """`modular.lifted`, which announces each prime of those that it is expected to need."""
    done, expected = count(), 1 + int(2 * expected_bits / PRIME.bit_length())

    def announced(prime: int) -> list[Residues]:
        announce(f"finding {what}", min(next(done), expected), expected)
        return images(prime)

    return lifted(announced, work, what, expected_bits, patience)


def ranges(lengths: list[int]) -> list[range]:
    """Where each of some runs of rows stands, if they follow each other."""
    return [range(*ends) for ends in pairwise(accumulate(lengths, initial=0))]


def stacked(pieces: list[Residues]) -> Residues:
    """The rows of all the pieces."""
    places = ranges([piece.nrows() for piece in pieces])
    total, width, prime = places[-1].stop, pieces[0].ncols(), pieces[0].modulus()
    if total * width * len(pieces) > 2**21 or len(pieces) > 8:  # then a copy beats the products
        return nmod_mat(total, width, [*chain.from_iterable(a.entries() for a in pieces)], prime)
    found = nmod_mat(total, width, prime)
    for place, piece in zip(places, pieces, strict=True):
        found += selector(place, total, prime).transpose() * piece
    return found


def solutions(matrix: Residues) -> Residues:
    """Rows that span the solutions of matrix·x = 0. They hold ±I in the free columns."""
    columns, nullity = matrix.nullspace()
    return rows_of(columns.transpose(), range(nullity))


def row_space(matrix: Residues) -> Residues:
    """The reduced echelon form, without its zero rows."""
    echelon, rank = matrix.rref()
    return rows_of(echelon, range(rank))


def first_independent(matrix: Residues) -> list[int]:
    """The first rows that span them all."""
    return pivots_of(*matrix.transpose().rref())
