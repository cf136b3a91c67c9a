"""Joining the scenarios of several files."""

import unicodedata
from collections.abc import Container, Iterable
from dataclasses import replace

from scriptloom.engine.files.limits import MAX_NAME_LENGTH
from scriptloom.engine.files.records import clean_name, quoted
from scriptloom.engine.scripts.formats.read_result import Reading, counted
from scriptloom.engine.scripts.values import Esd, Scenario


def join_scenarios(parts: Iterable[tuple[str, Scenario]]) -> Reading[list[Scenario]]:
    """Join scenarios of one name. Each comes with the prefix for those of its ESD ids that are taken."""
    joined: dict[str, dict[str, Esd]] = {}
    warnings = []
    for prefix, scenario in parts:
        esds = joined.setdefault(scenario.name, {})
        taken = {*esds, *(esd.id for esd in scenario.esds)}
        changes = []
        for esd in scenario.esds:
            name = esd.id
            if name in esds:
                name = free_id(esd.id, prefix, taken)
                taken.add(name)
                changes.append(f"{quoted(esd.id)} is now {quoted(name)}")
            esds[name] = replace(esd, id=name)
        if changes:
            warnings.append(
                f"{scenario.name}: {counted(len(changes), 'ESD')} from {quoted(prefix)} got a prefix "
                f"because the id was taken: {changes[0]}{', and so on' if changes[1:] else ''}"
            )
    spellings: dict[str, str] = {}
    for name in joined:
        if (first := spellings.setdefault(loose_spelling(name), name)) != name:
            warnings.append(
                f"{quoted(first)} and {quoted(name)} are two scenarios; spell them alike to join them"
            )
    for name, esds in joined.items():
        warnings += look_alike_ids(name, esds)
    return Reading([Scenario(name, tuple(esds.values())) for name, esds in joined.items()], tuple(warnings))


def loose_spelling(name: str) -> str:
    """Blind to letter case, a final stop and full-width letters."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".。 ")


def look_alike_ids(scenario: str, ids: Iterable[str], *, earlier: Iterable[str] = ()) -> list[str]:
    """A warning, if any of the ids is probably another of them, or an earlier one, mistyped."""
    spellings = {loose_spelling(name): name for name in earlier}
    pairs = [
        (first, name) for name in ids if (first := spellings.setdefault(loose_spelling(name), name)) != name
    ]
    if not pairs:
        return []
    more = f" (and {counted(len(pairs) - 1, 'more such pair')})" if pairs[1:] else ""
    return [
        f"in {quoted(scenario)}, the ids {quoted(pairs[0][0])} and {quoted(pairs[0][1])} make two ESDs"
        f"{more}; if they are one, spell them alike"
    ]


def free_id(esd: str, prefix: str, taken: Container[str]) -> str:
    """`prefix:esd`, or `prefix-2:esd` and so on if that is taken too."""
    prefix = clean_name(prefix)[:60]
    name, count = f"{prefix}:{esd}"[:MAX_NAME_LENGTH].strip(), 1
    while name in taken:
        count += 1
        name = f"{prefix}-{count}:{esd}"[:MAX_NAME_LENGTH].strip()
    return name
