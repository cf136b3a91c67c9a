"""Where the antecedent goes in a clause that has a subject of its own."""

from scriptloom.engine.clauses.lexicon import could_be_finite
from scriptloom.engine.clauses.openings import Opening
from scriptloom.engine.clauses.rewrite.located_clause import UnsplittableError
from scriptloom.engine.clauses.values import Word, Words, word_at
from scriptloom.engine.clauses.word_lists import (
    GIVING,
    NAMING_VERBS,
    STRANDED_PREPOSITIONS,
    TAKES_BARE_CLAUSE,
    TAKES_INFINITIVE,
    TAKES_NO_OBJECT,
)

NO_GAP = "the place of the antecedent in the clause is unclear"


def has_own_subject(words: Words, body: int, last: int) -> bool:
    """False of "who sings" and of "which in 1990 closed"; true of "which the board rejected"."""
    if words[body].is_verb and words[body].tag != "VBG":
        return False
    verb = next((index for index in range(body, last + 1) if words[index].is_finite), None)
    if verb is None:
        return words[body].tag == "PRP$" or (_is_nominal(words[body]) and not could_be_finite(words[body]))
    in_aside = in_phrase = False
    for index in range(body, verb):
        word, before = words[index], words[index - 1]
        if word.text in (",", "(", ")"):
            in_aside, in_phrase = (not in_aside and (index == body or word.text == "(")), False
        elif word.tag in ("IN", "TO", "VBG", "VBN"):
            in_phrase = True
        elif not in_aside and _is_nominal(word):
            starts_anew = word.tag in ("PRP", "DT") and before.tag.startswith(("NN", "CD"))
            is_time = word.entity in ("DATE", "TIME") and not word.relation.startswith("nsubj")
            is_floating = word.lower in ("both", "all", "each") or word.lower.endswith(("self", "selves"))
            if (starts_anew or not in_phrase) and not is_time and not is_floating:
                return True
    return False


def find_gap(words: Words, opening: Opening, body: int, last: int) -> int:
    """The word after which the antecedent belongs."""
    verb = next((index for index in range(body + 1, last + 1) if words[index].is_verb), None)
    if verb is None:
        raise UnsplittableError(NO_GAP)
    verb = _last_of_group(words, verb, last)
    following = _within(words, verb + 1, last)
    if words[verb].lemma in TAKES_BARE_CLAUSE and following.is_finite:
        return verb
    gap = _stranded_preposition(words, verb, last) or _object_place(words, opening, verb, last)
    _check_joined_verbs(words, gap, last)
    return gap


def _is_nominal(word: Word) -> bool:
    is_amount = word.lower in ("many", "most", "few") and not word.tag.startswith("RB")
    return word.is_noun or word.tag in ("PRP", "DT", "CD", "EX") or is_amount


def _within(words: Words, index: int, last: int) -> Word:
    return word_at(words, index if index <= last else -1)


def _last_of_group(words: Words, verb: int, last: int) -> int:
    """The end of "had not wanted to buy" or "wrote and directed"."""
    for index in range(verb + 1, last + 1):
        word, lemma = words[index], words[verb].lemma
        if word.is_verb:
            is_helped = lemma in ("be", "have", "do") or words[verb].tag == "MD" or lemma in TAKES_INFINITIVE
            if (
                not (is_helped and not word.is_finite)
                and words[index - 1].tag != "CC"
                and words[index - 1].tag != "TO"
            ):
                break
            verb = index
        elif word.tag == "TO":
            is_passive = words[verb].tag == "VBN" and any(
                each.lemma == "be" for each in words[verb - 2 : verb]
            )
            if lemma not in TAKES_INFINITIVE and not is_passive:
                break
        elif word.tag not in ("RB", "CC") and word.lower not in ("able", "unable"):
            break
    return verb


def _stranded_preposition(words: Words, verb: int, last: int) -> int | None:
    for index in range(verb + 1, min(last, verb + 6) + 1):
        word, following = words[index], _within(words, index + 1, last)
        if word.is_finite or word.text == "," or word.tag == "WRB":
            break
        lacks_object = following.tag in ("", ",", "IN", "CC", "WRB") or following.lower in (
            "yesterday",
            "last",
            "every",
        )
        if word.lower in STRANDED_PREPOSITIONS and lacks_object and following.lower != "of":
            return index
    return None


def _object_place(words: Words, opening: Opening, verb: int, last: int) -> int:
    following, lemma = _within(words, verb + 1, last), words[verb].lemma
    is_passive = words[verb].tag == "VBN" and any(word.lemma == "be" for word in words[verb - 2 : verb])
    if lemma in TAKES_NO_OBJECT or (is_passive and lemma not in GIVING | {"award", "grant"}):
        raise UnsplittableError(NO_GAP)
    if lemma in GIVING and following.tag in ("PRP", "NNP") and words[opening.pronoun].lower == "which":
        return next(
            index for index in range(verb + 1, last + 1) if not _within(words, index + 1, last).is_name
        )
    has_object = (_is_nominal(following) or following.tag == "PRP$") and following.entity not in (
        "DATE",
        "TIME",
    )
    is_reflexive = following.lower.endswith(("self", "selves"))
    if (
        has_object and not is_reflexive and lemma not in NAMING_VERBS | GIVING
    ) or lemma in TAKES_BARE_CLAUSE - {
        "know",
        "fear",
    }:
        raise UnsplittableError(NO_GAP)
    return verb


def _check_joined_verbs(words: Words, gap: int, last: int) -> None:
    """In "which she bought in May and sold in June" the antecedent is missing twice."""
    for index in range(gap + 1, last):
        if words[index].tag == "CC":
            joined = next((each for each in range(index + 1, last + 1) if words[each].tag != "RB"), last)
            if words[joined].is_verb:
                after = _within(words, _last_of_group(words, joined, last) + 1, last)
                if not (_is_nominal(after) or after.tag == "PRP$"):
                    raise UnsplittableError(NO_GAP)
