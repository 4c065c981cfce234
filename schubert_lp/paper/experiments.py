"""The paper's experiments, seeded, as plain numbers."""

from dataclasses import dataclass
from itertools import combinations
from math import sqrt

import numpy as np

from schubert_lp.api.fitting import fit
from schubert_lp.inputs.arrays import as_sample
from schubert_lp.mle.iterations import first_steps
from schubert_lp.model import PAPER_SIGMA, draw, log_density
from schubert_lp.paper.information import expected_error, fisher_information, parameter_count
from schubert_verify.kernel.arrays import Floats

SEED = 6
REPEATS = {50: 100, 500: 60, 5000: 40}  # samples at each size n
RULES = {  # each with its name in `mle.iterations`, and its number of steps
    "(23) as printed": ("printed-newton", 8),
    "(23) corrected": ("undamped-newton", 5),
    "(24) as printed": ("printed-gradient", 8),
    "(24) corrected": ("gradient", 8),
}
# The paper's two tables of the difference between Σ₀ and an estimate: upper triangles, by n.
PAPER_DIFFERENCES = {
    500: (
        ("0.0282495", "0.0095817", "0.0791341", "-0.0819841"),
        ("0.0269432", "0.1031291", "-0.0447055"),
        ("0.1444463", "-0.0051798"),
        ("-0.1134552",),
    ),
    5000: (
        ("0.01223629", "-0.0100086", "0.0110916", "-0.0221974"),
        ("-0.0209799", "-0.0366614", "-0.0114825"),
        ("-0.0571491", "0.0010570"),
        ("0.0380609",),
    ),
}
RANK = 2  # §6 draws planes


@dataclass(frozen=True)
class Mean:
    """A simulated value, with its standard error."""

    value: float
    error: float

    def __str__(self) -> str:
        return f"{self.value:.4f} ± {self.error:.4f}"


def _mean(values: Floats) -> Mean:
    return Mean(float(values.mean()), float(values.std(ddof=1)) / sqrt(len(values)))


@dataclass(frozen=True)
class ErrorAtSize:
    """The root mean square distance from the estimate to Σ₀, and its value for large n."""

    n: int
    repeats: int
    distance: Mean
    predicted: float


@dataclass(frozen=True)
class Consistency:
    """`slope` is that of log distance against log n."""

    rows: tuple[ErrorAtSize, ...]
    slope: Mean


def _squared_distances(estimates: Floats) -> Floats:
    """From Σ₀ to each of a stack of matrices, up to scale."""
    ratios = np.linalg.solve(np.array(PAPER_SIGMA, dtype=float), estimates)
    return np.asarray(len(PAPER_SIGMA) * np.log(np.linalg.eigvals(ratios).real).var(axis=1))


def consistency(seed: int = SEED) -> Consistency:
    """§6: estimate Σ₀ from n planes of R⁴."""
    generator = np.random.default_rng(seed)
    m, r, rows = len(PAPER_SIGMA), RANK, []
    for n, repeats in REPEATS.items():
        samples = draw(PAPER_SIGMA, r, n * repeats, generator).reshape(repeats, n, m, r)
        square = _mean(_squared_distances(np.array([fit(sample).sigma for sample in samples])))
        distance = Mean(sqrt(square.value), square.error / (2 * sqrt(square.value)))
        rows.append(ErrorAtSize(n, repeats, distance, expected_error(m, r, n)))
    values, errors = np.array([(row.distance.value, row.distance.error) for row in rows]).T
    line, spread = np.polyfit(
        np.log(list(REPEATS)), np.log(values), 1, w=values / errors, cov="unscaled"
    )
    return Consistency(tuple(rows), Mean(float(line[0]), sqrt(spread[0, 0])))


def paper_difference(n: int) -> list[list[str]]:
    """The paper's table for this n, as a whole symmetric matrix."""
    upper = PAPER_DIFFERENCES[n]
    return [[upper[min(a, b)][abs(a - b)] for b in range(len(upper))] for a in range(len(upper))]


