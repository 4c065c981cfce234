"""Large samples beside their targets, and each call on a sample at its stated limit.

python benchmarks/large.py [PART ...]     the parts are the keys of PARTS; by default, all
"""

import multiprocessing
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np

import baselines
import schubert_lp as sl
from estimates import drawn, peak_megabytes, verdict
from timing import COMMAND, header, process_seconds, row, run_parts, seconds, show

DIGITS = 15
TARGET_SHAPES = [
    (100, 1, 2000),
    (250, 1, 1000),
    (500, 1, 2500),
    (150, 3, 600),
    (128, 1, 600, "complex"),
]
OTHER_SHAPES = [(116, 1, 300), (200, 2, 700), (64, 2, 900, "complex")]


def patches():
    """Grey 14 × 14 patches of scikit-learn's two sample images, less the mean patch."""
    from sklearn.datasets import load_sample_images

    grey = np.array(load_sample_images().images).sum(axis=3, dtype=int)
    windows = np.lib.stride_tricks.sliding_window_view(grey, (14, 14), axis=(1, 2))
    rows = windows[:, ::10, ::10].reshape(-1, 196)
    return (rows - np.rint(rows.mean(axis=0)))[..., None]


def factor_returns(m=200, n=3000):
    """Five factors, heavy tails, and six decimals."""
    rng = np.random.default_rng(0)
    normal = rng.standard_normal((n, 5)) @ rng.standard_normal((5, m)) + rng.standard_normal((n, m))
    return (0.01 * normal / np.sqrt(rng.chisquare(3, (n, 1)) / 3)).round(6)[..., None]


def _against_the_loop(name, sample, floor=1e-11):
    sigma = sl.fit(sample).sigma
    ours = seconds(partial(sl.reference_mle, sample, DIGITS))
    certifying = seconds(partial(sl.certify, sample, sigma)) / ours
    passes = baselines.passes_needed(partial(baselines.numpy_pass, sample), sigma, DIGITS, floor)
    theirs = passes * baselines.seconds_per_pass(baselines.ArbLoop, sample, DIGITS)
    row(name, show(ours), passes, show(theirs), f"{theirs / ours:.0f}", f"{certifying:.2f}")
    return theirs / ours, certifying


def reference():
    """`reference_mle` at 15 digits against the Arb loop, and `certify` of a float64 fit

    Samples marked † are beyond the target's list.
    """
    header("m, r, n", "`reference_mle`", "passes", "Arb loop", "×", "`certify` ÷ `reference_mle`")
    results = [_against_the_loop(str(shape)[1:-1], drawn(*shape)) for shape in TARGET_SHAPES]
    for shape in OTHER_SHAPES:
        _against_the_loop(f"{str(shape)[1:-1]} †", drawn(*shape))
    _against_the_loop("image patches: 196, 1, 5292 †", patches(), 1e-8)  # float64 stalls near 1e-11
    _against_the_loop("factor model: 200, 1, 3000 †", factor_returns())
    ratios, certifying = zip(*results, strict=True)
    mean = statistics.geometric_mean(ratios)
    header("Ratio", "Target", "Measured", "")
    row("to Arb, geometric mean", "≥ 30×", f"{mean:.0f}×", verdict(mean >= 30))
    row("to Arb, least", "≥ 15×", f"{min(ratios):.0f}×", verdict(min(ratios) >= 15))
    row("`certify`, most", "≤ 1.5", f"{max(certifying):.2f}", verdict(max(certifying) <= 1.5))


def tight():
    """500 lines of R⁵⁰ within 1e-40 of a tight subspace, against a generic sample of that shape"""
    generic = drawn(50, 1, 500)[..., 0]
    whole = np.rint(generic * 10**6).astype(np.int64).astype(object)
    inside, split = whole.copy(), whole.copy()
    inside[:100, 10:] = split[:100, 10:] = split[100:, :10] = 0
    nudge = np.random.default_rng(0).integers(-99, 99, whole.shape).astype(object)
    weights = [1 - Fraction(1, 10**40)] * 100 + [1] * 400
    baseline = seconds(partial(sl.reference_mle, generic))
    header("What is off by 1e-40", "`reference_mle`", "÷ generic", "Target", "")
    for name, *arguments in [
        ("the weights", inside, 50, weights),
        ("the rows, from a tight subspace", inside * 10**36 + nudge),
        ("the rows, from a split", split * 10**36 + nudge),
    ]:
        spent = seconds(partial(sl.reference_mle, *arguments))
        row(name, show(spent), f"{spent / baseline:.0f}", "≤ 100", verdict(spent <= 100 * baseline))


