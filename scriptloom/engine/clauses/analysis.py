"""From a text to its sentences, each with its clauses and its rewrite."""

import importlib.util
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from scriptloom.engine.clauses.constructions.kinds import read_kinds
from scriptloom.engine.clauses.constructions.splits import find_constructions, may_have, rewrite_with
from scriptloom.engine.clauses.decisions import PARSERS, Case, decide
from scriptloom.engine.clauses.encoder.parser import EncoderParse, parse_sentence
from scriptloom.engine.clauses.openings import HAS_PRONOUN, find_openings
from scriptloom.engine.clauses.parses import Size, parse_with_each
from scriptloom.engine.clauses.rewrite.located_clause import clause_end
from scriptloom.engine.clauses.rewrite.refusals import refusal
from scriptloom.engine.clauses.segmentation import Segment, segment
from scriptloom.engine.clauses.trees import Parse
from scriptloom.engine.clauses.values import (
    DEFAULT_METHOD,
    METHODS,
    THRESHOLDS,
    Analysis,
    Arc,
    Clause,
    Kind,
    Method,
    Sentence,
    index_at,
)
from scriptloom.engine.clauses.weights import Weights, shipped_weights
from scriptloom.engine.errors import InputError
from scriptloom.engine.language.pipelines import load_pipeline

UNSURE = "the confidence is below the threshold"
NOT_ASKED = "relative clauses were not asked for"

_PARSED_AT_ONCE = 8_000
_HELD_AT_ONCE = 200_000


def accurate_is_installed() -> bool:
    """Loads nothing. The model itself is fetched on first use."""
    return all(importlib.util.find_spec(module) for module in ("torch", "spacy_curated_transformers"))


def analyse(
    text: str,
    *,
    method: Method | None = None,
    threshold: float | None = None,
    weights: Weights | None = None,
    kinds: str | Iterable[str] = "relative",
    lines: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Sentence]:
    """Every sentence in order, a batch at a time. `progress` is told the characters done and their total."""
    if method is None:
        method = weights.method if weights else DEFAULT_METHOD
    if method not in METHODS:
        raise InputError(f"the method must be one of {', '.join(METHODS)}, not {method!r}")
    threshold = THRESHOLDS[method] if threshold is None else threshold
    if not 0 <= threshold <= 1:
        raise InputError(f"the threshold must be between 0 and 1, not {threshold}")
    if weights and weights.method != method:
        raise InputError(f"the weights are for the method {weights.method}, not {method}")
    asked = read_kinds(kinds)
    if method == "accurate":
        load_pipeline("trf")  # A missing extra is reported before any result.
    parts = segment(text, lines=lines)
    return _sentences(text, parts, weights or shipped_weights(method), threshold, asked, progress)


def judge(
    part: Segment,
    parses: Mapping[Size, Parse],
    weights: Weights,
    threshold: float,
    kinds: tuple[Kind, ...] = ("relative",),
) -> Sentence:
    """Find what a sentence has to split, and split what is safe. With no pronoun it needs no `parses`."""
    analysis = _analysis(part, parses, kinds)
    clauses = _clauses(analysis, parses, weights) if parses else []
    constructions = find_constructions(analysis, kinds)
    reasons = {
        clause.pronoun: refusal(analysis, clause.decision) if "relative" in kinds else NOT_ASKED
        for clause in clauses
    } | {each.marker: each.reason for each in constructions}
    confidences = {clause.pronoun: clause.confidence for clause in clauses}
    confidences |= {each.marker: each.confidence for each in constructions}
    reasons |= {key: UNSURE for key, each in confidences.items() if each < threshold and not reasons[key]}
    rewritten = rewrite_with(
        analysis,
        [clause.decision for clause in clauses if not reasons[clause.pronoun]],
        [each for each in constructions if not reasons[each.marker]],
    )
    reasons |= rewritten.failures
    return Sentence(
        part.start,
        part.end,
        part.text,
        rewritten.text,
        rewritten.sentences,
        tuple(
            replace(each, split=not reasons[each.pronoun], reason=reasons[each.pronoun]) for each in clauses
        ),
        analysis,
        tuple(
            replace(each, split=not reasons[each.marker], reason=reasons[each.marker])
            for each in constructions
        ),
    )


def _analysis(part: Segment, parses: Mapping[Size, Parse], kinds: tuple[Kind, ...]) -> Analysis:
    """Whatever the method, other kinds than relative clauses are read off the encoder's tree."""
    first = next(iter(parses.values()), None)
    if first and not may_have(part.text, kinds):
        return Analysis(part.text, first.words, part.open_quote, part.following, (), part.shared_surnames)
    parse = first if isinstance(first, EncoderParse) else parse_sentence(part.text)
    arcs = tuple(
        Arc(head, relation, round(parse.head_chance(index) * parse.relation_chances[index], 3))
        for index, (head, relation) in enumerate(zip(parse.ud.heads, parse.ud.relations, strict=True))
    )
    return Analysis(
        part.text, (first or parse).words, part.open_quote, part.following, arcs, part.shared_surnames
    )


def _sentences(
    text: str,
    parts: Iterator[Segment],
    weights: Weights,
    threshold: float,
    kinds: tuple[Kind, ...],
    progress: Callable[[int, int], None] | None,
) -> Iterator[Sentence]:
    for batch in _batches(parts, kinds):
        wanted = list(dict.fromkeys(part.text for part in batch if _has_pronoun(part)))
        parses = (
            dict(zip(wanted, parse_with_each(wanted, PARSERS[weights.method]), strict=True)) if wanted else {}
        )
        for part in batch:
            if _needs_parse(part, kinds):
                yield judge(part, parses.get(part.text, {}), weights, threshold, kinds)
            else:
                yield Sentence(part.start, part.end, part.text, part.text, (part.text,))
        if progress:
            progress(batch[-1].end, len(text))
    if progress:
        progress(len(text), len(text))


def _has_pronoun(part: Segment) -> bool:
    return not part.is_code and bool(HAS_PRONOUN.search(part.text))


def _needs_parse(part: Segment, kinds: tuple[Kind, ...]) -> bool:
    return _has_pronoun(part) or (not part.is_code and may_have(part.text, kinds))


def _batches(parts: Iterator[Segment], kinds: tuple[Kind, ...]) -> Iterator[Sequence[Segment]]:
    batch: list[Segment] = []
    to_parse = 0
    for part in parts:
        batch.append(part)
        to_parse += len(part.text) * _needs_parse(part, kinds)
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
