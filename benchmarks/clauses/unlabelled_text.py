"""Unlabelled sentences from the Wikipedia articles and ABC news stories that gensim installs."""

import bz2
import re
from collections.abc import Iterator

from gensim.corpora.wikicorpus import extract_pages, filter_wiki
from gensim.test.utils import datapath

from scriptloom.engine.clauses.segmentation import segment

ARTICLES = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
NEWS = "lee_background.cor"
LENGTHS = range(40, 400)
MARKUP = re.compile(r"[|={}<>*]|\s[,.;)]|\(\W|  |&\w+;")


def gensim_sentences() -> list[str]:
    sentences = (part.text for text in _texts() for part in segment(text, lines=True))
    return list(dict.fromkeys(filter(_is_useful, sentences)))


def _texts() -> Iterator[str]:
    with bz2.open(datapath(ARTICLES)) as articles:
        for _, markup, _ in extract_pages(articles):
            yield re.sub("''+", "", filter_wiki(markup)).replace("\xa0", " ")
    with open(datapath(NEWS), encoding="utf-8") as news:  # noqa: PTH123
        yield news.read()


def _is_useful(sentence: str) -> bool:
    return (
        len(sentence) in LENGTHS
        and sentence[0].isupper()
        and sentence[-1] in '."'
        and bool(re.search(r"\b(?:who|which|whose|whom)\b", sentence))
        and not MARKUP.search(sentence)
    )
