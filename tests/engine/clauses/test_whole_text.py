import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scriptloom
from scriptloom import Clause, InputError, simplify
from scriptloom.engine.clauses.analysis import analyse

PLAIN = {
    "The letter from Ada Byrne, who chairs the board, came late.": (
        "The letter from Ada Byrne came late. Ada Byrne chairs the board."
    ),
    "Ada, who lives in Leeds, sings.": "Ada sings. Ada lives in Leeds.",
    "She bought an old red tractor, which needs paint.": (
        "She bought an old red tractor. This old red tractor needs paint."
    ),
    "The plan, which the board rejected, was costly.": "The plan was costly. The board rejected the plan.",
    "Ada, whose dog barks, lives next door.": "Ada lives next door. Ada's dog barks.",
    "We found the barn, in which we slept.": "We found the barn. We slept in the barn.",
    "He owns ten books, two of which are rare.": "He owns ten books. Two of these books are rare.",
    "He left early, which upset us.": "He left early. This upset us.",
    "Ada, who lives in Leeds, and who chairs the board, sings.": (
        "Ada sings. Ada lives in Leeds. Ada chairs the board."
    ),
}


@pytest.mark.parametrize(
    "method", ["encoder", "hybrid", "paper", pytest.param("accurate", marks=pytest.mark.accurate)]
)
def test_plain_sentences_clear_the_default_threshold(method):
    assert {text: simplify(text, method=method).simplified for text in PLAIN} == PLAIN


def test_clauses_count_their_offsets_from_the_whole_text():
    result = scriptloom.simplify("Hi 😀. Ada, who lives in Leeds, sings. Students who cheat fail.")

    loose, tight = result.clauses
    assert result.sentences == ("Hi 😀.", "Ada sings.", "Ada lives in Leeds.", "Students who cheat fail.")
    assert loose == Clause((11, 14), (6, 9), (11, 29), False, loose.confidence, True, None)
    assert (tight.antecedent, tight.restrictive, tight.split) == ((38, 46), True, False)
    assert tight.reason == "the clause is restrictive"


def test_a_clause_below_the_threshold_is_listed_but_not_split():
    result = simplify("Ada, who lives in Leeds, sings.", threshold=1)

    assert result.simplified == result.text
    assert [clause.reason for clause in result.clauses] == ["the confidence is below the threshold"]


@pytest.mark.parametrize(
    "text", ["Who is there?", "I know who did it, and which way he went.", "[who needed]"]
)
def test_a_question_word_opens_no_clause(text):
    assert simplify(text).clauses == ()


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \r\n\t",
        "Students  who cheat\r\nfail.\u00a0“Really?” 🎉\n\n\n  - e.g. this  \n",
        "```\nAda, who lives in Leeds, sings.\n```\n",
        "| We met Ada, who sings | Leeds |\n",
        "Type `We met Ada, who sings, at noon` there.",
        'He said, "Wait. Ada, who lives in Leeds, sings. Go."',
    ],
)
def test_text_with_nothing_to_split_comes_back_as_it_is(text):
    assert simplify(text).simplified == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Hi.  Ada, who lives\r\nin Leeds, sings\r\nwell.\r\n",
            "Hi.  Ada sings\r\nwell. Ada lives\r\nin Leeds.\r\n",
        ),
        ("Ada Byrne,\nwho lives in Leeds, sings.", "Ada Byrne sings.\nByrne lives in Leeds."),
        ("> Ada, who lives in\n> Leeds, sings.", "> Ada sings. Ada lives in\n> Leeds."),
        ("- Ada, who lives in Leeds, sings 🎉.\n- Bob", "- Ada sings 🎉. Ada lives in Leeds.\n- Bob"),
        ("Ada, whose dog barks, isn’t here.", "Ada isn’t here. Ada’s dog barks."),
    ],
)
def test_line_breaks_and_marks_survive_a_split(text, expected):
    assert simplify(text).simplified == expected


def test_a_sentence_of_ten_thousand_characters_is_analysed():
    text = "Ada, who lives in Leeds, sells " + "red apples, " * 830 + "and pears."

    (clause,) = simplify(text, threshold=0).clauses

    assert (clause.antecedent, clause.span, clause.split) == ((0, 3), (5, 23), True)


PIECES = [
    "Ada",
    " the dog",
    ", who",
    ", which",
    " of whom",
    ", whose",
    " and",
    " sings",
    " we saw",
    *',.()"“”—\n*🎉?',
]


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_a_jumble_changes_only_if_a_clause_is_split(text):
    result = simplify(text, threshold=0)

    assert (result.simplified != text) == any(clause.split for clause in result.clauses)
    assert all((clause.reason is None) == clause.split for clause in result.clauses)


def test_a_long_text_comes_in_batches_with_its_progress():
    reports = []
    sentences = analyse("It rained. " * 50_000, progress=lambda done, total: reports.append((done, total)))

    assert (next(sentences).text, reports) == ("It rained.", [])
    assert sum(1 for _ in sentences) == 49_999
    assert [done // 100_000 for done, _ in reports] == [2, 4, 5, 5]
    assert reports[-1] == (550_000, 550_000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "best"}, "must be one of encoder, hybrid, paper, accurate"),
        ({"threshold": 70}, "between 0 and 1"),
        ({"threshold": float("nan")}, "between 0 and 1"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        simplify("Hello.", **options)
