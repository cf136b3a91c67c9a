"""From a text to its sentences, each with its clauses and its rewrite."""

import importlib.util
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from scriptloom.engine.clauses.decisions import PARSERS, Case, decide
from scriptloom.engine.clauses.openings import HAS_PRONOUN, find_openings
from scriptloom.engine.clauses.parses import Size, parse_with_each
from scriptloom.engine.clauses.rewrite.located_clause import clause_end
from scriptloom.engine.clauses.rewrite.refusals import refusal
from scriptloom.engine.clauses.rewrite.sentences import rewrite
from scriptloom.engine.clauses.segmentation import Segment, segment
from scriptloom.engine.clauses.trees import Parse
from scriptloom.engine.clauses.values import (
    METHODS,
    THRESHOLDS,
    Analysis,
    Clause,
    Method,
    Sentence,
    index_at,
)
from scriptloom.engine.clauses.weights import Weights, shipped_weights
from scriptloom.engine.errors import InputError
from scriptloom.engine.language.pipelines import load_pipeline

UNSURE = "the confidence is below the threshold"

_PARSED_AT_ONCE = 8_000
_HELD_AT_ONCE = 200_000


def accurate_is_installed() -> bool:
    """Loads nothing. The model itself is fetched on first use."""
    return all(importlib.util.find_spec(module) for module in ("torch", "spacy_curated_transformers"))


def analyse(
    text: str,
    *,
    method: Method = "hybrid",
    threshold: float | None = None,
    weights: Weights | None = None,
    lines: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Sentence]:
    """Every sentence in order, a batch at a time. `progress` is told the characters done and their total."""
    if method not in METHODS:
        raise InputError(f"the method must be one of {', '.join(METHODS)}, not {method!r}")
    threshold = THRESHOLDS[method] if threshold is None else threshold
    if not 0 <= threshold <= 1:
        raise InputError(f"the threshold must be between 0 and 1, not {threshold}")
    if weights and weights.method != method:
        raise InputError(f"the weights are for the method {weights.method}, not {method}")
    if method == "accurate":
        load_pipeline("trf")  # A missing extra is reported before any result.
    return _sentences(text, weights or shipped_weights(method), threshold, lines, progress)


def judge(part: Segment, parses: Mapping[Size, Parse], weights: Weights, threshold: float) -> Sentence:
    """Decide each clause of a parsed sentence, and split those that are safe."""
    analysis = Analysis(part.text, next(iter(parses.values())).words, part.open_quote, part.following)
    clauses = _clauses(analysis, parses, weights)
    reasons = {
        clause.pronoun: refusal(analysis, clause.decision)
        or (UNSURE if clause.confidence < threshold else None)
        for clause in clauses
    }
    rewritten = rewrite(analysis, [clause.decision for clause in clauses if not reasons[clause.pronoun]])
    reasons |= rewritten.failures
    judged = tuple(
        replace(each, split=not reasons[each.pronoun], reason=reasons[each.pronoun]) for each in clauses
    )
    return Sentence(part.start, part.end, part.text, rewritten.text, rewritten.sentences, judged, analysis)


def _sentences(
    text: str, weights: Weights, threshold: float, lines: bool, progress: Callable[[int, int], None] | None
) -> Iterator[Sentence]:
    for batch in _batches(segment(text, lines=lines)):
        wanted = list(dict.fromkeys(part.text for part in batch if _needs_parse(part)))
        parses = (
            dict(zip(wanted, parse_with_each(wanted, PARSERS[weights.method]), strict=True)) if wanted else {}
        )
        for part in batch:
            if _needs_parse(part):
                yield judge(part, parses[part.text], weights, threshold)
            else:
                yield Sentence(part.start, part.end, part.text, part.text, (part.text,))
        if progress:
            progress(batch[-1].end, len(text))
    if progress:
        progress(len(text), len(text))


def _needs_parse(part: Segment) -> bool:
    return not part.is_code and bool(HAS_PRONOUN.search(part.text))


def _batches(parts: Iterator[Segment]) -> Iterator[Sequence[Segment]]:
    batch: list[Segment] = []
    to_parse = 0
    for part in parts:
        batch.append(part)
        to_parse += len(part.text) * _needs_parse(part)
        if to_parse > _PARSED_AT_ONCE or part.end - batch[0].start > _HELD_AT_ONCE:
            yield batch
            batch, to_parse = [], 0
    if batch:
        yield batch


def _clauses(analysis: Analysis, parses: Mapping[Size, Parse], weights: Weights) -> list[Clause]:
    words = analysis.words
    clauses: list[Clause] = []
    for opening in find_openings(words):
        # ", and who" is about whatever the clause before it is about.
        partners = (each for each in clauses if index_at(words, each.span[1] - 1) >= opening.before)
        partner = next(partners, None) if opening.joined else None
        outcome = decide(Case(parses, opening), weights)
        antecedent = None if outcome.head is None else words[outcome.head].span
        confidence = outcome.confidence(weights)
        if partner:
            antecedent, confidence = partner.antecedent, partner.confidence * outcome.chance_of_end
            # "who …, and which …" cannot both be about one thing.
            confidence *= words[opening.pronoun].lower[:3] == analysis.text[partner.pronoun[0] :][:3].lower()
        span = words[opening.start].start, clause_end(analysis, opening, outcome.last)
        pronoun = words[opening.pronoun].span
        clauses.append(
            Clause(pronoun, antecedent, span, opening.restrictive, round(confidence, 3), False, None)
        )
    return clauses
