"""The verbs of a story, each reworded as a step of an ESD would have it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from scriptloom.engine.language.pipelines import load_pipeline
from scriptloom.engine.scripts.stories.values import Span

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

STORIES_PER_BATCH = 16
TAGS = ("VB", "VBD", "VBG", "VBN")
RELATIONS = ("ROOT", "conj", "advcl", "xcomp", "ccomp", "relcl", "pcomp", "amod", "acl")
OBJECTS = ("dobj", "nsubjpass")
COMPLEMENTS = (*OBJECTS, "prt", "prep", "dative", "acomp", "oprd", "advmod")
CONTENT = ("NOUN", "PROPN", "VERB", "ADJ")
SMALL_WORDS = ("punct", "cc", "mark", "det", "poss", "aux", "auxpass")
MOST_CLAUSE_WORDS = 20
WISHES = frozenset({"want", "need", "plan", "hope", "wish", "decide", "intend", "like", "love", "forget"})
# spaCy often takes "forgot" for a present tense, and then for its own lemma.
OMISSIONS = frozenset({"forget", "forgot", "fail", "refuse", "neglect", "decline"})
STATES = WISHES | {"be", "have", "know", "think", "feel", "seem", "realize", "notice", "remember", "see"}


@dataclass(frozen=True, slots=True)
class Verb:
    """`wording` is like "turn on water", and `clause` like "old pipe let out hot water".

    `grammar` holds facts about the verb's place in its sentence. Sentences count from 0.
    """

    head: Span
    span: Span
    lemma: str
    nouns: tuple[str, ...]
    wording: str
    clause: str
    sentence: int
    sentence_words: frozenset[str]
    in_past: bool
    grammar: tuple[bool, ...]
    negated: bool
    # Wished for or still to come, so that it does not move the story on.
    intended: bool


class _Sentence(NamedTuple):
    number: int
    words: frozenset[str]
    in_past: bool


def find_verbs(stories: Iterable[str]) -> Iterator[list[Verb]]:
    """The verbs of each story, in order."""
    for story in load_pipeline("md").pipe(stories, disable=["ner"], batch_size=STORIES_PER_BATCH):
        yield list(_verbs_of(story))


def _verbs_of(story: "Doc") -> Iterator[Verb]:
    last_object: list[Token] = []
    for token, sentence in _main_verbs(story):
        words: list[Token] = []
        for complement in _complements(token):
            if complement.dep_ in OBJECTS and complement.lower_ in ("it", "them", "they"):
                words += last_object or [complement]
            else:
                words += _main_words(complement)
                if complement.dep_ in OBJECTS and complement.pos_ == "NOUN":
                    last_object = _main_words(complement)
        lemma = token.lemma_.lower()
        yield Verb(
            head=(token.idx, token.idx + len(token)),
            span=_phrase(token),
            lemma=lemma,
            nouns=tuple(word.lower_ for word in words if word.pos_ in ("NOUN", "PROPN")),
            wording=" ".join([lemma, *(word.lower_ for word in words)]),
            clause=_clause(token),
            sentence=sentence.number,
            sentence_words=sentence.words,
            in_past=sentence.in_past,
            grammar=_grammar(token),
            negated=_is_negated(token),
            intended=_is_intended(token),
        )


def _main_verbs(story: "Doc") -> Iterator[tuple["Token", _Sentence]]:
    for number, span in enumerate(story.sents):
        words = frozenset(word.lemma_.lower() for word in span if word.pos_ in CONTENT)
        in_past = any(word.tag_ == "VBD" for word in (span.root, *span.root.children))
        for token in span:
            if token.pos_ == "VERB" and token.dep_ not in ("aux", "auxpass"):
                yield token, _Sentence(number, words, in_past)


def _clause(verb: "Token") -> str:
    """With the subject that it shares or the noun that it describes, and without pronouns or small words."""
    words: set[Token] = set()
    waiting = [verb]
    while waiting and len(words) < MOST_CLAUSE_WORDS:
        words.add(word := waiting.pop(0))
        waiting += (child for child in word.children if _is_in_clause(child))
    if verb.dep_ in ("relcl", "acl", "amod"):
        words.add(verb.head)
    if (subject := _subject(verb)) is not None and subject.pos_ == "NOUN":
        words.add(subject)
    kept = (word for word in sorted(words) if word.pos_ != "PRON" and not _is_manner(word))
    return " ".join(
        word.lemma_.lower() if word.pos_ == "VERB" else word.lower_ for word in kept if word.lower_ != "then"
    )


def _is_in_clause(word: "Token") -> bool:
    starts_another = word.pos_ in ("VERB", "AUX") and word.dep_ not in ("amod", "compound", "xcomp")
    return not (starts_another or word.is_space or word.dep_ in SMALL_WORDS)


def _subject(verb: "Token") -> "Token | None":
    """In "the bus stopped and opened its doors", the second verb has the subject of the first."""
    for word in (verb, *verb.ancestors):
        subjects = [child for child in word.children if child.dep_ in ("nsubj", "nsubjpass")]
        if subjects or word.dep_ not in ("conj", "xcomp"):
            return next(iter(subjects), None)
    return None


def _complements(verb: "Token") -> list["Token"]:
    """In "wash and dry the plate", the first verb borrows the object of the second."""
    own = [child for child in verb.rights if child.dep_ in COMPLEMENTS and not _is_manner(child)]
    own += [child for child in verb.lefts if child.dep_ == "nsubjpass"]
    joined = (child for child in verb.rights if child.dep_ == "conj" and child.i == verb.i + 2)
    return own or [word for other in joined for word in other.rights if word.dep_ == "dobj"]


def _is_manner(token: "Token") -> bool:
    return token.dep_ == "advmod" and token.lower_.endswith("ly")


def _main_words(token: "Token") -> list["Token"]:
    """The word with its compounds and prepositional objects, and without determiners or adjectives."""
    before = [child for child in token.lefts if child.dep_ == "compound"]
    after = (child for child in token.rights if child.dep_ in ("pobj", "prep"))
    return [*before, token, *(word for child in after for word in _main_words(child))]


def _phrase(verb: "Token") -> Span:
    """The verb and its complements, up to the first word of another clause."""
    last = verb
    for word in verb.doc[verb.i + 1 : verb.right_edge.i + 1]:
        is_verbal = word.pos_ in ("VERB", "AUX") and word.dep_ not in ("amod", "compound")
        if is_verbal or word.dep_ == "mark" or (word.head == verb and word.dep_ not in COMPLEMENTS):
            break
        if word.pos_ in ("NOUN", "PROPN", "PRON", "NUM") or word.dep_ in ("prt", "acomp", "oprd", "advmod"):
            if word.head.pos_ in ("VERB", "AUX") and word.head != verb:
                break
            if word.dep_ != "poss":
                last = word
    return verb.idx, last.idx + len(last)


def _is_negated(verb: "Token") -> bool:
    """The words "forgot to pay" deny the paying, and "did not forget to pay" do not."""
    if verb.dep_ == "xcomp" and verb.head.lemma_ in OMISSIONS:
        return not _has_negation(verb.head)
    return _has_negation(verb)


def _has_negation(verb: "Token") -> bool:
    return any(child.dep_ == "neg" for child in verb.children)


def _is_intended(verb: "Token") -> bool:
    if verb.dep_ == "xcomp":
        return verb.head.lemma_ in WISHES or verb.head.lower_ == "going" or _has_negation(verb.head)
    return any(child.lower_ == "if" for child in verb.children)


def _grammar(verb: "Token") -> tuple[bool, ...]:
    relations = {child.dep_ for child in verb.children}
    words = {child.lower_ for child in verb.lefts}
    subjects = [child for child in verb.children if child.dep_ == "nsubj"]
    return (
        *(verb.tag_ == tag for tag in TAGS),
        *(verb.dep_ == relation for relation in RELATIONS),
        *(relation in relations for relation in ("dobj", "prt", "prep", "xcomp", "ccomp", "nsubjpass")),
        any(subject.pos_ == "NOUN" or subject.lower_ == "it" for subject in subjects),
        any(child.tag_ == "MD" for child in verb.children),
        "to" in words,
        not words.isdisjoint(("after", "once", "when", "before", "until")),
        verb.lemma_ in STATES,
        _is_intended(verb),
        _is_negated(verb),
    )
