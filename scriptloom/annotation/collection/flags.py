"""Pointing a researcher at written ESDs that look wrong."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from scriptloom.annotation.collection import flag_measures
from scriptloom.annotation.collection.practice import EXAMPLES
from scriptloom.annotation.models import Esd, Flag, Scenario, Writing
from scriptloom.crowd.models import Worker
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.models import Project

SCREEN_JOB = JobName("annotation.screen_esds")
PASTED_SHARE = 0.3
# This pace is 120 words a minute, which leaves a writer no time to think.
FASTEST_CHARACTERS_A_SECOND = 10
FEWEST_SECONDS_A_STEP = 2


def flagged_esds(project: Project) -> QuerySet[Esd]:
    """Those that wait for a researcher's decision."""
    waiting = Flag.objects.filter(esd=OuterRef("pk"), decided=False)
    return Esd.objects.filter(Exists(waiting), scenario__project=project).order_by("pk")


def add_flag(esd: Esd, kind: Flag.Kind, detail: str, original: Esd | None = None) -> None:
    Flag.objects.get_or_create(esd=esd, kind=kind, defaults={"detail": detail, "original": original})


def add_quick_flags(esd: Esd, writing: Writing) -> None:
    """Add the flags that need only this ESD and how it was written. `screen_esds` adds the slow ones."""
    for kind, detail in _oddities(esd, writing):
        add_flag(esd, kind, detail)


def _oddities(esd: Esd, writing: Writing) -> Iterator[tuple[Flag.Kind, str]]:
    length = sum(map(len, esd.texts))
    seconds = (esd.created_at - writing.started_at).total_seconds()
    if step := flag_measures.repeated_step(esd.texts):
        yield Flag.Kind.REPEATED, f"“{step}” is there more than once."
    if writing.pasted >= PASTED_SHARE * length:
        yield Flag.Kind.PASTED, f"{writing.pasted} characters were pasted, and the steps have {length}."
    if seconds < max(length / FASTEST_CHARACTERS_A_SECOND, FEWEST_SECONDS_A_STEP * len(esd.steps)):
        yield Flag.Kind.FAST, f"{len(esd.steps)} steps of {length} characters in all took {seconds:.0f} s."


def request_screening(scenario: Scenario) -> None:
    enqueue(SCREEN_JOB, scenario.project_id, f"Screen new ESDs of “{scenario}”", scenario_id=scenario.pk)


def screen_esds(scenario_id: int) -> None:
    """The flags that need other ESDs or the sentence model."""
    unscreened = Esd.objects.filter(scenario=scenario_id, writing__screened=False)
    esds = list(unscreened.select_related("scenario").order_by("pk"))
    # Copies come first, so that they are flagged even where the model cannot be loaded.
    for esd in esds:
        _flag_copy(esd)
    for esd in esds:
        peers = esd.scenario.esds.filter(excluded=False).exclude(pk=esd.pk)
        peers = peers.exclude(flags__decided=False).order_by("pk")[: flag_measures.MOST_PEERS]
        off_topic = flag_measures.is_off_topic(esd.texts, esd.scenario.name, [peer.texts for peer in peers])
        with transaction.atomic():
            if off_topic:
                add_flag(esd, Flag.Kind.OFF_TOPIC, "It reads unlike the scenario's name and its other ESDs.")
            Writing.objects.filter(esd=esd).update(screened=True)


def _flag_copy(esd: Esd) -> None:
    earlier = Esd.objects.filter(Q(scenario=esd.scenario) | Q(author=esd.author), pk__lt=esd.pk)
    sources: list[tuple[list[str], str, Esd | None]] = [
        (other.texts, f"{other.name} of “{other.scenario}”", other)
        for other in earlier.select_related("scenario").order_by("pk")
    ]
    sources += [(list(example.steps), "the example that workers see", None) for example in EXAMPLES]
    for texts, name, original in sources:
        if (share := flag_measures.copied_share(esd.texts, texts)) >= flag_measures.COPIED_SHARE:
            add_flag(esd, Flag.Kind.COPY, f"{share:.0%} of its steps are also in {name}.", original)
            return


def flag_authors_esds(worker: Worker) -> None:
    """Flag, not exclude, an excluded worker's ESDs: one who answered badly may have written well."""
    for esd in worker.esds.filter(excluded=False):
        add_flag(esd, Flag.Kind.AUTHOR, "Its author was excluded after writing it.")


def unflag_authors_esds(worker: Worker) -> None:
    Flag.objects.filter(esd__author=worker, esd__excluded=False, kind=Flag.Kind.AUTHOR).delete()
