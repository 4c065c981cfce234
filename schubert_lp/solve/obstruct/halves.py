"""Four subspaces, each of half the dimension: the one size at which the summands are irrational.

In suitable coordinates (a, b), they are a = 0, b = 0, b = a and b = aT, for a matrix T. The maps
that keep them act alike on a and b, as the polynomials in T. The powers of T have ever longer
entries, but the partial sums of Horner's rule for its characteristic polynomial do not.
"""

import numpy as np

from schubert_lp.solve.obstruct.bases import Bases
from schubert_lp.solve.obstruct.linear import complex_form, primitive, python_integers, residues
from schubert_lp.solve.obstruct.residues import lifted_with_progress, ranges, stacked
from schubert_verify.kernel import limits
from schubert_verify.kernel.arrays import Integers
from schubert_verify.kernel.integers import exact_identity, realify
from schubert_verify.kernel.modular import Residues, rows_of

_MINORS = 4  # about so many of the sample's determinants multiply in one entry


def maps_of_four_halves(bases: Bases) -> tuple[Integers, Integers] | None:
    """The coordinates and the maps of an `Algebra`. None for other samples, and special ones."""
    half, parts = bases.width // 2, bases.parts
    if bases.lengths != [half] * 4 or bases.width % 2 or half == parts:
        return None
    r = half // parts
    # The real matrices of multiplication by 1 and, over C, by i.
    scalars = realify(exact_identity(r, parts)[:, None]).reshape(r, parts, r, parts)
    units = realify(scalars.swapaxes(0, 1))

    def images(prime: int) -> list[Residues]:
        return _modulo(bases.modulo(prime), [residues(unit, prime) for unit in units])

    work, bits = 40 * bases.width**3 + 10**6, int(_MINORS * bases.width * bases.bits)
    # What the checker would refuse is not begun. Over R, about two maps in three are needed.
    needed = r if parts == 2 else 2 * r // 3
    limits.afford_product("checking the maps", (r, 2 * half, 2 * half * needed), bits, bits)
    try:
        found = lifted_with_progress(images, work, "the maps that keep the sample", bits)
    except ZeroDivisionError:
        return None
    if found is None:
        return None
    sums = primitive(python_integers(found[0]).reshape(r, -1)).reshape(r, 1, r * r, parts)
    on_a_half = realify(sums).reshape(half, r, r, parts)[1:]  # each H, then iH; but not I
    maps = np.zeros((len(on_a_half), 2 * r, 2 * r, parts), dtype=object)
    maps[:, :r, :r] = maps[:, r:, r:] = on_a_half
    return complex_form(python_integers(found[1]).T, parts), maps


def _modulo(rows: Residues, units: list[Residues]) -> list[Residues]:
    """Horner's sums in new coordinates, and the functionals that give those coordinates."""
    half, parts = rows.ncols() // 2, len(units)
    first, second, third, fourth = (rows_of(rows, place) for place in ranges([half] * 4))
    # Each functional is a row, so T acts on them as its transpose.
    both = stacked([first, second]).inv().transpose()
    a, b = (rows_of(both, place) for place in ranges([half] * 2))
    b = a * third.transpose() * (b * third.transpose()).inv() * b
    t = b * fourth.transpose() * (a * fourth.transpose()).inv()
    sums = _horner_sums(t, units)
    cyclic = stacked([rows_of(h, range(parts)) for h in sums])
    back = cyclic.inv()
    maps = [rows_of((cyclic * h * back).transpose(), range(0, half, parts)) for h in sums]
    return [stacked(maps), stacked([cyclic * a, cyclic * b])]


def _horner_sums(t: Residues, units: list[Residues]) -> list[Residues]:
    """I, T − c₁, T² − c₁T − c₂, …, where T^r = c₁T^(r−1) + … + c_r on the first axis."""
    parts = len(units)
    powers = [rows_of(units[0], range(parts))]
    for _ in range(t.nrows() // parts):
        powers.append(powers[-1] * t)
    coefficients = powers[-1] * stacked(powers[:-1]).inv()
    sums = [units[0]]
    for start in range(t.nrows() - parts, 0, -parts):
        following = sums[-1] * t
        for part, unit in enumerate(units):
            following -= unit * coefficients[0, start + part]
        sums.append(following)
    return sums
