"""An upload in figures, as stored JSON: what was understood, and what importing it adds."""

from collections import Counter
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any

from scriptloom.annotation.imports.contents import Contents
from scriptloom.annotation.imports.plan import Plan
from scriptloom.platform.models import Project

_SIMILAR = 0.85
_MOST_WARNINGS = 50
_SAMPLE_STEPS = 12


def describe_plan(
    project: Project, contents: Contents, names: Mapping[str, str], plan: Plan
) -> dict[str, Any]:
    existing = set(project.scenarios.values_list("name", flat=True))
    warnings = plan.warnings[:_MOST_WARNINGS]
    if more := len(plan.warnings) - len(warnings):
        warnings.append(f"and {more:,} more")
    return {
        "files": [{"name": name, "kind": kind, "count": count} for name, kind, count in contents.files],
        "scenarios": _scenarios(contents, names, existing),
        "new": {
            "scenarios": len(plan.scenario_names - existing),
            "esds": len(plan.esds),
            "answers": len(plan.answers) + len(plan.changed_answers),
            "gold": len(plan.gold),
        },
        "known": {"esds": plan.known["esds"], "answers": plan.known["answers"], "gold": plan.known["gold"]},
        "warnings": warnings,
    }


def _scenarios(contents: Contents, names: Mapping[str, str], existing: set[str]) -> list[dict[str, Any]]:
    esds: Counter[str] = Counter()
    samples: dict[str, list[str]] = {}
    for _, scenario in contents.parts:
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
