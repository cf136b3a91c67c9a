"""The capital, the full stop and the other marks of a new sentence."""

import re

from scriptloom.engine.clauses.punctuation import CITATION, CLOSING_TAG, OPENING_TAG

_TAIL = 200
_FIRST_WORD = re.compile(rf"(?:{OPENING_TAG})*(\w+)")
_STOPPED = re.compile(
    rf"[.!?…](?:[\"'”’»)*_]|{CLOSING_TAG})*{CITATION}?"
    r"(?:\s?\[[^\]]{1,40}\]|\s?[^\w\s.,;:)\]\"'”’%$*_`]+)*$"
)
_LAST_SPACE = re.compile(r"\s[\s>]*$")
_SEPARATOR = re.compile(rf"(?:\s*(?:[,;:—–―]|--+|(?<=\s)-))+((?:[\"'”’*_]|\s?{CITATION})*)$")
_STRAY = re.compile(
    r"[,;:]\s*[,;:.!?)]|(?<!\w)[—–(]\s*[,;:.)]|[—–][,;:.]|(?<!\.)\.\s?\.(?!\.)|[!?]\.|\s[,;.](?!\w)|^[,;:.)—–]"
)


def finished(sentence: str, stop: str) -> str:
    # An abbreviation's full stop ends the sentence too.
    sentence = re.sub(r"(?<=\w\.)\.$", "", sentence)
    if _STOPPED.search(sentence[-_TAIL:]) or sentence.endswith((":", ";", ",")):
        return sentence
    return sentence + stop


def closed(part: str) -> str:
    """The words before a cut, with a full stop in the place of the comma or dash that led on."""
    start, tail = part[:-_TAIL], _LAST_SPACE.sub("", part[-_TAIL:])
    if separator := _SEPARATOR.search(tail):
        tail = finished(tail[: separator.start()], ".") + separator[1]
    return finished(start + tail, ".")


def capitalised(sentence: str) -> str:
    first_word = _FIRST_WORD.search(sentence)
    if not first_word or not first_word[1].islower() or sentence[0] == "`":
        return sentence  # "iPhone" keeps its spelling.
    start = first_word.start(1)
    return sentence[:start] + sentence[start].upper() + sentence[start + 1 :]


def has_stray_marks(original: str, sentences: list[str]) -> bool:
    """Whether the rewrite has doubled or dangling punctuation that the writer did not put there."""
    if _unmatched_brackets("".join(sentences)) > _unmatched_brackets(original):
        return True
    return sum(len(_STRAY.findall(each)) for each in sentences) > len(_STRAY.findall(original))


def _unmatched_brackets(text: str) -> int:
    return sum(abs(text.count(left) - text.count(right)) for left, right in ("()", "[]"))
