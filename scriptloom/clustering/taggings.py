"""Tagging stories with a scenario's script. A job does it, since web processes load no language model."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import timedelta
from hashlib import sha256

from django.db import transaction
from django.utils import timezone

from scriptloom.annotation.models import Scenario
from scriptloom.clustering.current_script import shown_script
from scriptloom.clustering.models import Tagging
from scriptloom.engine.files.limits import MAX_STORY_LENGTH
from scriptloom.engine.scripts.formats import script_to_dict
from scriptloom.engine.scripts.values import Script
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.errors import RefusedError

TAG_JOB = JobName("clustering.tag")
KEPT_FOR = timedelta(days=7)


def request_tags(scenario: Scenario, text: str) -> Tagging:
    """Asking again costs nothing, unless the script has changed or the job has failed."""
    if not text.strip():
        raise RefusedError("Give the text of a story.")
    if len(text) > MAX_STORY_LENGTH:
        raise RefusedError(f"A story can have at most {MAX_STORY_LENGTH:,} characters.")
    script = shown_script(scenario)
    if script is None:
        raise RefusedError(f"“{scenario.name}” has no script yet.")
    current, now = _checksum(script), timezone.now()
    with transaction.atomic():
        tagging, _ = scenario.taggings.update_or_create(
            checksum=_checksum(text), defaults={"text": text, "requested_at": now}
        )
        Tagging.objects.filter(
            scenario__project=scenario.project_id, requested_at__lt=now - KEPT_FOR
        ).delete()
        if tagging.script_checksum != current:
            title = f"Tag stories with “{scenario.name}”"
            tagging.job = enqueue(TAG_JOB, scenario.project_id, title, scenario_id=scenario.pk)
            tagging.result, tagging.script_checksum = None, ""
            tagging.save()
    return tagging


def is_outdated(tagging: Tagging, script: Script | None) -> bool:
    return tagging.result is not None and tagging.script_checksum != _checksum(script)


def tag_waiting_stories(scenario: Scenario, report: Callable[[float, str], None]) -> None:
    # Imported here so that web processes, which import this module too, do not load gensim.
    from scriptloom.engine.scripts.stories.tagger import tag_stories

    waiting = list(scenario.taggings.filter(result__isnull=True).order_by("pk"))
    if not waiting:
        return
    script = shown_script(scenario)
    if script is None:
        raise RefusedError(f"“{scenario.name}” no longer has a script.")
    report(0.1, "Tagging")
    checksum = _checksum(script)
    for tagging, story in zip(waiting, tag_stories([one.text for one in waiting], script), strict=True):
        result = {name: asdict(story)[name] for name in ("tags", "implied", "next")}
        Tagging.objects.filter(pk=tagging.pk).update(result=result, script_checksum=checksum)
        report(story.story / len(waiting), "Tagging")


def _checksum(value: Script | str | None) -> str:
    # A script's own repr is only a summary.
    whole = script_to_dict(value) if isinstance(value, Script) else value
    return sha256(ascii(whole).encode()).hexdigest()
