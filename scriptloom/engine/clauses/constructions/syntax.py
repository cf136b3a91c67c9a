"""Questions about a sentence's Universal Dependencies tree. Words are named by their indices."""

from collections import defaultdict
from functools import cached_property
from math import prod

from scriptloom.engine.clauses.lexicon import noun_class
from scriptloom.engine.clauses.values import Analysis, Span, word_at
from scriptloom.engine.clauses.word_lists import KIND_NOUNS, NEGATIVES, PARTITIVES


class Syntax:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.words, self.arcs = analysis, analysis.words, analysis.arcs
        self._children: dict[int, list[int]] = defaultdict(list)
        for index, arc in enumerate(self.arcs):
            if arc.head != index:
                self._children[arc.head].append(index)

    def lower(self, index: int) -> str:
        return word_at(self.words, index).lower

    def relation(self, index: int) -> str:
        """Without its subtype: "nsubj" for "nsubj:pass"."""
        return self.arcs[index].relation.partition(":")[0]

    def children(self, head: int, *relations: str) -> list[int]:
        """Those with one of these relations, or all."""
        return [each for each in self._children[head] if not relations or self.relation(each) in relations]

    def below(self, head: int) -> list[int]:
        """The word and all that depends on it, in order, without punctuation."""
        found, waiting = {head}, [head]
        while waiting:
            fresh = set(self._children[waiting.pop()]) - found
            found |= fresh
            waiting += fresh
        return sorted(each for each in found if each == head or not self.words[each].is_punctuation)

    def span(self, head: int) -> Span:
        below = self.below(head)
        return self.words[below[0]].start, self.words[below[-1]].end

    def is_unbroken(self, head: int) -> bool:
        """Whether no other word stands among those that depend on this one."""
        below = self.below(head)
        return len(below) == sum(not word.is_punctuation for word in self.words[below[0] : below[-1] + 1])

    def subject(self, head: int) -> int | None:
        return next(iter(self.children(head, "nsubj", "csubj", "expl")), None)

    def finite_verb(self, head: int) -> int | None:
        verb = min([head, *self.children(head, "aux", "cop")], key=lambda each: (each == head, each))
        return verb if self.words[verb].is_finite else None

    def is_past(self, head: int) -> bool:
        verb = self.finite_verb(head)
        return verb is not None and self.words[verb].tag == "VBD"

    def agrees(self, subject: int, head: int) -> bool:
        """False if a common noun and its verb differ in number, which betrays a wrong tree."""
        noun, verb = self.words[subject], self.finite_verb(head)
        if verb is None or noun.tag not in ("NN", "NNS") or self.relation(subject) != "nsubj":
            return True
        if noun.is_plural:
            return noun.lower == noun.lemma or not (
                self.words[verb].tag == "VBZ" or self.lower(verb) == "was"
            )
        is_many = (
            self.children(subject, "conj")
            or noun.lemma in PARTITIVES | KIND_NOUNS
            or noun_class(noun) == "group"
        )
        return bool(is_many) or not (self.words[verb].tag == "VBP" or self.lower(verb) == "were")

    def is_statement(self, head: int) -> bool:
        """Whether the clause has a subject and then a finite verb, unlike an order or a question."""
        subject, verb = self.subject(head), self.finite_verb(head)
        if subject is None or verb is None or subject > verb:
            return False
        # "and where he died" continues a relative clause.
        opener = self.below(head)[0] + len(self.links(head))
        is_own = self.arcs[opener].head == head and self.relation(head) not in ("acl", "advcl")
        return not (is_own and self.lower(opener) in ("where", "when", "why", "how", "which", "who", "whom"))

    def is_order(self, head: int) -> bool:
        is_plain = all(self.lower(each) == "do" for each in self.children(head, "aux", "mark"))
        return self.words[head].tag == "VB" and self.subject(head) is None and is_plain

    def is_negated(self, head: int) -> bool:
        return any(each < head and self.lower(each) in NEGATIVES for each in self.children(head, "advmod"))

    def links(self, head: int) -> list[int]:
        """The conjunctions with which the clause opens: "but", or "and so"."""
        links = []
        for index in self.below(head):
            is_link = self.relation(index) == "cc" or self.lower(index) in ("so", "yet")
            if not is_link or self.arcs[index].head != head:
                break
            links.append(index)
        return links

    def mark_before(self, index: int) -> str:
        """The comma, semicolon, colon, dash or bracket that stands between this word and the last."""
        while word_at(self.words, index := index - 1).text and self.words[index].is_punctuation:
            if self.words[index].text in (",", ";", ":", "("):
                return self.words[index].text
            if self.words[index].text in ("-", "--", "–", "—"):
                return "-"
        return ""

    def ends_sentence(self, index: int) -> bool:
        return all(word.is_punctuation for word in self.words[index + 1 :])

    @cached_property
    def main_clauses(self) -> list[int]:
        """The heads of the clauses that the writer asserts: the root, and those set beside it."""
        clauses = [index for index, arc in enumerate(self.arcs) if arc.head == index][:1]
        for head in clauses:
            for child in self.children(head, "conj", "parataxis"):
                is_alternative = any(self.lower(link) in ("or", "nor") for link in self.links(child))
                if child > head and not is_alternative and self.mark_before(self.below(child)[0]) != "(":
                    clauses.append(child)
        return clauses

    def chance(self, *indices: int | None) -> float:
        """That the arcs of all these words are right."""
        return prod(self.arcs[index].chance for index in set(indices) if index is not None)
