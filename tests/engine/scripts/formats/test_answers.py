import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts.formats import (
    answers_to_crowd_kit,
    answers_to_csv,
    known_answers,
    questions_to_csv,
    read_answers,
)
from scriptloom.engine.scripts.values import Answer, Esd, Question, Scenario, Step

HEADER = "scenario,source_esd,source_step,target_esd,worker,answer\n"
QUESTION = Question("tea", "a", 1, "b")


def read(text):
    return read_answers([SourceFile("a.csv", text.encode())]).value


@pytest.mark.parametrize(
    ("cell", "choice"),
    [("3.0", "3"), ("03", "3"), ("None", "none"), ("Between 3 and 4", "between_3_4"), ("AFTER_9", "after_9")],
)
def test_an_answer_gets_its_one_spelling(cell, choice):
    assert read(f"{HEADER}tea,a,1,b,w,{cell}") == [Answer(QUESTION, "w", choice)]


def test_an_answer_of_no_known_form_is_refused():
    with pytest.raises(InputError, match=r"a\.csv, line 2: answer must be a step number, .* not 'maybe'"):
        read(f"{HEADER}tea,a,1,b,w,maybe")


@pytest.mark.parametrize("first", ["Scenario", "tea.csv.xml"])
def test_descript_answers_refer_to_the_main_collection(first):
    text = f"{first},workerId,lhs_script, rhs_script,lhs_item, result,x\n"
    text += "tea.csv.xml,W1,5,0,2,noLinkingPossible,\n"

    assert read(text) == [Answer(Question("tea", "2-5", 2, "2-0"), "W1", "none")]


@pytest.mark.parametrize(
    ("cells", "choice"),
    [
        ("6,,,f", "6"),
        (",5,4,f", "between_4_5"),
        (",1,,f", "before_1"),
        (",,9,f", "after_9"),
        (",,,t", "none"),
    ],
)
def test_the_pilot_spreads_an_answer_over_four_columns(cells, choice):
    header = (
        "Scenario,WorkerId,lhs_script,rhs_script,lhs_item,rhs_item,before_item,after_item,noLinkingPossible"
    )

    assert read(f"{header}\ntea.csv.xml,W1,5,6,2,{cells}") == [
        Answer(Question("tea", "1-5", 2, "1-6"), "W1", choice)
    ]


def test_unknown_answers_are_left_out_and_counted():
    scenario = Scenario("tea", (Esd("a", (Step(1, "Boil"),)), Esd("b", (Step(1, "Heat"), Step(2, "Pour")))))
    rows = [
        "tea,a,1,b,w,2",
        "tea,a,1,c,w,1",
        "tea,a,2,b,w,1",
        "tea,a,1,b,w,between_2_3",
        "jam,a,1,b,w,1",
        "tea,b,1,b,w,2",
    ]

    reading = known_answers(read(HEADER + "\n".join(rows)), [scenario])

    assert reading.value == [Answer(QUESTION, "w", "2")]
    assert reading.warnings == (
        "left out 3 answers with an unknown ESD or step, such as ESD 'c' of 'tea'",
        "left out 1 answer for a scenario that has no ESDs here, such as 'jam'",
        "left out 1 answer whose source and target are one ESD, such as 'b' of 'tea'",
    )


@pytest.mark.parametrize("answers", [[], [Answer(QUESTION, "=Zoë", "2"), Answer(QUESTION, "=Zoë", "none")]])
def test_exported_answers_come_back_unchanged(answers):
    assert read(answers_to_csv(answers)) == answers


def test_crowd_kit_gets_each_workers_last_answer():
    answers = [Answer(QUESTION, "w", "2"), Answer(QUESTION, "w", "none")]

    assert answers_to_crowd_kit(answers) == 'task,worker,label\n"[""tea"", ""a"", 1, ""b""]",w,none\n'


def test_questions_are_written_in_four_columns():
    assert questions_to_csv([QUESTION]) == "scenario,source_esd,source_step,target_esd\ntea,a,1,b\n"
