"""Version 1 of `no-estimate`, which is version 2 for one rank and the paper's own estimator."""

from typing import Any

from schubert_verify.answer import Answer
from schubert_verify.kernel.schema import record
from schubert_verify.kernel.stops import require
from schubert_verify.kinds import no_estimate
from schubert_verify.kinds.question import of_version_1


def check(statement: Any, evidence: Any) -> Answer:
    record(statement, "statement", "sample")
    record(evidence, "evidence", "subspace", "rows", "vectors", "functionals")
    require(evidence["subspace"] != [], "the subspace must be proper and not zero")
    return no_estimate.check(of_version_1(statement), evidence | {"spanning": []})
