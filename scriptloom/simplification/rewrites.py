"""Rewriting a sentence for some of its splits, also where it has been reworded by hand."""

from collections.abc import Mapping
from itertools import pairwise

from scriptloom.engine.clauses.constructions.splits import rewrite_with
from scriptloom.engine.clauses.rewrite.sentences import Rewrite
from scriptloom.engine.clauses.values import Analysis, Decision, index_at
from scriptloom.engine.files.changes import Alignment
from scriptloom.simplification.models import Split


def rewrite_splits(analysis: Analysis, decisions: Mapping[Split, Decision]) -> Rewrite:
    return rewrite_with(
        analysis,
        [decision for split, decision in decisions.items() if split.is_relative],
        [split.construction for split in decisions if not split.is_relative],
    )


def leaves_unsplit(wording: str, analysis: Analysis, split: Split) -> bool:
    """Whether a wording still has the words at which the split would cut, such as ", which is"."""
    words = analysis.words
    first = index_at(words, min(split.clause.pronoun[0], split.clause.span[0]))
    joint = analysis.text[words[max(first - 1, 0)].start : words[min(first + 1, len(words) - 1)].end]
    return " ".join(joint.split()) in " ".join(wording.split())


def merged(base: str, one: str, other: str) -> str | None:
    """The base with the changes of both its versions, or None if they change the same words."""
    edits = sorted(
        (edit.start, edit.end, version[edit.new_start : edit.new_end])
        for version in (one, other)
        for edit in Alignment(base, version).edits()
    )
    if any(later[0] < earlier[1] or later[0] == earlier[0] for earlier, later in pairwise(edits)):
        return None
    for start, end, words in reversed(edits):
        base = base[:start] + words + base[end:]
    return base
