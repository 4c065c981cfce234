"""Exact linear algebra on arrays of integers, with the choices made modulo a prime.

An unlucky prime can only spoil a search: the checker has the last word.
"""

from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpz

from schubert_lp.core.whole import common_factor
from schubert_verify.kernel import limits, modular
from schubert_verify.kernel.arrays import Integers
from schubert_verify.kernel.integers import as_python_integers, exact, from_flint, height
from schubert_verify.kernel.ranks import reduced

_QUICK_SOLVE = 10**8  # products of words: a solve that cannot cost more needs no second thought
_FEW_ROWS = 16
_FEW_SOLUTIONS = 4  # for which Dixon's method, which inverts only once, beats many primes


def python_integers(a: Integers) -> Integers:
    return np.asarray(as_python_integers(a))


def whole(matrix: Any) -> Integers:
    """A FLINT matrix as an array of Python integers."""
    return python_integers(from_flint(matrix))


def times(a: Integers, b: Integers) -> Integers:
    return whole(exact(a) * exact(b))


def residues(a: Integers, prime: int = modular.PRIME) -> modular.Residues:
    return modular.modular(exact(a % prime), prime)  # long integers are slow to pass to FLINT


def pivots(a: Integers) -> list[int]:
    """The first columns that are independent and span the rest."""
    return modular.pivots_of(*residues(a).rref())


def independent_rows(rows: Integers) -> Integers:
    """The first rows that span them all."""
    width = rows.shape[1]
    if len(rows) > 2 * width and len(found := pivots(rows[: width + 8].T)) == width:
        return np.asarray(rows[found])
    return np.asarray(rows[pivots(rows.T)])


def primitive(rows: Integers) -> Integers:
    """Each row divided by its greatest common divisor."""
    factors = [common_factor(row) or 1 for row in rows]
    return np.vstack(
        [
            row[None] if factor == 1 else whole(exact(row[None]) / factor)
            for row, factor in zip(rows, factors, strict=True)
        ]
    )


def kernel(a: Integers, only: slice = slice(None)) -> Integers:
    """Rows that span the solutions of ax = 0, one for each column that is not a pivot.

    For the real form of a complex matrix, each solution x is followed by ix. `only` picks
    some of the rows, and saves the work for the others.

    >>> kernel(np.array([[2, 4, 1]], dtype=object)).tolist()
    [[-2, 1, 0], [-1, 0, 2]]
    """
    columns = pivots(a)
    free = sorted(set(range(a.shape[1])) - set(columns))[only]
    rows = np.zeros((len(free), a.shape[1]), dtype=object)
    rows[range(len(free)), free] = 1
    if not columns or not a[:, free].any():
        return rows
    if len(a) > len(columns):
        a = a[pivots(a[:, columns].T)]
    left, right = a[:, columns], a[:, free]
    if (left != 0).sum() == len(left):  # already reduced, but for the order of its rows
        order = (left != 0).argmax(axis=0)
        solved = np.frompyfunc(fmpq, 2, 1)(-right[order].T, left[order, range(len(left))]).tolist()
    elif _dixon_pays(len(left), len(free), height(a)):
        solved = fmpq_mat(exact(left)).solve(fmpq_mat(exact(-right)), algorithm="dixon")
        solved = solved.transpose().tolist()
    else:
        echelon = _echelon_form(left, right)
        rows = rows * int(echelon[0, 0])
        rows[:, columns] = python_integers(-echelon[:, len(left) :].T)
        return primitive(rows if echelon[0, 0] > 0 else -rows)
    for row, solution in zip(rows, solved, strict=True):
        scale = reduce(fmpz.lcm, {x.q for x in solution})
        row *= int(scale)
        row[columns] = [int(x.p * (scale // x.q)) for x in solution]
    return rows


def _echelon_form(left: Integers, right: Integers) -> Integers:
    """Of an invertible matrix with more columns beside it. Where those are many, and the rows few,
    one product with the inverse takes less than to eliminate in all of them."""
    what, order = "an exact basis of the subspace", len(left)
    if order > _FEW_ROWS or right.shape[1] < 2 * order:
        return reduced(exact(np.hstack([left, right])), what)[0]
    beside_identity = exact(np.hstack([left, np.eye(order, dtype=object)]))
    scaled, inverse = np.hsplit(reduced(beside_identity, what)[0], 2)
    limits.afford_product(what, (order, *right.shape), height(inverse), height(right))
    return np.hstack([scaled, from_flint(exact(inverse) * exact(right))])


def echelon_rows(rows: Integers) -> Integers:
    """A basis of the rows' span in which each row ends in a column of its own."""
    return kernel(kernel(rows))


def _dixon_pays(order: int, count: int, bits: int) -> bool:
    """It stops as soon as it has the solutions, but cannot be stopped, so price the longest."""
    words = 1 + bits // 64
    work = 2 * order**2 * count * words**2 * (order + words)
    return work < (limits.WORK if count <= _FEW_SOLUTIONS and words < 8 else _QUICK_SOLVE)


def complex_form(rows: Integers, parts: int) -> Integers:
    """Undo `realify`, on rows in which each x is followed by ix."""
    return rows[::parts].reshape(-1, rows.shape[1] // parts, parts)
