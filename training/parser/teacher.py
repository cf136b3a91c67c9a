"""More sentences to learn from, as the transformer of `accurate` reads them.

Run: python -m training.parser.teacher SHARED WORK
"""

import pickle
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.clauses.examples import CACHE, Corpus, readings
from benchmarks.clauses.marked_sentences import read_marked
from benchmarks.clauses.unlabelled_text import gensim_sentences, sentences_with_pronouns
from scriptloom.engine.clauses.encoder.inputs import follows_space
from scriptloom.engine.clauses.openings import HAS_PRONOUN
from scriptloom.engine.clauses.tokens import STRAIGHT_QUOTES
from scriptloom.engine.clauses.trees import Parse
from training.parser.examples import Example, Pointers, lemma_rule

OTHER_SENTENCES = 1200


def unlabelled_sentences(corpus: Corpus) -> list[str]:
    """Those with a relative pronoun, and a sample of long ones without."""
    long = (each for each in gensim_sentences() if re.search(".{40}[,;].{50}", each))
    others = [each for each in long if not HAS_PRONOUN.search(each)]
    return [*sentences_with_pronouns(corpus.folder), *random.Random(0).sample(others, OTHER_SENTENCES)]


def taught_example(text: str, parse: Parse) -> Example:
    words = parse.words
    forms = [word.text.translate(STRAIGHT_QUOTES) for word in words]
    return Example(
        forms,
        spaced=[follows_space(text, word.start) for word in words],
        classes={
            "tag": [word.tag for word in words],
            "lemma": [lemma_rule(form, word.lemma) for form, word in zip(forms, words, strict=True)],
            "entity": [word.entity for word in words],
            "spacy": [word.relation for word in words],
        },
        heads={"spacy": [0 if word.head == index else word.head + 1 for index, word in enumerate(words)]},
        pronouns={pronoun + 1: _pointers(heads, last) for pronoun, heads, last in readings(parse)},
    )


def written_examples(corpus: Corpus) -> Iterator[Example]:
    """Model-written sentences, whose marks overrule the transformer."""
    sentences = read_marked("written_examples")
    parses = corpus.parses([each.text for each in sentences], ["trf"])
    for marked in sentences:
        parse = parses[marked.text]["trf"]
        example, words = taught_example(marked.text, parse), parse.words
        example.pronouns[marked.pronoun(words) + 1] = _pointers(marked.heads(words), marked.last(words))
        yield example


def _pointers(heads: frozenset[int | None], last: int) -> Pointers:
    return Pointers(frozenset(0 if head is None else head + 1 for head in heads), frozenset({last + 1}))


def main(shared: Path, work: Path) -> None:
    corpus = Corpus(shared, CACHE)
    parses = corpus.parses(sorted(unlabelled_sentences(corpus), key=len), ["trf"])
    taught = {text: taught_example(text, each["trf"]) for text, each in parses.items()}
    work.mkdir(parents=True, exist_ok=True)
    stored = {"taught": taught, "written": list(written_examples(corpus))}
    (work / "taught.pickle").write_bytes(pickle.dumps(stored))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
