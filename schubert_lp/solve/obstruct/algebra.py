"""The endomorphisms of a sample: the linear maps that keep every one of its subspaces.

They are found exactly. They either expose a subspace that rules an estimate out, or give the
directions in which one estimate moves to another.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from schubert_lp.solve.obstruct.bases import Bases
from schubert_lp.solve.obstruct.components import components
from schubert_lp.solve.obstruct.equations import solved_maps, unknowns
from schubert_lp.solve.obstruct.halves import maps_of_four_halves
from schubert_lp.solve.obstruct.linear import kernel, pivots, primitive, times, whole
from schubert_lp.solve.obstruct.reflections import reflected_summands
from schubert_lp.solve.obstruct.refusal import seeming_to_have
from schubert_lp.solve.obstruct.summands import Summands, fitted_maps
from schubert_verify.kernel import endomorphisms, limits
from schubert_verify.kernel.arrays import Integers
from schubert_verify.kernel.counting import least_imbalance_bits
from schubert_verify.kernel.integers import exact, exact_adjoint, exact_identity, height, realify
from schubert_verify.kernel.modular import PRIME
from schubert_verify.kernel.subspaces import Subspaces

MANY_UNKNOWNS = 1000  # from which the equations for the maps cost more than a run of the descent
_LEAST_PRECISION = 192  # bits, with which the checker will whiten the maps


@dataclass(frozen=True, eq=False)
class Algebra:
    """With the identity, `maps` is a basis over R. They act on the coordinates x·`change`."""

    change: Integers
    maps: Integers
    is_known_to_split: bool = False  # into summands with no maps from one kind to another


def algebra_of(bases: Bases, are_few: bool) -> Algebra | None:
    """For bases that span the space. None if only the scalars keep them."""
    with seeming_to_have("no unique estimate, as it is four subspaces of half the dimension"):
        if found := maps_of_four_halves(bases):
            return Algebra(*found)
    summands = None
    if are_few and not bases.are_lines:
        summands = reflected_summands(bases)
    if summands is None and (bases.are_lines or unknowns(bases) > MANY_UNKNOWNS):
        summands = components(bases)
    if summands:
        return _of_summands(bases, summands)
    if bases.are_lines or (maps := solved_maps(bases)) is None:
        return None
    identity = exact_identity(bases.width // bases.parts, bases.parts)
    return Algebra(identity, exact_adjoint(maps) if bases.are_complements else maps)


def _of_summands(bases: Bases, summands: Summands) -> Algebra | None:
    """A certificate that the checker would refuse is not begun."""
    dimension, m = summands.dimension(bases.parts), bases.width // bases.parts
    with seeming_to_have(
        f"many estimates, a set of dimension {dimension:,}, as the space splits into"
        f" {sum(summands.copies):,} parts whose scales it cannot compare"
    ):
        numbers = 4 * dimension * m * bases.width
        limits.afford_memory("the maps between them", numbers, _LEAST_PRECISION)
        found = fitted_maps(bases, summands)
    return found and Algebra(*found, is_known_to_split=True)


def suspects(
    subspaces: Subspaces, algebra: Algebra, log2_gradient_norm: float
) -> Iterator[Integers]:
    """Real rows of subspaces, one of which rules an estimate out. None if the maps are in order.

    The gradient's norm is that at any candidate. A violation would keep it above 1/(m²·Σw).
    """
    may_violate = log2_gradient_norm >= -4 - least_imbalance_bits(subspaces)
    if algebra.is_known_to_split and not may_violate:
        return
    maps = np.concatenate([exact_identity(subspaces.m, subspaces.parts)[None], algebra.maps])
    change, bits = realify(algebra.change), height(maps)
    is_singular = len(pivots(whole(endomorphisms.trace_form(maps % PRIME)))) < len(maps)
    if not is_singular and not may_violate:
        return
    limits.afford_product("the trace form", (len(maps), maps[0].size, len(maps)), bits, bits)
    form = whole(endomorphisms.trace_form(maps))
    if is_singular and len(null := kernel(form, slice(1))):
        # If this map's image and kernel both had complements, a multiple of it would have a trace.
        e = _combination(null[0], maps)
        yield kernel(times(kernel(e), change.T))
        yield kernel(times(change, e).T)
    elif may_violate:
        imbalances = endomorphisms.imbalances(subspaces, algebra.change, maps)
        if imbalances.any():
            # The imbalance is tr(ZE), and the eigenvalues of Z are the slopes of the summands.
            z = _combination(kernel(np.column_stack([form, -imbalances]))[0, :-1], maps)
            top = max(value for value, _ in exact(z).minpoly().roots())
            yield kernel(times(change, z - int(top) * np.eye(len(z), dtype=object)).T)


def _combination(coefficients: Integers, maps: Integers) -> Integers:
    total = primitive(times(coefficients[None], maps.reshape(len(maps), -1)))
    return realify(total.reshape(maps.shape[1:]))
