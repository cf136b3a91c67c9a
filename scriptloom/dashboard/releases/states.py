"""A release's life: its texts are searched, a researcher decides on them, and it is built.

A withdrawal discards it at any point. A job stores its result only if the release still names that job.
"""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.utils import timezone

from scriptloom.annotation.models import Esd
from scriptloom.annotation.scenarios import BY_WITHDRAWN_AUTHOR
from scriptloom.crowd.models import Worker
from scriptloom.dashboard.models import Release
from scriptloom.dashboard.releases.dataset import prepare_dataset
from scriptloom.dashboard.releases.details import Details, has_imports, lines_of
from scriptloom.dashboard.releases.findings import find_texts, list_token, worker_id_test
from scriptloom.dashboard.releases.package import build_package
from scriptloom.dashboard.releases.snapshot import take_snapshot
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.downloads import Download, download
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job, Project

RELEASE_JOB = JobName("dashboard.release")
State = Release.State

_NO_ESDS = "There is nothing to release: the project has no ESDs in use."
_NO_FILE: dict[str, Any] = {"content": None, "summary": {}, "digest": "", "built_at": None}
# Of a build's time, about this much goes to searching again.
_SEARCH_SHARE = 0.2


class _OvertakenError(Exception):
    """Ends a build that could store nothing. While it runs, no other can start and no work can be erased."""


def release_of(project: Project) -> Release | None:
    return Release.objects.filter(project=project).select_related("job").defer("content").first()


@transaction.atomic
def request_search(project: Project, details: dict[str, Any]) -> None:
    """Any stored file goes. Earlier decisions stay, for the texts that are found again."""
    if not Esd.objects.filter(~BY_WITHDRAWN_AUTHOR, scenario__project=project, excluded=False).exists():
        raise RefusedError(_NO_ESDS)
    release = release_of(project)
    if release and release.busy and release.state == State.SEARCHING and release.details == details:
        return
    fields = {"state": State.SEARCHING, "job": _enqueue(project), "details": details, "findings": []}
    Release.objects.update_or_create(project=project, defaults=fields | _NO_FILE)


@transaction.atomic
def request_build(project: Project, *, token: str, left_out: Collection[str]) -> None:
    """`token` names the list that the researcher saw, and `left_out` has the keys that they ticked."""
    release = release_of(project)
    if (
        not release
        or release.state in (State.SEARCHING, State.DISCARDED)
        or token != list_token(release.findings)
    ):
        raise RefusedError("The list has changed since you saw it, so nothing was built.")
    decisions = release.decisions | {one["key"]: one["key"] in left_out for one in release.findings}
    if decisions == release.decisions and (release.busy or release.state == State.READY):
        return
    Release.objects.filter(pk=release.pk).update(
        state=State.BUILDING, job=_enqueue(project), decisions=decisions, was_decided=True, **_NO_FILE
    )


def advance_release(job: Job) -> None:
    """A build searches again, and stops at a new list if it finds a text that nobody has decided on."""
    ours = Release.objects.filter(job=job, state__in=[State.SEARCHING, State.BUILDING])
    release = ours.select_related("project").first()
    if release is None:
        return
    project, details, building = release.project, Details(**release.details), release.state == State.BUILDING
    job.report(0, "Reading the data")
    snapshot = take_snapshot(project, details)
    if not snapshot.parts:
        raise RefusedError(_NO_ESDS)
    if has_imports(project) and not details.sources:
        raise RefusedError("The project now has imported data. Add their credit to the release’s details.")
    share = _SEARCH_SHARE if building else 1
    findings = find_texts(
        project,
        snapshot,
        lines_of(details.sought),
        lambda done: job.report(share * done, "Searching the texts"),
    )
    if not building or any(one["key"] not in release.decisions for one in findings):
        ours.update(state=State.LISTED, findings=findings)
        return
    left_out = [one["text"] for one in findings if release.decisions[one["key"]]]
    dataset = prepare_dataset(snapshot, left_out, worker_id_test(project))

    def report(done: float, note: str) -> None:
        if not ours.exists():
            raise _OvertakenError
        job.report(share + (1 - share) * done, note)

    try:
        content, summary = build_package(project, details, dataset, report)
    except _OvertakenError:
        job.report(1, "Stopped, since this release is no longer wanted.")
        return
    ours.update(
        state=State.READY,
        findings=findings,
        content=content,
        summary=summary,
        digest=snapshot.digest,
        built_at=timezone.now(),
        discarded_at=None,
    )


def is_outdated(release: Release) -> bool:
    return release.digest != take_snapshot(release.project, Details(**release.details)).digest


def stored_file(project: Project) -> Download:
    ready = (
        Release.objects.filter(project=project, state=State.READY).values_list("details", "content").first()
    )
    if ready is None:
        raise RefusedError("There is no release to download now.")
    details, content = ready
    return download(details["title"], "release.zip", bytes(content or b""))


def discard_release(worker: Worker, **_: object) -> None:
    """`apps.py` connects this to the crowd app's signal. The list goes too, since it quotes workers."""
    releases = Release.objects.filter(project=worker.project_id)
    releases.filter(state=State.READY).update(discarded_at=timezone.now())
    releases.update(state=State.DISCARDED, job=None, findings=[], **_NO_FILE)


def _enqueue(project: Project) -> Job:
    return enqueue(RELEASE_JOB, project.pk, "Prepare the release")
