"""Finding a sentence's constructions, and rewriting it for any of them. No language model is needed."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from scriptloom.engine.clauses.constructions import (
    appositions,
    concessions,
    coordination,
    semicolons,
    verb_phrases,
    where_when,
)
from scriptloom.engine.clauses.constructions.proposals import Finder, Proposal
from scriptloom.engine.clauses.constructions.syntax import Syntax
from scriptloom.engine.clauses.rewrite.sentences import Rewrite, rewrite
from scriptloom.engine.clauses.values import Analysis, Construction, Decision, Kind

NO_WORDING = "there is no way to word this split"

# With each finder, what a sentence must hold to be worth parsing for it.
_FINDERS: dict[Kind, tuple[Finder, re.Pattern[str]]] = {
    "coordination": (coordination.find, re.compile(r"\s(?:and|but|yet|so)\b|[—–-](?:and|but)\b")),
    "verb-phrase": (verb_phrases.find, re.compile(r"\s(?:and|but|yet)\b")),
    "apposition": (appositions.find, re.compile(r"[,—–]|--| - ")),
    "where-when": (where_when.find, re.compile(r"\swhe(?:re|n)\b")),
    "concession": (concessions.find, re.compile(r"though\b|whereas\b", re.IGNORECASE)),
    "semicolon": (semicolons.find, re.compile(";")),
}


def may_have(text: str, kinds: Collection[Kind]) -> bool:
    return any(sign.search(text) for kind, (_, sign) in _FINDERS.items() if kind in kinds)


def find_constructions(analysis: Analysis, kinds: Collection[Kind]) -> list[Construction]:
    """In the order of the text. None is split yet, and `reason` says if a rule forbids it."""
    found = (
        Construction(
            kind, analysis.words[each.marker].span, each.span, round(each.chance, 3), False, each.refusal
        )
        for kind, each in _proposals(analysis, kinds)
    )
    return sorted(found, key=lambda each: each.marker)


def rewrite_with(
    analysis: Analysis, decisions: Sequence[Decision], constructions: Sequence[Construction]
) -> Rewrite:
    """Split these clauses and constructions where it can be done, whether or not a rule advises it."""
    wanted = {(each.kind, each.marker) for each in constructions}
    edits = {
        marker: each.edit
        for kind, each in _proposals(analysis, {kind for kind, _ in wanted})
        if each.edit and (kind, marker := analysis.words[each.marker].span) in wanted
    }
    rewritten = rewrite(analysis, decisions, edits)
    unworded = {each.marker: each.reason or NO_WORDING for each in constructions if each.marker not in edits}
    return replace(rewritten, failures={**rewritten.failures, **unworded})


def _proposals(analysis: Analysis, kinds: Collection[Kind]) -> Iterator[tuple[Kind, Proposal]]:
    syntax = Syntax(analysis)
    if not syntax.main_clauses:
        return
    for kind, (find, _) in _FINDERS.items():
        if kind in kinds:
            yield from ((kind, proposal) for proposal in find(syntax))
