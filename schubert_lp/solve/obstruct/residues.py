"""Linear algebra modulo a prime, on FLINT's matrices."""

from itertools import accumulate, chain, pairwise

from flint import nmod_mat

from schubert_verify.kernel.modular import Residues, pivots_of, rows_of, selector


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
    columns, count = matrix.nullspace()
    return rows_of(columns.transpose(), range(count))


def row_space(matrix: Residues) -> Residues:
    """The reduced echelon form, without its zero rows."""
    echelon, rank = matrix.rref()
    return rows_of(echelon, range(rank))


def first_independent(matrix: Residues) -> list[int]:
    """The first rows that span them all."""
    return pivots_of(*matrix.transpose().rref())