@dataclass(frozen=True)
class PaperError:
    """The distance from Σ₀ to the paper's own estimate, which should have the determinant 1.

    `chance` is that of an error at least as large, in the limit of large n.
    """

    n: int
    determinant: float
    distance: float
    predicted: float
    chance: float


def paper_errors() -> tuple[PaperError, ...]:
    """Each table is added to Σ₀. At n = 500, only that sign gives the determinant 1."""
    from scipy.stats import chi2

    m, found = len(PAPER_SIGMA), []
    for n in PAPER_DIFFERENCES:
        estimate = np.array(PAPER_SIGMA, dtype=float) + np.array(paper_difference(n), dtype=float)
        square = float(_squared_distances(estimate[None])[0])
        chance = chi2.sf(n * square * fisher_information(m, RANK), parameter_count(m, "real"))
        determinant, predicted = float(np.linalg.det(estimate)), expected_error(m, RANK, n)
        found.append(PaperError(n, determinant, sqrt(square), predicted, float(chance)))
    return tuple(found)


@dataclass(frozen=True)
class History:
    """ℓ and the norm of its gradient at Σ = I, and after each step."""

    name: str
    likelihoods: tuple[float, ...]
    gradient_norms: tuple[float, ...]


def convergence(seed: int = SEED) -> tuple[History, ...]:
    """(23) and (24), as printed and as corrected, on 50 planes drawn from Σ₀."""
    # Whole numbers keep the histories the same on every machine.
    sample = as_sample(np.rint(1000 * draw(PAPER_SIGMA, 2, 50, seed)))
    histories = []
    for name, (rule, count) in RULES.items():
        steps = first_steps(sample, rule, count, digits=60)
        likelihoods = tuple(float(step.likelihood) for step in steps)
        histories.append(History(name, likelihoods, tuple(float(x.gradient_norm) for x in steps)))
    return tuple(histories)


@dataclass(frozen=True)
class Probability:
    """`hits` out of `trials`, with Wilson's 95% interval."""

    hits: int
    trials: int
    value: float
    low: float
    high: float


def approx_has_no_transversal(samples: Floats) -> Floats:
    """For real samples (trials, 4, 4, 2): whether the discriminant of `four_lines` is negative."""
    x, y = samples.T  # coordinate, line, sample
    plucker = np.array([x[a] * y[b] - x[b] * y[a] for a, b in combinations(range(4), 2)])

    def pairing(i: int, j: int) -> Floats:
        """det(X_i X_j), by Laplace's expansion."""
        return np.asarray(np.array([1, -1, 1, 1, -1, 1]) @ (plucker[:, i] * plucker[::-1, j]))

    a, b, c = (pairing(0, i) * pairing(j, k) for i, j, k in ((1, 2, 3), (2, 1, 3), (3, 1, 2)))
    return np.asarray((a + b - c) ** 2 < 4 * a * b)


def uniform_quadruples(trials: int, seed: int = SEED) -> Floats:
    return draw(np.eye(4), 2, 4 * trials, seed).reshape(trials, 4, 4, 2)


def four_lines_probability(trials: int = 100_000, seed: int = SEED) -> Probability:
    """Example 2: that four random lines of real P³ have a unique estimate. Σ does not matter."""
    from scipy.stats import binomtest

    hits = int(approx_has_no_transversal(uniform_quadruples(trials, seed)).sum())
    low, high = binomtest(hits, trials).proportion_ci(method="wilson")
    return Probability(hits, trials, hits / trials, float(low), float(high))


def density_mass(field: str, trials: int = 50_000, seed: int = SEED) -> Mean:
    """The mean of density (2), at Σ₀, over uniform planes."""
    planes = draw(np.eye(4), 2, trials, seed, field)
    return _mean(np.exp(log_density(planes, PAPER_SIGMA)))
