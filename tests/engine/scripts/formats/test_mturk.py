import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.batch_results import read_batch_results
from scriptloom.engine.scripts.formats import Columns, detect_kind, read_answers, read_esds
from scriptloom.engine.scripts.formats.mturk import mturk_answers
from tests.support.batch_results import results_file

QUESTION = {"Input.from": "a", "Input.step": "2.0", "Input.to": "b"}
MAPPING = {
    "source_esd": "Input.from",
    "source_step": "Input.step",
    "target_esd": "Input.to",
    "answer": "Answer.q",
}


def read(*rows):
    return read_batch_results(results_file(*rows))


@pytest.mark.parametrize(
    ("row", "column"),
    [
        ({"Answer.s10": "sip", "Answer.s1": "boil, then wait", "Answer.s2": "{}"}, "Answer.s*"),
        ({"Answer.s": "1. boil, then wait\r\n\r\n2. sip"}, "Answer.s"),
        ({"Answer.s": "boil, then wait|sip||"}, "Answer.s"),
        ({"Answer.taskAnswers": '[{"s1": "boil, then wait", "s2": "sip", "s3": null}]'}, "Answer.s*"),
        ({"Answer.taskAnswers": '[{"steps": ["1. boil, then wait", "sip", "N/A"]}]'}, ()),
        ({"Answer.taskAnswers": '["boil, then wait", "sip"]'}, ()),
        ({"Answer.taskAnswers": '[{"step": "boil, then wait"}, {"step": "sip"}]'}, ()),
        ({"Answer.steps": '["boil, then wait", "sip"]', "Answer.comment": "A nice task"}, ()),
    ],
)
def test_every_layout_of_steps_gives_the_same_esd(row, column):
    [scenario] = read_esds([results_file(row | {"Input.what": "making tea"})], Columns(column)).value
    [esd] = scenario.esds
    assert (scenario.name, esd.id) == ("making tea", "3A1")
    assert [(step.number, step.text) for step in esd.steps] == [(1, "boil, then wait"), (2, "sip")]


def test_rejected_and_empty_work_is_counted_and_an_assignments_last_row_holds():
    rows = [{"Answer.s": "boil|pour"}, {"Answer.s": "{}"}, {"Answer.s": "sip"}]
    later = {"AssignmentId": "3A3", "AssignmentStatus": "Rejected", "Answer.s": "sip"}
    reading = read_esds(
        [results_file(*rows, later, {"Answer.s": "no", "Reject": "Off topic"})], Columns("Answer.s")
    )
    assert [esd.id for esd in reading.value[0].esds] == ["3A1"]
    assert reading.warnings == (
        "Batch_1_results.csv: left out 1 assignment as rejected",
        "Batch_1_results.csv: left out 1 assignment marked under Reject",
        "Batch_1_results.csv: left out 1 row with no steps",
    )


def test_a_file_of_answers_is_recognised_by_its_columns():
    inputs = {"scenario": "tea", "source_esd": "a", "source_step": "1", "target_esd": "b"}
    file = results_file({f"Input.{name}": cell for name, cell in inputs.items()} | {"Answer.choice": "2"})

    assert detect_kind(file) == "answers"
    assert [(answer.worker, answer.choice) for answer in read_answers([file]).value] == [("AWORKER1", "2")]


def test_answers_come_in_the_order_of_submission_across_a_change_of_clocks():
    times = {
        "3": "2019-11-03 09:30:00 UTC",
        "2": "Sun Nov 03 01:10:00 PST 2019",
        "1": "Sun Nov 03 01:50:00 PDT 2019",
    }
    results = read(*(QUESTION | {"Answer.q": choice, "SubmitTime": time} for choice, time in times.items()))
    assert [answer.choice for answer in mturk_answers(results, MAPPING, "tea").value] == ["1", "2", "3"]


def test_an_assignment_can_hold_several_questions():
    packed = '[{"q1": {"3": false, "none": true}, "q2": "between_1_2", "q3": ""}]'
    row = QUESTION | {"Input.step1": "4", "Input.step2": "5", "Input.step3": "", "Answer.taskAnswers": packed}
    answers = mturk_answers(
        read(row), MAPPING | {"source_step": "Input.step*", "answer": "Answer.q*"}, "tea"
    ).value
    assert [(a.question.source_step, a.worker, a.choice) for a in answers] == [
        (4, "AWORKER1", "none"),
        (5, "AWORKER1", "between_1_2"),
    ]


@pytest.mark.parametrize(
    ("row", "mapping", "message"),
    [
        ({"Answer.q": "maybe"}, {}, "line 2: Answer.q must be a step number"),
        ({"Answer.q": "1"}, {"answer": "Answer.other"}, "no column 'Answer.other'"),
        ({"Answer.q": "1"}, {"target_esd": ""}, "choose the column that holds the target esd"),
        ({"Answer.q": "1", "Input.s1": "1"}, {"source_step": "Input.s*"}, "not numbered as the answers are"),
        ({"Answer.q": ""}, {}, "has anything in 'Answer.q'"),
        ({"Answer.taskAnswers": "[" * 5000}, {}, "line 2: Answer.taskAnswers is not valid JSON"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(row, mapping, message):
    with pytest.raises(InputError, match=message):
        mturk_answers(read(QUESTION | row), MAPPING | mapping, "tea")
