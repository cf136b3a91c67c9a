"""An upload in figures, as stored JSON: what was understood, and what importing it adds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from scriptloom.annotation.imports.contents import Contents
from scriptloom.annotation.imports.esd_plan import is_rewording
from scriptloom.annotation.imports.plan import Plan
from scriptloom.annotation.models import Answer, Esd, GoldStep, Upload
from scriptloom.engine.scripts import values

_SIMILAR = 0.85
_MOST_WARNINGS = 50
_SAMPLE_STEPS = 12
_CHANGES_SHOWN = 5


def describe_plan(upload: Upload, contents: Contents, plan: Plan) -> dict[str, Any]:
    existing = set(upload.project.scenarios.values_list("name", flat=True))
    esds = plan.esds
    warnings = plan.warnings[:_MOST_WARNINGS]
    if more := len(plan.warnings) - len(warnings):
        warnings.append(f"and {more:,} more")
    return {
        "files": [{"name": name, "kind": kind, "count": count} for name, kind, count in contents.files],
        "scenarios": _scenarios(contents, upload.names, existing),
        "new": {
            "scenarios": len(plan.scenario_names - existing),
            "esds": len(esds.new) + len(esds.revived) + len(esds.reworded),
            "answers": len(plan.answers) + len(plan.changed_answers),
            "gold": len(plan.gold),
        },
        "known": {"esds": len(esds.known), "answers": plan.known["answers"], "gold": plan.known["gold"]},
        "changed": _changes(upload, esds.changed),
        "tables": list(contents.tables.values()),
        "warnings": warnings,
    }


def _changes(upload: Upload, changed: Sequence[tuple[Esd, values.Esd]]) -> dict[str, Any]:
    """The stored ESDs to which the files give other steps, and what replacing them would affect."""
    rewritten = {row.pk for row, esd in changed if not is_rewording(row, esd)}
    answers = Answer.objects.filter(question__scenario__project=upload.project)
    about = answers.values_list("question__source_esd", "question__target_esd") if rewritten else []
    gold = GoldStep.objects.filter(esd__scenario__project=upload.project)
    texts = {row.pk: (dict(row.steps), {step.text for step in esd.steps}) for row, esd in changed}
    events = [
        texts[pk][0].get(step) in texts[pk][1]
        for pk, step in (gold.values_list("esd", "step") if rewritten else [])
        if pk in rewritten
    ]
    return {
        "count": len(changed),
        "added": 0 if upload.on_change == Upload.OnChange.SKIP else len(changed),
        "reworded": len(changed) - len(rewritten),
        "rewritten": len(rewritten),
        "answers": sum(not rewritten.isdisjoint(pair) for pair in about),
        "gold_kept": sum(events),
        "gold_left": len(events) - sum(events),
        "examples": [
            {
                "scenario": row.scenario.name,
                "id": row.name,
                "stored": [text[:200] for text in row.texts[:_SAMPLE_STEPS]],
                "new": [step.text[:200] for step in esd.steps[:_SAMPLE_STEPS]],
            }
            for row, esd in changed[:_CHANGES_SHOWN]
        ],
    }


def _scenarios(contents: Contents, names: Mapping[str, str], existing: set[str]) -> list[dict[str, Any]]:
    esds: Counter[str] = Counter()
    samples: dict[str, list[str]] = {}
    for scenario in (part.scenario for part in contents.parts):
        esds[scenario.name] += len(scenario.esds)
        samples.setdefault(
            scenario.name, [step.text[:200] for step in scenario.esds[0].steps[:_SAMPLE_STEPS]]
        )
    answers = Counter(answer.question.scenario for answer in contents.answers)
    gold = Counter(step.scenario for step in contents.gold)
    targets = {name: names.get(name, name) for name in contents.scenario_names}
    sharing = Counter(targets.values())
    similar = _similar_names(targets, esds, existing)
    return [
        {
            "name": name,
            "target": target,
            "exists": target in existing,
            "joined": sharing[target] > 1,
            "similar": similar.get(name, ""),
            "esds": esds[name],
            "answers": answers[name],
            "gold": gold[name],
            "sample": samples.get(name, []),
        }
        for name, target in targets.items()
    ]


def _similar_names(targets: Mapping[str, str], sizes: Counter[str], existing: set[str]) -> dict[str, str]:
    """For a name that looks like a misspelling, the larger or stored scenario that it resembles."""
    by_letters = {_letters(name): name for name in sorted(existing)}
    similar = {}
    for name in sorted(targets, key=lambda name: -sizes[name]):
        other = by_letters.setdefault(_letters(targets[name]), targets[name])
        is_new = targets[name] == name and name not in existing
        if (
            is_new
            and other != name
            and SequenceMatcher(None, name.lower(), other.lower()).ratio() >= _SIMILAR
        ):
            similar[name] = other
    return similar


def _letters(name: str) -> str:
    """Blind to case, punctuation and swapped letters, but not to the "un" of "unload the dishwasher"."""
    return "".join(sorted(filter(str.isalnum, name.casefold())))
