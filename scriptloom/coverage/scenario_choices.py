"""The scenarios that a sample's annotators will choose from: leaving some out, and merging others."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count

from scriptloom.annotation.models import Esd
from scriptloom.coverage.models import Sample
from scriptloom.coverage.similar_names import name_key
from scriptloom.platform.errors import RefusedError


@dataclass(frozen=True, slots=True)
class Entry:
    """One scenario, or several merged. The one with the most ESDs comes first."""

    ids: list[int]
    names: list[str]
    esds: int
    left_out: bool


def entries_of(sample: Sample) -> list[Entry]:
    """Of the project's scenarios as they are now, by name."""
    names = dict(sample.project.scenarios.values_list("pk", "name"))
    in_use = Esd.objects.filter(scenario__project=sample.project_id, excluded=False)
    esds = defaultdict(int, in_use.values_list("scenario").annotate(Count("pk")))
    group_of = {each: group[0] for group in sample.merged for each in group}
    groups = defaultdict(list)
    for each in sorted(names, key=lambda each: (-esds[each], each)):
        groups[group_of.get(each, each)].append(each)
    left_out = set(sample.left_out)
    entries = [
        Entry(ids, [names[each] for each in ids], sum(esds[each] for each in ids), ids[0] in left_out)
        for ids in groups.values()
    ]
    return sorted(entries, key=lambda entry: entry.names[0].casefold())


def lookalikes(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Those whose names differ only in articles and endings."""
    by_key = defaultdict(list)
    for entry in entries:
        if not entry.left_out:
            by_key[name_key(entry.names[0])].append(entry)
    return [group for group in by_key.values() if len(group) > 1]


def locked_draft(sample: Sample) -> Sample:
    draft = Sample.objects.select_for_update(no_key=True).filter(pk=sample.pk, state=Sample.State.DRAFT)
    if (found := draft.first()) is None:
        raise RefusedError("Annotation has started, so this sample's scenarios are fixed.")
    return found


@transaction.atomic
def leave_out(sample: Sample, scenario_ids: Collection[int]) -> None:
    sample = locked_draft(sample)
    sample.left_out = sorted({*sample.left_out, *_with_merged(sample, scenario_ids)})
    sample.save(update_fields=["left_out"])


@transaction.atomic
def merge(sample: Sample, scenario_ids: Collection[int]) -> None:
    """For this sample only: the project's scenarios and their scripts stay apart."""
    sample = locked_draft(sample)
    ids = _with_merged(sample, scenario_ids)
    if len(ids) < 2:
        raise RefusedError("Tick at least two scenarios to merge.")
    _forget(sample, ids)
    sample.merged.append(sorted(ids))
    sample.save(update_fields=["left_out", "merged"])


@transaction.atomic
def put_back(sample: Sample, scenario_ids: Collection[int]) -> None:
    """Each is on the list again, by itself."""
    sample = locked_draft(sample)
    _forget(sample, _with_merged(sample, scenario_ids))
    sample.save(update_fields=["left_out", "merged"])


def _with_merged(sample: Sample, scenario_ids: Collection[int]) -> set[int]:
    ticked = set(scenario_ids)
    ids = {each for entry in entries_of(sample) if ticked.intersection(entry.ids) for each in entry.ids}
    if not ids:
        raise RefusedError("Tick some scenarios first.")
    return ids


def _forget(sample: Sample, ids: set[int]) -> None:
    sample.left_out = [each for each in sample.left_out if each not in ids]
    sample.merged = [group for group in sample.merged if ids.isdisjoint(group)]
