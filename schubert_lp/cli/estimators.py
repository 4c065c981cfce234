"""The flags that choose an estimator, shared by `mle`, `certify` and `classify`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from schubert_lp.cli.common import Function
from schubert_lp.cli.reading import read

if TYPE_CHECKING:
    from schubert_lp.core.sample import Sample
    from schubert_lp.estimators.grassmannian import Estimator

_OPTIONS = (
    click.option(
        "--nu", metavar="NU", help="Fit Student's t with NU degrees of freedom; 1 is Cauchy."
    ),
    click.option(
        "--location", metavar="POINT", help="With --nu, a known location: 1,2.5,0, or just 0."
    ),
    click.option("--shrinkage", metavar="RHO", help="Shrink toward a target, by 0 < RHO < 1."),
    click.option("--target", metavar="FILE", help="With --shrinkage, the target.  [default: I]"),
    click.option("--target-array", metavar="NAME", help="Which array or sheet of the target."),
    click.option(
        "--rule",
        type=click.Choice(["penalty", "trace"]),
        help="With --shrinkage, the rule.  [default: penalty]",
    ),
)

exact_option = click.option(
    "--exact", is_flag=True, help="Take the numbers as exact, even if their rounding decides."
)


def estimator_options(command: Function) -> Function:
    """Add every flag of an estimator. Each reaches the command as a keyword for `read_question`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def read_question(
    file: str,
    *,
    nu: str | None,
    location: str | None,
    shrinkage: str | None,
    target: str | None,
    target_array: str | None,
    rule: str | None,
    **reading: Any,
) -> "tuple[Sample, Estimator | None]":
    """The sample in the file, and the estimator that the flags choose."""
    for flag, value, needed, has_it in [
        ("--location", location, "--nu", nu),
        ("--target", target, "--shrinkage", shrinkage),
        ("--rule", rule, "--shrinkage", shrinkage),
        ("--target-array", target_array, "--target", target),
    ]:
        if value is not None and has_it is None:
            raise click.UsageError(f"{flag} needs {needed}")
    estimator: Estimator | None = None
    if nu is not None:
        from schubert_lp.estimators.student import StudentT

        if shrinkage is not None:
            raise click.UsageError("--nu and --shrinkage choose two estimators; give one")
        if reading["center"] is not None:
            raise click.UsageError("--nu takes no --center; give a known centre as --location")
        point = location if location is None or "," not in location else location.split(",")
        estimator = StudentT(nu, point)
    elif shrinkage is not None:
        from schubert_lp.estimators.shrinkage import Shrinkage
        from schubert_lp.files.matrix import read_scatter

        matrix = None
        if target is not None:
            mark = reading["decimal"]
            matrix = read_scatter(target, target_array, "--target-array", decimal_if_in_doubt=mark)
        reading["transpose"] = bool(reading["transpose"])  # here n < m is no sign of a slip
        estimator = Shrinkage(shrinkage, matrix, rule or "penalty")
    return read(file, points=nu is not None, **reading), estimator


def is_for_a_screen() -> bool:
    """Whether to abbreviate a large matrix. A file or a pipe gets every digit."""
    return sys.stdout is not None and sys.stdout.isatty()
