"""Who the workers named in a file are."""

import re
from collections.abc import Iterable

from scriptloom.crowd.models import Worker
from scriptloom.crowd.models.workers import SIMULATED
from scriptloom.crowd.workers import describe_worker
from scriptloom.engine.files.records import quoted
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project

_SIMULATED_PSEUDONYM = re.compile("simulated-[0-9a-f]{10}")


def match_workers(project: Project, provider: str, ids: Iterable[str]) -> dict[str, Worker]:
    """The worker for each id, unsaved if new. Exports carry pseudonyms, so those are recognised too."""
    stored = {worker.pseudonym: worker for worker in project.workers.all()}
    workers = {}
    for name in sorted(ids):
        worker = stored.get(name) or _describe(project, provider, name)
        workers[name] = stored.get(worker.pseudonym, worker)
    return workers


def _describe(project: Project, provider: str, name: str) -> Worker:
    try:
        # Another rehearsal's answers must not come in as those of people.
        return describe_worker(project, SIMULATED if _SIMULATED_PSEUDONYM.fullmatch(name) else provider, name)
    except RefusedError as error:
        raise RefusedError(f"The work of worker {quoted(name)} cannot be imported. {error}") from None
