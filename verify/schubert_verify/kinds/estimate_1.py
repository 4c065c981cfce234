"""Version 1 of `estimate`, which is version 2 for one rank and the paper's own estimator."""

from typing import Any

from schubert_verify.answer import Answer
from schubert_verify.kernel import limits
from schubert_verify.kernel.schema import count, record
from schubert_verify.kernel.stops import require
from schubert_verify.kinds import estimate
from schubert_verify.kinds.question import of_version_1

_GUARD_BITS = 1024


def check(statement: Any, evidence: Any) -> Answer:
    record(statement, "statement", "sample", "sigma", "normalize", "lower", "radius", "dimension")
    record(evidence, "evidence", "frame", "precision", "curvature", "coordinates", "maps")
    is_counted = statement["dimension"] != 0 and evidence["coordinates"] == []
    require(not is_counted, "version 1 has no counted maps, so it needs coordinates")
    # Its precision included the guard bits, which the pass now adds by itself.
    accuracy = min(count(evidence["precision"], "precision", 64), limits.PRECISION - _GUARD_BITS)
    unused = {"axes": [], "groups": 0, "soft": [], "stiffness": 0}
    return estimate.check(
        of_version_1(statement) | {"location": None}, evidence | unused | {"accuracy": accuracy}
    )
