"""`schubert-lp certify`."""

from pathlib import Path
from typing import Any

import click

from schubert_lp.cli.common import (
    certificate_option,
    echo,
    echo_json,
    format_option,
    reporting_refusal,
    save_certificate,
)
from schubert_lp.cli.estimators import estimator_options, exact_option, read_question
from schubert_lp.cli.reading import sample_options


@click.command("certify")
@click.argument("file")
@click.argument("candidate")
@click.option(
    "--digits",
    type=int,
    default=50,
    show_default=True,
    help="Resolve distances down to 10^-DIGITS.",
)
@click.option("--candidate-array", metavar="NAME", help="Which array or sheet of CANDIDATE.")
@estimator_options
@exact_option
@sample_options
@certificate_option
@format_option()
def command(
    file: str,
    candidate: str,
    digits: int,
    candidate_array: str | None,
    exact: bool,
    certificate: Path | None,
    form: str,
    **options: Any,
) -> None:
    """How far the matrix in CANDIDATE is from the estimate, proved.

    With --nu and no --location, CANDIDATE has the location in a row above the scatter matrix.
    """
    from schubert_lp.api.reference import certify
    from schubert_lp.files.matrix import read_location_and_scatter, read_scatter

    sample, estimator = read_question(file, **options)
    decimal = options["decimal"]
    has_a_location = options["nu"] is not None and options["location"] is None
    read = read_location_and_scatter if has_a_location else read_scatter
    answer = read(candidate, candidate_array, "--candidate-array", decimal_if_in_doubt=decimal)
    with reporting_refusal(sample.source, certificate, form):
        result = certify(sample, answer, digits=digits, estimator=estimator, exact=exact)
    save_certificate(certificate, result.certificate)
    if form == "json":
        echo_json({**result.to_json(), "input": sample.source})
    else:
        echo(result)
