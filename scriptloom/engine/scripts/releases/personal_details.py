"""Finding what may identify a person. It errs towards finding, since a researcher decides on each text."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from scriptloom.engine.clauses.lexicon import is_listed
from scriptloom.engine.language.pipelines import load_pipeline
from scriptloom.engine.scripts.releases.phrases import WORD, Phrases

Kind = Literal["e-mail address", "worker’s id", "phone number", "word of yours", "name"]

_START, _END = r"(?<![^\W_])", r"(?![^\W_])"
_PATTERNS: dict[Kind, re.Pattern[str]] = {
    "e-mail address": re.compile(
        _START + r"[\w.+-]{1,64}(?:@| @ | ?[(\[]at[)\]] ?| at (?=[\w-]{1,63} dot ))[\w-]{1,63}"
        r"(?:(?:\.| dot | ?[(\[]dot[)\]] ?)[^\W\d_][\w-]{1,62})+",
        re.IGNORECASE,
    ),
    # Mechanical Turk's, Prolific's, and our pseudonyms, which would tie a text to someone who has withdrawn.
    "worker’s id": re.compile(
        _START + r"(?:A(?=[A-Z]*\d)[A-Z\d]{9,20}|(?-i:A[A-Z]{12,13})|[a-f\d]{24}|worker-[a-f\d]{10})" + _END,
        re.IGNORECASE,
    ),
    "phone number": re.compile(_START + r"\+?\d(?:[ ().-]{0,2}\d){8,14}" + _END),
}
_INTRODUCTION = re.compile(
    r"\b(?:my name is|my name['’]s|mrs?\.?|ms\.?|dr\.|prof\.?) (?P<name>[^\W\d_]+)", re.IGNORECASE
)
_BEFORE_A_SENTENCE = re.compile(r"[.!?:;(/\"'“‘-]")
# A word that this many texts have in lower case, and not as a name, is an ordinary one.
_ORDINARY_USES = 3
# Shorter ids would be found in amounts and temperatures.
_SHORTEST_ID, _SHORTEST_NUMBER = 3, 6


class Detail(NamedTuple):
    kind: Kind
    quote: str


def find_details(
    texts: Sequence[str],
    *,
    own_texts: Collection[str] = (),
    worker_ids: Iterable[str] = (),
    sought: Iterable[str] = (),
    progress: Callable[[float], None] = lambda share: None,
) -> dict[str, list[Detail]]:
    """The details in each text that has any. What is found in one text is looked for in all the others.

    No names are taken from `own_texts`, such as a consent text, which is meant to name its researchers.
    """
    ids = [
        one
        for one in worker_ids
        if len(one) >= (_SHORTEST_ID if any(map(str.isalpha, one)) else _SHORTEST_NUMBER)
    ]
    known: dict[Kind, list[str]] = {
        kind: [match[0] for text in texts for match in pattern.finditer(text)]
        for kind, pattern in _PATTERNS.items()
    }
    # At an open link people choose their ids, and one such as "kim" or "test" may be just a word.
    known["worker’s id"] += (one for one in ids if not one.isalpha())
    known["word of yours"] = list(sought)
    names = _name_words([text for text in texts if text not in own_texts], progress)
    known["name"] = [*names, *filter(str.isalpha, ids)]
    phrases = {kind: Phrases(quotes) for kind, quotes in known.items()}
    found = {}
    for text in texts:
        details = [Detail(kind, quote) for kind, some in phrases.items() for quote in some.found_in(text)]
        if details:
            found[text] = list(dict.fromkeys(details))
    return found


def _name_words(texts: Sequence[str], progress: Callable[[float], None]) -> list[str]:
    """The words that some text uses as a name, less those that are more often ordinary words."""
    pipeline = load_pipeline("md")
    unused = [name for name in pipeline.pipe_names if name != "ner"]
    plain = (_without_patterns(text).replace("_", " ") for text in texts)
    spellings: dict[str, str] = {}
    as_name, as_word = Counter[str](), Counter[str]()
    for done, document in enumerate(pipeline.pipe(plain, disable=unused)):
        text = document.text
        spans = [(one.start_char, one.end_char) for one in document.ents if one.label_ == "PERSON"]
        spans += (match.span("name") for match in _INTRODUCTION.finditer(text))
        names = set(_names_in(text, spans))
        for name in sorted(names):
            spellings.setdefault(name.casefold(), name)
        as_name.update({name.casefold() for name in names})
        as_word.update(set(filter(str.islower, WORD.findall(text))) - names)
        progress(done / len(texts))
    return [
        spelling
        for word, spelling in spellings.items()
        if as_word[word] < _ORDINARY_USES or as_word[word] <= as_name[word]
    ]


def _names_in(text: str, spans: Sequence[tuple[int, int]]) -> Iterator[str]:
    """The words within the spans, and those with a capital in the middle of a sentence."""

    def is_name(word: re.Match[str]) -> bool:
        before = text[: word.start()].rstrip()
        inside = any(map(str.isalpha, before)) and not _BEFORE_A_SENTENCE.match(before[-1])
        marked = any(start <= word.start() < end for start, end in spans)
        return len(word[0]) > 1 and word[0].isalpha() and (marked or (inside and word[0].istitle()))

    words = list(WORD.finditer(text))
    for named, run in groupby(words, key=is_name):
        first, *rest = run
        # Steps begin with a verb, and the model takes "Cook" or "Mark" there for a person.
        is_verb = first is words[0] and is_listed(first[0].casefold(), verb=True)
        if named:
            yield from (word[0] for word in (rest if is_verb else (first, *rest)))


def _without_patterns(text: str) -> str:
    """The model would take the parts of an address or an id for names."""
    for pattern in _PATTERNS.values():
        text = pattern.sub(" ", text)
    return text
