"""Short, distinct labels for events, each taken from one of the event's own steps."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from scriptloom.engine.scripts.values import Description

MAX_LENGTH = 48
COMFORTABLE_WORDS = 4
COST_PER_EXTRA_WORD = 0.04
# A bare verb ("remove") overlaps with every paraphrase, but says too little where others name its object.
BARE_WORD_COST = 0.15
# For each word after the verb that no other step of the event has, and again if the scenario has no other
# use of it. Such a word is one person's detail, as in "find grandma's recipe card".
OWN_WORD_COST = 0.06
# The same wording from several people is unlikely to hold a typing error.
REPEAT_BONUS = 0.08
# People start with the verb, so the usual first word tells "go to the stop" from "the bus stops".
OPENING_BONUS = 0.25
CUT_COST = 0.2
# Below this share of the best score, a wording misleads more than a numbered label does.
FALLBACK_FLOOR = 0.5
# Shorter words are often one letter from another real word.
SHORTEST_CHECKED_WORD = 4
# A word that is used more often than this in a scenario is no typing error.
MOST_USES_OF_A_TYPO = 3
# For a word that is used once and looks like a commoner one in another event: it may well be a real word.
LOOKALIKE_COST = 0.1
# Every round of a study labels the same steps again.
REMEMBERED_WORDINGS = 10_000

WORD = re.compile(r"\w+(?:['’]\w+)?")
OPENING = re.compile(
    r"^(?:(?:and|then|first|firstly|next|now|finally|lastly|also|just|after that),? "
    r"|(?:i|you|we) (?:(?:will|would|should|must|can|need to|have to) )?(?!am |are |do not ))+(?=\w)"
)
ASIDE = re.compile(r" ?\([^()]*\)")
# At least two words, up to where a long step goes on to a second action or a reason.
FIRST_CLAUSE = re.compile(r"(\S+ .+?)(?:[,;.] | (?:and then|then|so|until|while|because|if|when|by) )")
FILLERS = frozenset({"a", "an", "the", "your", "my", "some", "it", "them", "of", "to", "and", "for", "with"})
DOUBLED = re.compile(r"\b(\w+) \1\b")
SAME_WORDS = {"into": "in", "onto": "on"}
ENDING = re.compile(r"(?<=\w\w\w)(?:ing|ed|es|e|s)$")


def choose_labels(events: Sequence[Sequence[Description]], given: dict[int, str]) -> list[str]:
    """A label for each event. Those in `given`, by index, keep theirs; then larger events choose first."""
    labels = dict(given)
    taken = {_content_stems(label) for label in given.values()}
    repeats: Counter[str] = Counter()
    uses = _word_uses(description for event in events for description in event)
    lookalikes = {word for word in _outnumbered(uses, uses) if uses[word] == 1}
    for index in sorted(range(len(events)), key=lambda index: -len(events[index])):
        if index not in labels:
            labels[index] = _first_free(_ranked_wordings(events[index], uses, lookalikes), taken, repeats)
            taken.add(_content_stems(labels[index]))
    return [labels[index] for index in range(len(events))]


def _first_free(wordings: list[str], taken: set[frozenset[str]], repeats: Counter[str]) -> str:
    for wording in wordings:
        if _content_stems(wording) not in taken:
            return wording
    best = wordings[0]
    while True:
        repeats[best] += 1
        numbered = f"{best} ({repeats[best] + 1})"
        if _content_stems(numbered) not in taken:
            return numbered


def _ranked_wordings(
    descriptions: Sequence[Description], uses: Counter[str], lookalikes: set[str]
) -> list[str]:
    """The event's wordings that could stand for it, best first: typical of the rest, short and well spelt.

    `uses` counts the scenario's words, and `lookalikes` holds those that may be typing errors.
    """
    counts = Counter(_tidy(description.text) for description in descriptions)
    total = counts.total()
    stems_by_wording = {wording: _content_stems(wording) for wording in counts}
    steps_with = Counter(stem for wording in counts.elements() for stem in stems_by_wording[wording])
    openings = Counter(_first_stem(wording) for wording in counts.elements())
    usual_size = sum(len(stems_by_wording[wording]) * count for wording, count in counts.items()) / total

    def score(wording: str) -> float:
        stems = stems_by_wording[wording]
        overlap = 2 * sum(steps_with[stem] for stem in stems) / total / (len(stems) + usual_size)
        own_words = sum(steps_with[stem] == 1 for stem in stems - {_first_stem(wording)})
        own_words += sum(uses[word] == 1 for word in WORD.findall(wording)[1:] if word not in FILLERS)
        extra_words = max(0, len(wording.split()) - COMFORTABLE_WORDS)
        bare = len(stems) == 1 and counts[wording] < total / 3
        repeated = 1 - 1 / counts[wording]
        merit = overlap + REPEAT_BONUS * repeated + OPENING_BONUS * openings[_first_stem(wording)] / total
        flaws = COST_PER_EXTRA_WORD * extra_words + BARE_WORD_COST * bare + CUT_COST * wording.endswith("…")
        lookalike = not lookalikes.isdisjoint(WORD.findall(wording))
        return merit - flaws - OWN_WORD_COST * own_words - LOOKALIKE_COST * lookalike

    typos = _outnumbered(_word_uses(descriptions), uses)
    clean = [
        wording
        for wording in counts
        if typos.isdisjoint(WORD.findall(wording)) and not DOUBLED.search(wording)
    ]
    scores = {wording: score(wording) for wording in clean or counts}
    best, *others = sorted(scores, key=lambda wording: (-scores[wording], len(wording), wording))
    return [best, *(wording for wording in others if scores[wording] >= FALLBACK_FLOOR * scores[best])]


def _word_uses(descriptions: Iterable[Description]) -> Counter[str]:
    return Counter(word for description in descriptions for word in WORD.findall(description.text.lower()))


def _outnumbered(among: Iterable[str], uses: Counter[str]) -> set[str]:
    """Seldom used words that are one slip of the finger from a commoner one, and not just a form of it."""

    def variants(word: str) -> set[str]:
        # Two words share a variant if a letter is missing, added, wrong, or swapped with its neighbour.
        return {word, *(word[:place] + word[place + 1 :] for place in range(len(word)))}

    commonest: dict[str, str] = {}
    words = [word for word in among if word.isalpha() and len(word) <= MAX_LENGTH]
    words.sort(key=lambda word: (-uses[word], word))
    for word in words:
        for variant in variants(word):
            commonest.setdefault(variant, word)
    return {
        word
        for word in words
        if len(word) >= SHORTEST_CHECKED_WORD and uses[word] <= MOST_USES_OF_A_TYPO
        for other in map(commonest.__getitem__, variants(word))
        if uses[other] > uses[word] and word not in {f"{other}s", f"{other}d"} and other != f"{word}s"
    }


@lru_cache(maxsize=REMEMBERED_WORDINGS)
def _tidy(text: str) -> str:
    """The step as a lower-case instruction of at most `MAX_LENGTH` characters."""
    plain = " ".join(text.lower().split())
    wording = OPENING.sub("", ASIDE.sub("", plain).strip(" .,;:!")) or plain or "(empty)"
    wording = re.sub(r"(?<!\S)i(?![^\s'’])", "I", wording)
    if len(wording) > MAX_LENGTH and (clause := FIRST_CLAUSE.match(wording)):
        wording = clause[1]
    if len(wording) <= MAX_LENGTH:
        return wording
    return textwrap.wrap(wording, MAX_LENGTH - 1)[0].rstrip(" .,;:") + "…"


def _first_stem(wording: str) -> str:
    return ENDING.sub("", wording.split()[0])


@lru_cache(maxsize=REMEMBERED_WORDINGS)
def _content_stems(wording: str) -> frozenset[str]:
    """Crude stems of the words that matter, so that "get the pans" and "get a pan" count as one label."""
    words = (SAME_WORDS.get(word, word) for word in WORD.findall(wording.lower()) if word not in FILLERS)
    return frozenset(ENDING.sub("", word) for word in words) or frozenset({wording.lower()})
