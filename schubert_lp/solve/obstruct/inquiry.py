"""Which exact question to ask of a sample, and when: each waits until it is worth its cost."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from schubert_lp.progress import announce
from schubert_lp.solve.obstruct.algebra import MANY_UNKNOWNS, Algebra, algebra_of, suspects
from schubert_lp.solve.obstruct.bases import Bases
from schubert_lp.solve.obstruct.counted import CountedMaps, counted_maps, counting_pays
from schubert_lp.solve.obstruct.cuts import Cut, cuts
from schubert_lp.solve.obstruct.equations import unknowns
from schubert_lp.solve.obstruct.obstruction import (
    first_obstruction,
    first_violation,
    too_few_vectors,
)
from schubert_lp.solve.obstruct.rational import pinned_roundings, plain_roundings, short_roundings
from schubert_lp.solve.obstruct.reflections import heavy_summands
from schubert_lp.solve.obstruct.refusal import seeming_to_have
from schubert_lp.solve.obstruct.spans import own_rows, unspanned
from schubert_lp.solve.problem import Problem
from schubert_lp.solve.runs import Stop
from schubert_lp.solve.solution import NoEstimate
from schubert_verify.kernel.arrays import Integers
from schubert_verify.kernel.stops import OverLimit

_UNKNOWNS_IN_A_RUN = 300  # the maps wait for one more run for each so many unknowns
_SHARP_BITS = 16  # a run that has lost more than these to rounding says little about flatness
_LAST_SIGHTING = 4  # of a cut that is too dear to round: until then, it may pass by itself
_SHARE_OF_WORK = 1 / 16  # of the limit, for each sighting
_SHORT_BASIS = 1000  # entries in the echelon form of a V that is cheap to write out


class Inquiry:
    """Each `by_…` returns the proof that there is no estimate, if it finds one.

    `algebra` holds the maps that keep the sample, once some other than the scalars are found.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.algebra: Algebra | None = None
        self._asked: set[str] = set()
        self._sightings: Counter[tuple[int, bytes]] = Counter()

    def _is_new(self, question: str) -> bool:
        is_new = question not in self._asked
        self._asked.add(question)
        return is_new

    @cached_property
    def _bases(self) -> Bases:
        return Bases.of(self.problem.subspaces)

    @cached_property
    def _are_few(self) -> bool:
        """Whether the subspaces are too few for a unique estimate, wherever they lie.

        A map has m² entries, and keeping a subspace of dimension r is only r(m − r) equations.
        """
        problem, m = self.problem, self.problem.m
        if problem.penalty or m != problem.sample.m:
            return False
        return sum(b.n * b.r * (m - b.r) for b in problem.sample.blocks) < m * m - 1

    def by_counting(self) -> NoEstimate | None:
        """What needs no run of the descent. It costs nothing for a sample that is large enough."""
        problem, sample = self.problem, self.problem.sample
        if problem.vector_count < problem.m and (none := self._by_all_rows()):
            return none
        if not self._are_few:
            return None
        if none := self.by_spans():
            return none
        if not self._bases.are_lines:
            with seeming_to_have("no estimate, as it has too few subspaces for its dimension"):
                if none := first_violation(problem, heavy_summands(self._bases)):
                    return none
        are_alike = sample.r and problem.subspaces.total_weight == sample.n
        if are_alike and not self._counting_pays:  # no summand has more weight than its share
            self._find_the_maps()
        return None

    @cached_property
    def _counting_pays(self) -> bool:
        sample = self.problem.sample
        are_four_halves = sample.n == 4 and 2 * (sample.r or 0) == sample.m == self.problem.m
        may_have_maps = self._are_few or (are_four_halves and not self.problem.penalty)
        return may_have_maps and counting_pays(self.problem.subspaces)

    def counted(self, stop: Stop) -> CountedMaps | None:
        """The maps at a run's end, if their count suffices. If it does not, they are found."""
        if not (self._counting_pays and stop.run.converged):
            return None
        if self._is_new("count") and (found := counted_maps(self.problem.subspaces, stop)):
            return found
        self._find_the_maps()
        return None

    def _by_all_rows(self) -> NoEstimate | None:
        return too_few_vectors(self.problem, own_rows(self.problem.subspaces))

    def by_spans(self) -> NoEstimate | None:
        if not self._is_new("spans"):
            return None
        announce("looking for a subspace that holds the whole sample")
        problem, bases = self.problem, self._bases
        s = len(bases.span) // bases.parts
        if s < problem.m and not _is_short(problem, s) and (none := self._by_all_rows()):
            return none
        with seeming_to_have("no estimate, as its subspaces do not span, or share a vector"):
            return first_obstruction(problem, unspanned(problem, bases))

    def by_maps(self, stop: Stop, runs_before: int) -> NoEstimate | None:
        if self._are_maps_due(stop, runs_before):
            self._find_the_maps()
        if self.algebra is None or not self._is_new("suspects"):
            return None
        with seeming_to_have("no unique estimate, as maps other than the scalars keep it"):
            guesses = suspects(self.problem.subspaces, self.algebra, stop.log2_uncertainty)
            return first_obstruction(self.problem, guesses)

    def _are_maps_due(self, stop: Stop, runs_before: int) -> bool:
        """They are for a run that has settled where the likelihood is flat. For one that runs off
        they can help too, but for lines the cuts always suffice."""
        if self.problem.penalty or any(b.is_hyperplane for b in self.problem.subspaces.blocks):
            return False  # such a problem has at most one estimate
        if self._bases.are_lines:
            return stop.run.converged
        if (order := unknowns(self._bases)) > MANY_UNKNOWNS:
            return stop.run.converged and stop.log2_noise < _SHARP_BITS - stop.arithmetic.bits
        return stop.run.converged or runs_before >= order // _UNKNOWNS_IN_A_RUN

    def _find_the_maps(self) -> None:
        if self._is_new("maps"):
            announce("solving for the maps that keep the sample")
            with seeming_to_have("no unique estimate, or to be very near such a sample"):
                self.algebra = algebra_of(self._bases, self._are_few)

    def by_cuts(self, stop: Stop) -> NoEstimate | None:
        problem = self.problem
        for cut in cuts(problem, stop, stop.run.heading):
            if not _is_short(problem, cut.s):
                inside = np.flatnonzero(cut.dimensions == problem.subspaces.ranks)
                if none := too_few_vectors(problem, inside):
                    return none
            crowded = f"a subspace of dimension {cut.s:,} holds too much of it, or very nearly"
            with seeming_to_have(f"no unique estimate, as {crowded}"):
                if none := first_obstruction(problem, self._roundings(cut)):
                    return none
        return None

    def _roundings(self, cut: Cut) -> Iterator[Integers]:
        """A tight V can be irrational, so only a cut that keeps coming back gets more precision."""
        subspaces, key = self.problem.subspaces, (cut.s, cut.dimensions.tobytes())
        self._sightings[key] += 1
        sightings = self._sightings[key]
        rows_span_it = self._bases.are_lines and not self._bases.are_complements
        if not rows_span_it and not _is_short(self.problem, cut.s):
            yield from short_roundings(cut)
        is_a_power_of_two = sightings.bit_count() == 1
        if is_a_power_of_two:
            announce(f"rounding a subspace of dimension {cut.s}")
            bits = subspaces.m * subspaces.parts * (subspaces.bits + 8)
            bits *= sightings * (4 if cut.violating else 1)
            try:
                yield from pinned_roundings(self.problem, cut, bits, sightings * _SHARE_OF_WORK)
            except OverLimit:
                if sightings >= _LAST_SIGHTING:
                    raise
        if sightings > 1 and not rows_span_it:
            yield from plain_roundings(cut)


def _is_short(problem: Problem, s: int) -> bool:
    """Whether to prefer V's echelon form, which is easier to read, to a list of rows."""
    return s * problem.m <= _SHORT_BASIS
