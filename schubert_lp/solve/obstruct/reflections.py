"""Few subspaces in a large space, reduced to a plain case by reflections.

The reflection of subspaces U_i that span their space is a new sample. Its space is that of the
relations u_1 + … + u_n = 0, and its i-th subspace holds the relations with u_i = 0. These are the
reflection functors of Bernstein, Gelfand and Ponomarev. They keep the summands of a sample and the
maps between them, but for the plainest summands, which they drop.

With few subspaces each reflection is smaller than the last. If all the summands drop out at once,
that shows what they are. Otherwise one that outlasts the others holds more than its share.
The numbers on the way are far longer than those at the end, so all is done modulo primes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from schubert_lp.solve.obstruct.bases import Bases
from schubert_lp.solve.obstruct.linear import python_integers
from schubert_lp.solve.obstruct.obstruction import Suspect
from schubert_lp.solve.obstruct.residues import (
    first_independent,
    lifted_with_progress,
    ranges,
    solutions,
    stacked,
)
from schubert_lp.solve.obstruct.summands import Summands
from schubert_verify.kernel.modular import PATIENCE, PRIME, Residues, rows_of, selector

_CALLS = 100_000  # Python's share of the work for one subspace in one reflection, in products
_FIRST_STEPS = 3  # which may grow the space: three subspaces never need more


@dataclass(frozen=True, eq=False)
class _Step:
    """`amounts[i]` takes a relation to the coordinates of u_i in the basis `subspaces[i]`. The
    relations in `reflected[i]` have u_i = 0."""

    amounts: list[Residues]
    subspaces: list[Residues]
    reflected: list[Residues]

    def terms(self, relations: Residues) -> Residues:
        """The u_1 of some relations, then their u_2, and so on."""
        pairs = zip(self.amounts, self.subspaces, strict=True)
        return stacked([relations * amounts * basis for amounts, basis in pairs])


@dataclass(frozen=True, eq=False)
class _Drop:
    """After so many steps, some summands are about to drop out.

    Either the subspaces do not span, or part of one is in no relation with the `others`.
    """

    depth: int
    others: Residues | None = None


@dataclass(frozen=True, eq=False)
class _Chain:
    """Reflections of reflections, and how they ended.

    `last` has the kinds of summand that lasted to the end, each as one vector of every copy. It
    is empty if the samples stop shrinking.
    """

    steps: list[_Step]
    last: list[Residues]
    first_drop: _Drop | None

    @property
    def work(self) -> int:
        """About the products of words that it takes to make the chain and walk back along it."""
        return sum(len(s.amounts) * (_CALLS + 2 * s.subspaces[0].ncols() ** 3) for s in self.steps)

    def expected_bits(self, bases: Bases) -> float:
        """About the length of a summand's basis, for a generic sample."""
        spaces = sum(s.amounts[0].nrows() + s.subspaces[0].ncols() for s in self.steps)
        return (bases.width + spaces) * bases.bits


def _chain(bases: Bases, prime: int) -> _Chain:
    rows, lengths = bases.modulo(prime), bases.lengths
    subspaces = [rows_of(rows, place) for place in ranges(lengths)]
    steps: list[_Step] = []
    drop: _Drop | None = None
    while rows.nrows():
        relations = solutions(rows.transpose()).transpose()
        width, count, places = rows.ncols(), relations.ncols(), ranges(lengths)
        if drop is None and rows.nrows() - count < width:  # they do not span
            drop = _Drop(len(steps))
        if not count:
            return _Chain(steps, [basis for basis in subspaces if basis.nrows()], drop)
        if count > 2 * bases.width or (count >= width and len(steps) >= _FIRST_STEPS):
            return _Chain(steps, [], drop)
        amounts = [rows_of(relations, place) for place in places]
        reflected = [solutions(a) for a in amounts]
        for place, u in zip(places, reflected, strict=True):
            if drop is None and u.nrows() > count - len(place):
                others = [j for j in range(rows.nrows()) if j not in place]
                drop = _Drop(len(steps), rows_of(rows, others))
        steps.append(_Step([a.transpose() for a in amounts], subspaces, reflected))
        rows, subspaces, lengths = stacked(reflected), reflected, [u.nrows() for u in reflected]
    return _Chain(steps, [_identity(rows.ncols(), prime)], drop)


