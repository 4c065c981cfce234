"""The speed of `classify`, beside its targets."""

import sys
from itertools import combinations
from pathlib import Path

import numpy as np
from flint import fmpz_mat

import schubert_lp as sl
from timing import header, row, seconds, show

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from planted import crowded, disguised, flagged, generic, nudged, repeated

MOST = 10**8  # entries have about 45 bits once they are disguised


def degenerate(rng, field):
    """Named samples, with their verdicts."""

    def blocks(sizes, profiles, glued=True):
        return disguised(rng, flagged(rng, sizes, profiles, field, glued, MOST), 20)

    for m, s, n in [(5, 2, 40), (12, 6, 200), (50, 25, 10_000)]:
        lines = [(1, 0)] * (n * s // m) + [(0, 1)] * (n - n * s // m)
        yield "violating", "none", blocks((s, m - s), [(1, 0), *lines[:-1]])
        yield "tight", "none", blocks((s, m - s), lines)
        yield "two parts", "many", blocks((s, m - s), lines, False)
    pairs = np.eye(25, dtype=int).repeat(400 if field == "real" else 20, axis=0)  # for time
    yield "25 parts", "many", blocks((2,) * 25, pairs, False)
    for sizes, profile in [((6, 6), (1, 1)), ((4, 8), (2, 4)), ((6, 6), (5, 5))]:
        other = (profile[0] + 1, profile[1] - 1)
        yield "violating", "none", blocks(sizes, [other] + [profile] * 199)
        yield "tight", "none", blocks(sizes, [profile] * 200)
        yield "two parts", "many", blocks(sizes, [profile] * 200, False)
    yield "nested", "none", blocks((3,) * 4, [(1,) * 4] * 200)
    yield "tight", "none", blocks((4, 8), [(2, 4)] * 6)
    yield "two equal parts", "many", disguised(rng, repeated(generic(rng, 6, 3, 6, field, MOST), 2))
    yield "six equal parts", "many", disguised(rng, repeated(generic(rng, 2, 1, 200, field), 6))


def one_solve():
    """The time of one PuLP solve."""
    import pulp

    return seconds(lambda: sl.integer_program(12, 5, 6).solve(pulp.HiGHS(msg=False)))


def brute_force(points):
    """For lines: the largest excess in (6), over the subspaces that the points span."""
    n, m = points.shape
    everything, worst = fmpz_mat(points.tolist()), -n * m
    for s in range(1, m):
        for rows in combinations(points.tolist(), s):
            null, nullity = fmpz_mat(list(rows)).nullspace()
            inside = sum(not any(image) for image in (everything * null).tolist())
            worst = max(worst, m * inside - n * (m - nullity))
    return worst


def timed(sample, budget=1.0, **options):
    """The verdict, or the name of the refusal, and its time."""
    found = []

    def work():
        try:
            found.append(str(sl.classify(sample, **options).verdict))
        except sl.Undecided:
            found.append("undecided")

    time = seconds(work, budget)
    return found[0], time


def against(name, sample, expected, baseline, most):
    verdict, time = timed(sample)
    assert verdict in (expected, "undecided")
    usual = timed(baseline)[1]
    met = "met" if verdict == expected and time <= most * usual else "**missed**"
    row(name, verdict, show(time), show(usual), f"{time / usual:.1f}", most, met)


def gaussian(rng, shape, field):
    real = rng.standard_normal(shape)
    return real + 1j * rng.standard_normal(shape) if field == "complex" else real


def few_subspaces(rng):
    print("\n### Few subspaces in a large space, against twice as many as a unique estimate needs")
    header("n, m, r", "Verdict", "Time", "Baseline", "×", "Target", "")
    targets = [(3, 24, 12), (3, 34, 13), (3, 40, 20), (4, 41, 19)]
    neighbours = [(3, 45, 26), (4, 33, 15), (4, 36, 18), (4, 41, 22), (5, 41, 11), (7, 60, 9)]
    neighbours += [(4, 42, 20), (23, 45, 43), (4, 60, 30)]
    shapes = [(shape, "real") for shape in targets + neighbours]
    for (n, m, r), field in shapes + [(shape, "complex") for shape in [*targets[:2], (4, 23, 10)]]:
        sample, expected = gaussian(rng, (n, m, r), field), sl.generic_verdict(m, r, n, field)
        baseline = gaussian(rng, (2 * sl.critical_sizes(m, r, field).unique_from, m, r), field)
        against(f"{n}, {m}, {r}, {field}", sample, expected, baseline, 20)
    hyperplanes = gaussian(rng, (40, 40, 39), "real")
    against("40, 40, 39, against its dual", hyperplanes, "many", gaussian(rng, (40, 40), "real"), 3)


def few_subspaces_of_random_shapes(rng, count=150):
    print(f"\n### The same for {count} random shapes with m from 14 to 48, or to 36 over C")
    ratios = {}
    while len(ratios) < count:
        field = rng.choice(["real", "real", "real", "complex"]).item()
        m = int(rng.integers(14, 49 if field == "real" else 37))
        r = int(rng.integers(2, m))
        enough = sl.critical_sizes(m, r, field).unique_from
        few, usual = (
            timed(gaussian(rng, (n, m, r), field), 1e-9) for n in (enough - 1, 2 * enough)
        )
        assert few[0] == sl.generic_verdict(m, r, enough - 1, field)
        ratios[enough - 1, m, r, field] = few[1] / usual[1]
    worst = max(ratios, key=ratios.get)
    header("Median", "Over the target of 20", "Most", "at n, m, r")
    over = sum(ratio > 20 for ratio in ratios.values())
    row(f"{np.median(list(ratios.values())):.1f}", over, f"{ratios[worst]:.1f}", str(worst)[1:-1])


def nearly_tight(rng):
    print("\n### Lines within 1e-40 of tight, against a generic sample")
    header("n, m", "Verdict", "Time", "Baseline", "×", "Target", "")
    sample = nudged(rng, crowded(rng, 50, 25, 250, 500), 40)
    against("500, 50", sample, "unique", rng.standard_normal((500, 50)), 100)


def ordinary_faults(rng):
    print("\n### Ordinary faults of large tables, with n = 3m")
    header("m", "Sample", "Verdict", "Time")
    for m in (100, 1000):
        clean = rng.integers(-99, 100, (3 * m, m))
        dependent, repeats, blocks, constant = (clean.copy() for _ in range(4))
        dependent[:, -1] = clean[:, :-1].sum(axis=1)
        repeats[:10], constant[:, 0] = clean[0], 7
        blocks[: 3 * m // 2, m // 2 :] = blocks[3 * m // 2 :, : m // 2] = 0
        for name, sample, estimator in [
            ("no fault", clean, None),
            ("a dependent column", dependent, None),
            ("a row ten times", repeats, None),
            ("two blocks of columns", blocks, None),
            ("n = m/2", clean[: m // 2], None),
            ("n = m", clean[:m], None),
            ("a constant column, Student's t", constant, sl.StudentT(4)),
            ("n = m/2, rho = 0.2", clean[: m // 2], sl.Shrinkage("0.2")),
        ]:
            verdict, time = timed(sample, estimator=estimator)
            row(f"{m:,}", name, verdict, show(time))


def main():
    rng = np.random.default_rng(4)
    print("\n### A unique estimate: at most the time of `reference_mle` at 15 digits")
    header("m, r, n", "`classify`", "`reference_mle`", "")
    for m, r, n, *field in [(5, 1, 40), (12, 6, 200), (12, 6, 200, "complex"), (50, 1, 10_000)]:
        sample = generic(rng, m, r, n, *field, most=2**45)
        ours = seconds(lambda x=sample: sl.classify(x))
        theirs = seconds(lambda x=sample: sl.reference_mle(x, 15))
        name = ", ".join(map(str, (m, r, n, *field)))
        row(name, show(ours), show(theirs), "met" if ours <= theirs else "**missed**")

    floor = 50 * one_solve()
    print(f"\n### A degenerate sample: at most 20 generic ones, or 50 PuLP solves ({show(floor)})")
    header("m, r, n", "Field", "Sample", "Time", "Generic", "×", "")
    for field in ("real", "complex"):
        usual = {}
        for name, verdict, sample in degenerate(rng, field):
            n, m, r = sample.shape
            if sample.shape not in usual:
                other = generic(rng, m, r, n, field, 2**45)
                usual[sample.shape] = seconds(lambda x=other: sl.classify(x), 0.3)
            found = []
            time = seconds(lambda x=sample, to=found: to.append(sl.classify(x).verdict), 0.3)
            assert found[0] == verdict
            base = usual[sample.shape]
            met = "met" if time <= max(20 * base, floor) else "**missed**"
            row(f"{m}, {r}, {n}", field, name, show(time), show(base), f"{time / base:.1f}", met)

    print("\n### Against a brute force, at m = 5 and n = 40: at least 100×")
    header("Sample", "`classify`", "Brute force", "×")
    for name, inside in [("unique", 15), ("tight", 16), ("violating", 17)]:
        points = crowded(rng, 5, 2, inside, 40)[..., 0].astype(int)
        ours = seconds(lambda x=points: sl.classify(x))
        theirs = seconds(lambda x=points: brute_force(x))
        row(name, show(ours), show(theirs), f"{theirs / ours:,.0f}")

    few_subspaces(rng)
    few_subspaces_of_random_shapes(rng)
    nearly_tight(rng)
    ordinary_faults(rng)


if __name__ == "__main__":
    main()
