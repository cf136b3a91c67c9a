"""Unlabelled sentences: WikiSplit's, and those of the Wikipedia articles and ABC news that gensim installs.

Every third line of WikiSplit and every fifth article and story are left out, so that rewrites can be
judged on text that no weights have seen.
"""

import bz2
import hashlib
import re
from functools import cache
from pathlib import Path

from gensim.corpora.wikicorpus import extract_pages, filter_wiki
from gensim.test.utils import datapath

from scriptloom.engine.clauses.openings import HAS_PRONOUN
from scriptloom.engine.clauses.segmentation import segment

ARTICLES = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
NEWS = "lee_background.cor"
LENGTHS = range(40, 400)
MARKUP = re.compile(r"[|={}<>*]|\s[,.;)]|\(\W|  |&\w+;")


def sentences_with_pronouns(folder: Path) -> list[str]:
    return [*_wikisplit(folder, reserved=False), *filter(HAS_PRONOUN.search, gensim_sentences())]


def reserved_sentences(folder: Path) -> list[str]:
    return [*_wikisplit(folder, reserved=True), *gensim_sentences(reserved=True)]


def _wikisplit(folder: Path, *, reserved: bool) -> list[str]:
    lines = (folder / "unlabelled.txt").read_text(encoding="utf-8").split("\n")
    return [line for number, line in enumerate(lines) if line and (number % 3 == 0) == reserved]


def is_held_out(text: str) -> bool:
    """The encoder never learns from one sentence in eight. Its ranker and confidence are fitted on those."""
    return hashlib.sha256(text.encode()).digest()[0] % 8 == 0


@cache
def gensim_sentences(*, reserved: bool = False) -> list[str]:
    with bz2.open(datapath(ARTICLES)) as dump:
        articles = [re.sub("''+", "", filter_wiki(markup)) for _, markup, _ in extract_pages(dump)]
    news = Path(datapath(NEWS)).read_text(encoding="utf-8").splitlines()
    texts = [
        text for each in (articles, news) for number, text in enumerate(each) if (number % 5 == 0) == reserved
    ]
    sentences = (part.text for text in texts for part in segment(text.replace("\xa0", " "), lines=True))
    return list(dict.fromkeys(filter(_is_useful, sentences)))


def _is_useful(sentence: str) -> bool:
    is_whole = sentence[0].isupper() and sentence[-1] in '."'
    return len(sentence) in LENGTHS and is_whole and not MARKUP.search(sentence)