def _timed_calls(shape, estimator, names):
    """In a process of its own, so that the peak memory is that of these calls."""
    sample, found = drawn(*shape), {}
    sample = sample[..., 0] if shape[1] == 1 else sample
    fitted = sl.fit(sample, estimator=estimator)
    answer = fitted.sigma if fitted.location is None else (fitted.location, fitted.sigma)
    arguments = {"reference_mle": [DIGITS], "certify": [answer], "assert_estimate": [answer]}
    for name in names:
        start = time.perf_counter()
        getattr(sl, name)(sample, *arguments.get(name, []), estimator=estimator)
        found[name] = time.perf_counter() - start
    return found, peak_megabytes()


def limits():
    """Each call at the largest size that docs/limits.md states

    The target for the peak memory is 2,000 MB at m = 500 over R, and 8,000 MB beyond.
    """
    every = "fit", "reference_mle", "certify", "classify", "assert_estimate"
    header("m, r, n", "Estimator", *(f"`{name}`" for name in every), "Peak memory")
    for shape, name, estimator, calls in [
        ((500, 1, 2500), "Tyler's", None, every),
        ((1000, 1, 3000), "Tyler's", None, every[:3]),
        ((1000, 1, 10_000), "Tyler's", None, every[:2]),
        ((500, 1, 1500, "complex"), "Tyler's", None, every[:2]),
        ((1000, 4, 700), "Grassmannian", None, every[:2]),
        ((500, 5, 300, "complex"), "Grassmannian", None, every[:2]),
        ((110, 55, 10), "Grassmannian", None, every[:2]),
        ((110, 109, 130), "Grassmannian", None, every[:2]),
        ((1000, 1, 3000), "t, ν = 5", sl.StudentT(5), every[:2]),
        ((1000, 1, 500), "penalty", sl.Shrinkage(0.7), every[:2]),
        ((1000, 1, 500), "trace rule", sl.Shrinkage(0.2, rule="trace"), every[:2]),
        ((2000, 1, 6000), "Tyler's", None, every[:1]),
        ((500, 1, 501), "Tyler's", None, every[:2]),
        ((10, 1, 1_000_000), "Tyler's", None, every[:2]),
    ]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            times, peak = pool.submit(_timed_calls, shape, estimator, calls).result()
        cells = (show(times[call]) if call in times else "" for call in every)
        row(str(shape)[1:-1], name, *cells, f"{peak:,.0f} MB")


def many_digits():
    """`reference_mle` with thousands of digits, and near the most that m = 1,000 allows"""
    header("m, r, n", "Digits", "Time")
    for shape, digits in ((10, 1, 1000), 10_000), ((100, 1, 500), 3000), ((1000, 1, 1500), 90):
        spent = seconds(partial(sl.reference_mle, drawn(*shape), digits), 1e-9)
        row(str(shape)[1:-1], f"{digits:,}", show(spent))


def commands():
    """The commands, start-up included, from the usual size to the limit"""
    header(
        "m, n",
        "`mle`",
        "`check --sample`",
        "`certify`",
        "`classify`",
        "`mle --nu`",
        "`mle --shrinkage`",
    )
    with tempfile.TemporaryDirectory() as folder:
        data, sigma, proof = (Path(folder, name) for name in ("x.csv", "sigma.npy", "proof.json"))
        for m, n in (10, 200), (100, 2000), (1000, 2000):
            points = drawn(m, 1, n)[..., 0]
            np.savetxt(data, points, "%.8f", ",")
            np.save(sigma, sl.fit(points).sigma)
            mle = "mle", data, "--digits", DIGITS
            runs = [
                (*mle, "--certificate", proof),
                ("check", proof, "--sample", data),
                ("certify", data, sigma),
                ("classify", data),
                *[(*mle, "--nu", 5), (*mle, "--shrinkage", 0.2)] * (m < 1000),
            ]
            row(f"{m}, {n}", *(show(process_seconds(COMMAND, *arguments)) for arguments in runs))


def model():
    """The model's functions, at the usual size and at the largest order of sigma"""
    names = "log_density", "likelihood", "gradient", "projector", "hessian"
    header("m, n", *(f"`{name}`" for name in names), "`draw`")
    for m, n in (10, 1000), (100, 1000), (2000, 10):
        sigma = np.eye(m) + 0.1
        sample = sl.draw(sigma, 1, n, rng=0)
        calls = [
            partial(getattr(sl, name), sample, sigma, *[sigma] * (name == "hessian"))
            for name in names
        ]
        row(f"{m}, {n}", *(show(seconds(call)) for call in [*calls, partial(sl.draw, sigma, 1, n)]))


PARTS = {part.__name__: part for part in (reference, tight, limits, many_digits, commands, model)}


def main(names=()):
    run_parts(PARTS, names)


if __name__ == "__main__":
    main(sys.argv[1:])
