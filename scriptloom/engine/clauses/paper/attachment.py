"""The published choice of antecedent: a rule for appositives, and Winnow after "NP1 Prep NP2"."""

from collections.abc import Mapping
from dataclasses import dataclass

from scriptloom.engine.clauses.lexicon import ANIMATE, noun_class
from scriptloom.engine.clauses.openings import Opening, verb_number
from scriptloom.engine.clauses.paper.winnow import prefers_wide
from scriptloom.engine.clauses.phrases import (
    Chunk,
    appositive_chain,
    chunk_above,
    chunk_at,
    chunk_before,
    determiner,
    is_head,
    is_plural,
    preposition_before,
)
from scriptloom.engine.clauses.values import Word, Words
from scriptloom.engine.clauses.word_lists import PARTITIVES

# How often the paper found local attachment after each preposition, for who and for which.
LOCAL_SHARES = {
    "about": (0.58, 0.43), "against": (0.53, 0.47), "among": (0.62, 0.42), "as": (0.57, 0.43),
    "at": (0.46, 0.57), "before": (0.51, 0.52), "between": (0.75, 0.41), "by": (0.63, 0.43),
    "during": (0.44, 0.56), "for": (0.55, 0.50), "from": (0.62, 0.53), "in": (0.52, 0.52),
    "into": (0.51, 0.51), "like": (0.39, 0.54), "near": (0.50, 0.50), "of": (0.52, 0.52),
    "on": (0.62, 0.49), "over": (0.61, 0.50), "to": (0.66, 0.61), "under": (0.34, 0.54),
    "with": (0.52, 0.51), "without": (0.37, 0.54),
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Attachment:
    head: int | None
    rule: str


def attach(
    words: Words, opening: Opening, weights: Mapping[str, float], *, extra_rules: bool = True
) -> Attachment:
    """`extra_rules` are the two from the paper's error analysis, on proper nouns and on partitives."""
    last = chunk_before(words, opening.before + 1)
    if last is None:
        heads = (index for index in range(opening.before, -1, -1) if is_head(words, index))
        about_clause = family(words, opening) == "which" and not opening.restrictive
        return Attachment(None if about_clause else next(heads, None), "no noun")
    chain = appositive_chain(words, last)
    if len(chain) > 1 and opening.mark:
        last = described_phrase(words, chain)
        if last != chain[0][-1] or len(chain[0]) == 1:
            return Attachment(last.head, "appositives")
    first = chunk_above(words, last)
    if first is None:
        return Attachment(last.head, "one noun")
    if extra_rules and words[first.head].lemma in PARTITIVES and words[first.head + 1].lower == "of":
        return Attachment(last.head, "partitive")
    if extra_rules and opening.restrictive and words[first.head].is_name != words[last.head].is_name:
        return Attachment(first.head if words[last.head].is_name else last.head, "proper noun")
    fitting = [chunk for chunk in (first, last) if _fits(words[chunk.head], family(words, opening))]
    if len(fitting) == 1:
        return Attachment(fitting[0].head, "word class")
    wide = prefers_wide(weights, winnow_features(words, opening, first.head, last.head))
    return Attachment(first.head if wide else last.head, "winnow")


def family(words: Words, opening: Opening) -> str:
    return "who" if words[opening.pronoun].lower.startswith("who") else "which"


def described_phrase(words: Words, chain: list[list[Chunk]]) -> Chunk:
    """The phrase of a chain of appositives that the others describe."""
    # Only the last chunk of the first phrase stands in apposition: "a letter from Ada, the chair".
    phrases = [chain[0][-1:], *chain[1:]]
    names = [phrase for phrase in phrases if words[phrase[0].head].is_name]
    if len(names) > 1:
        names = [name for name in names if name is phrases[0] or name[0].start < name[-1].head]
    without_preposition = [name for name in names if len(name) == 1]
    at_an_end = [name for name in names if name is phrases[0] or name is phrases[-1]]
    for choice in (names, without_preposition, at_an_end):
        if len(choice) == 1:
            return choice[0][0]
    return phrases[0][0]


def winnow_features(words: Words, opening: Opening, first: int, second: int) -> list[str]:
    """Each is named for its pronoun, which keeps the classifiers for who and which apart."""
    features = ["always"]
    if opening.restrictive:
        features.append("restrictive")
    for place, head in (("first", first), ("second", second)):
        features.append(f"{place} {noun_class(words[head])}")
        if words[head].is_name:
            features.append(f"{place} proper")
        if (kind := determiner(words, chunk_at(words, head))) != "indefinite":
            features.append(f"{place} determiner {kind}")
        if not is_plural(words[head]):
            features.append(f"{place} singular")
    if number := verb_number(words, opening):
        features.append(f"verb {number}")
    preposition = preposition_before(words, chunk_at(words, second))
    if preposition is not None and (side := favoured(words[preposition].lower, family(words, opening))):
        features.append(f"preposition favours {side}")
    return [f"{family(words, opening)}: {feature}" for feature in features]


def favoured(preposition: str, pronoun: str) -> str:
    """ "local" or "wide"; nothing for a preposition that the paper does not list."""
    if preposition not in LOCAL_SHARES:
        return ""
    return "local" if LOCAL_SHARES[preposition][pronoun == "which"] > 0.5 else "wide"


def _fits(noun: Word, pronoun: str) -> bool:
    kind = noun_class(noun)
    return kind in ANIMATE or kind == "none" if pronoun == "who" else kind != "person"
