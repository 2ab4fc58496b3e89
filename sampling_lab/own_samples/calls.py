"""What the page "Check my sampler" may ask. A file is only ever read as a table."""

from sampling_core import InputError
from sampling_core.checking.files import MOST_BYTES
from sampling_lab.calls import Call, Query, as_json
from sampling_lab.own_samples.targets import PAGE, draw, run
from sampling_lab.scene.packing import pack


def check_samples(body: bytes, query: Query) -> bytes:
    """The query has the target's settings. With no file, it checks an example."""
    selection = PAGE.select(query)
    for problem in selection.problems.values():
        raise InputError(problem)
    checked = run(selection.settings, body)
    verdict = {"verdict": checked.check.verdict, "message": checked.check.message}
    return as_json(verdict | {"scene": pack(draw(checked))})


CALLS = {"check-samples": Call(check_samples, MOST_BYTES, "file")}
