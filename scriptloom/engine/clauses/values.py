"""The values that cross the engine's boundary. Offsets count characters, and ends are exclusive."""

from bisect import bisect_right
from dataclasses import asdict, astuple, dataclass
from typing import Any, Literal, Self, get_args

from scriptloom.engine.reprs import lengths, short_repr

Span = tuple[int, int]
Method = Literal["encoder", "hybrid", "paper", "accurate"]
Kind = Literal[
    "relative", "coordination", "verb-phrase", "apposition", "where-when", "concession", "semicolon"
]

KINDS: tuple[Kind, ...] = get_args(Kind)
METHODS: tuple[Method, ...] = ("encoder", "hybrid", "paper", "accurate")
DEFAULT_METHOD: Method = "encoder"
THRESHOLDS: dict[Method, float] = {"encoder": 0.7, "hybrid": 0.68, "paper": 0.7, "accurate": 0.8}
"""The defaults. `accurate` can afford a higher one and still split most clauses."""


@dataclass(frozen=True, slots=True)
class Word:
    """A token, with its Penn Treebank tag and its place in the dependency tree (`head` is an index)."""

    start: int
    end: int
    text: str
    lower: str
    tag: str
    lemma: str
    head: int
    relation: str
    entity: str

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_name(self) -> bool:
        return self.tag.startswith("NNP")

    @property
    def is_plural(self) -> bool:
        return self.tag in ("NNS", "NNPS")

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB") or self.tag == "MD"

    @property
    def is_finite(self) -> bool:
        return self.tag in ("VBD", "VBP", "VBZ", "MD")

    @property
    def is_punctuation(self) -> bool:
        return not any(character.isalnum() or character in "%$£€&+#°" for character in self.text)


Words = tuple[Word, ...]

_NO_WORD = Word(0, 0, "", "", "", "", 0, "", "")


def word_at(words: Words, index: int) -> Word:
    """An empty word stands beyond either end of the sentence."""
    return words[index] if 0 <= index < len(words) else _NO_WORD


def last_word_before(words: Words, index: int) -> int:
    """The nearest earlier word that is no punctuation."""
    return next((each for each in range(index - 1, -1, -1) if not words[each].is_punctuation), 0)


def index_at(words: Words, offset: int) -> int:
    """The word that holds this character, or else the one before it."""
    return max(bisect_right(words, offset, key=lambda word: word.start) - 1, 0)


@dataclass(frozen=True, slots=True)
class Arc:
    """A word's place in a Universal Dependencies tree. The root is its own head."""

    head: int
    relation: str
    chance: float = 1.0
    """That both the head and the relation are right."""


@dataclass(frozen=True, slots=True)
class Analysis:
    """All that rewriting needs to know of a sentence, so that it needs no language model."""

    text: str
    words: Words
    open_quote: str = ""
    """The mark of a quotation that began in an earlier sentence and is still open."""
    following: str = ""
    """How the next sentence of the paragraph begins."""
    arcs: tuple[Arc, ...] = ()
    """One for each word, or none if only relative clauses were looked for."""
    shared_surnames: tuple[str, ...] = ()
    """Those of its words that follow more than one given name in the whole text."""

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "words": [list(astuple(word)) for word in self.words],
            "open_quote": self.open_quote,
            "following": self.following,
            "arcs": [[arc.head, arc.relation, arc.chance] for arc in self.arcs],
            "shared_surnames": list(self.shared_surnames),
        }

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> Self:
        words = tuple(Word(*fields) for fields in value["words"])
        # Release 0.1.0 stored neither.
        arcs = tuple(Arc(*fields) for fields in value.get("arcs", ()))
        shared_surnames = tuple(value.get("shared_surnames", ()))
        return cls(value["text"], words, value["open_quote"], value["following"], arcs, shared_surnames)


@dataclass(frozen=True, slots=True)
class Decision:
    """What a clause is about and where it ends. With no antecedent, it is about a whole clause."""

    pronoun: Span
    antecedent: Span | None
    span: Span


@dataclass(frozen=True, slots=True)
class Clause:
    """A relative clause. `confidence` is the chance that both `antecedent` and `span` are right."""

    pronoun: Span
    antecedent: Span | None
    span: Span
    restrictive: bool
    confidence: float
    split: bool
    reason: str | None
    """Why it is not split."""

    @property
    def decision(self) -> Decision:
        return Decision(self.pronoun, self.antecedent, self.span)

    def to_json(self) -> dict[str, Any]:
        return _with_lists(asdict(self))

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> Self:
        return cls(**_with_tuples(value))


@dataclass(frozen=True, slots=True)
class Construction:
    """A place to split other than a relative clause. `span` is the part that becomes a sentence."""

    kind: Kind
    marker: Span
    """The word that shows it, such as "but" or ";". No other split of the sentence has the same."""
    span: Span
    confidence: float
    """The chance that the parser is right about the words on which the split rests."""
    split: bool
    reason: str | None
    """Why it is not split."""

    def to_json(self) -> dict[str, Any]:
        return _with_lists(asdict(self))

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> Self:
        return cls(**_with_tuples(value))


def _with_lists(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: list(item) if isinstance(item, tuple) else item for name, item in fields.items()}


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(item) if isinstance(item, list) else item for name, item in fields.items()}


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is `document[start:end]`, and `simplified` takes its place. Clauses count from `text`."""

    start: int
    end: int
    text: str
    simplified: str
    sentences: tuple[str, ...]
    clauses: tuple[Clause, ...] = ()
    analysis: Analysis | None = None
    """Only a sentence that may have something to split is parsed."""
    constructions: tuple[Construction, ...] = ()


@dataclass(frozen=True, slots=True)
class Simplification:
    """A text before and after. `sentences` are those of `simplified`; clauses count from `text`."""

    text: str
    simplified: str
    sentences: tuple[str, ...]
    clauses: tuple[Clause, ...]
    constructions: tuple[Construction, ...] = ()

    def __repr__(self) -> str:
        return short_repr(self, "simplified", **lengths(self))

    def _repr_html_(self) -> str:
        from scriptloom.engine.notebook_html import simplification_html  # It imports this module.

        return simplification_html(self)