def _identity(order: int, prime: int) -> Residues:
    return selector(range(order), order, prime)


def heavy_summands(bases: Bases) -> Iterator[Suspect]:
    """Summands of the sample that should hold more than their share.

    Such a summand lasts to the end. Among complements, it is the orthogonal complement of one that
    does, or it answers to one that drops out first; the latter has the shorter basis.
    """
    first, parts = _chain(bases, PRIME), bases.parts
    if first.first_drop is None:
        return
    by_the_drop = bases.are_complements and first.first_drop.others is not None

    def images(kind: int, prime: int) -> list[Residues]:
        chain = _chain(bases, prime)
        if by_the_drop:
            return [_functionals(chain, chain.first_drop, parts)] if chain.first_drop else []
        return [_one_copy(chain, vectors, parts) for vectors in chain.last[kind : kind + 1]]

    what, work = "an exact basis of the subspace", first.work + bases.width**3
    for kind in range(1 if by_the_drop else len(first.last)):
        found = lifted_with_progress(
            partial(images, kind), work, what, first.expected_bits(bases), PATIENCE / 4
        )
        if found is not None:
            vectors = python_integers(found[0]).reshape(len(found[0]), -1, parts)
            yield Suspect(vectors, are_normals=bases.are_complements and not by_the_drop)


def _one_copy(chain: _Chain, vectors: Residues, parts: int) -> Residues:
    basis = _pulled_back(chain, vectors, parts)
    return rows_of(basis, range(0, basis.nrows(), vectors.nrows()))


def _functionals(chain: _Chain, drop: _Drop, parts: int) -> Residues:
    """Rows that give coordinates on one summand that dropped out, and vanish on the others.

    A functional one step back is given by its values on the u_i. Each of those is a functional on
    the relations that vanishes where u_i does, and they add up to 0.
    """
    functionals = rows_of(solutions(drop.others), range(parts))
    for step in reversed(chain.steps[: drop.depth]):
        allowed = [solutions(u * functionals.transpose()) for u in step.reflected]
        sums = solutions(stacked(allowed).transpose()).transpose()
        places = ranges([a.nrows() for a in allowed])
        pairs = zip(allowed, places, strict=True)
        values = stacked([(a * functionals).transpose() * rows_of(sums, at) for a, at in pairs])
        terms = step.terms(_identity(step.amounts[0].nrows(), functionals.modulus()))
        chosen = first_independent(terms)
        functionals = rows_of(terms, chosen).solve(rows_of(values, chosen)).transpose()
    return rows_of(_normalised(functionals, parts), range(0, functionals.nrows(), parts))


def reflected_summands(bases: Bases) -> Summands | None:
    """The summands, if they all drop out at once."""
    first = _chain(bases, PRIME)
    if first.first_drop or not first.last:
        return None

    def fitted(prime: int) -> list[Residues]:
        chain = _chain(bases, prime)
        return [_pulled_back(chain, vectors, bases.parts) for vectors in chain.last]

    copies = [vectors.nrows() // bases.parts for vectors in first.last]
    return Summands(copies, fitted, first.work, first.expected_bits(bases))


def _pulled_back(chain: _Chain, basis: Residues, parts: int) -> Residues:
    """A basis of one kind of summand in the first sample, chosen alike in every copy."""
    stride = basis.nrows()
    for step in reversed(chain.steps):
        images = step.terms(basis)
        of_one_copy = [row for row in range(images.nrows()) if row % stride < parts]
        starts = [of_one_copy[j] for j in first_independent(rows_of(images, of_one_copy))[::parts]]
        basis = rows_of(images, [start + j for start in starts for j in range(stride)])
    return _normalised(basis, stride)


def _normalised(basis: Residues, stride: int) -> Residues:
    """The copies mixed so that their first vectors are in echelon form, which keeps all short."""
    slices = [rows_of(basis, place) for place in ranges([stride] * (basis.nrows() // stride))]
    columns = slices[0].transpose()
    mix = rows_of(columns, first_independent(columns)).inv().transpose()
    return stacked([mix * vectors for vectors in slices])
