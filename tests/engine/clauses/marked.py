"""Model-written sentences with their decisions marked: {antecedent} and <clause>."""

import re

from scriptloom.engine.clauses.openings import find_openings
from scriptloom.engine.clauses.parses import parse_with_each
from scriptloom.engine.clauses.values import Analysis, Decision


def analysis_of(text, **neighbours):
    return Analysis(text, parse_with_each([text], ["md"])[0]["md"].words, **neighbours)


def first_clause(text):
    words = analysis_of(text).words
    return words, find_openings(words)[0]


def decided(marked, **neighbours):
    """Each clause is about the latest marked antecedent, or about a whole clause if there is none."""
    text = re.sub("[{}<>]", "", marked)
    decisions, starts, antecedent = [], [], None
    for number, mark in enumerate(re.finditer("[{}<>]", marked)):
        offset = mark.start() - number
        if mark[0] in "{<":
            starts.append((offset, antecedent))
            continue
        start, about = starts.pop()
        if mark[0] == "}":
            antecedent = start, offset
        else:
            pronoun = re.compile(r"\b(?:who[ms]?e?|which|that|where)\b").search(text, start).span()
            decisions.append(Decision(pronoun, about, (start, offset)))
            antecedent = about
    return analysis_of(text, **neighbours), decisions
