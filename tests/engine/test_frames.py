"""A data frame gives what its file gives. The examples are model-written."""

import io

import numpy as np
import pandas as pd
import pytest

import scriptloom
from scriptloom import Columns, InputError, InputWarning, Settings
from tests.support.scripts import TEA, TEA_GOLD, scenario_of

LONG = '''scenario,esd,step,text,note
tea,7,1,"boil water, ""fast""",
tea,7,2,=pour; wait|stir,x
tea,7,3,drink the thé,
,,,,
tea,12345678901,1,boil it,
tea,12345678901,2,drink,
'''
WIDE = "scenario,esd,Step 1,Step 2,Step 3\ntea,7,boil water,pour,drink\ntea,8,boil it,,drink\n"
SURVEY = """ResponseId,Finished,Step 1,Step 2
R_1,True,boil water,drink it
R_2,False,boil it,
"""
ANSWERS = "scenario,source_esd,source_step,target_esd,worker,answer\ntea,7,1,8,1,2\n,,,,,\ntea,7,2,8,2,3\n"
GOLD = "scenario,esd,step,event\ntea,7,1,1\ntea,7,2,\ntea,8,1,2\n"
PAIRS = """scenario,first_esd,first_step,second_esd,second_step,relation,holds
tea,7,1,8,1,paraphrase,True
,,,,,,
tea,7,2,8,1,precedes,False
"""
STORIES = 'id,text\n1,"I boiled water.\nThen I drank."\n,\n2,"We left, late."\n'
GRADES = "worker,right,checks\n1,3,4\n,,\n2,0,1\n"

TABLES = {
    "long": (scriptloom.read_esds, LONG),
    "wide": (scriptloom.read_esds, WIDE),
    "answers": (scriptloom.read_answers, ANSWERS),
    "gap answers": (scriptloom.read_answers, ANSWERS + "tea,7,3,8,2,none\ntea,7,3,8,3,after_2\n"),
    "gold": (scriptloom.read_gold, GOLD),
    "pairs": (scriptloom.read_pairs, PAIRS),
    "stories": (scriptloom.read_stories, STORIES),
    "bare stories": (scriptloom.read_stories, 'story\n"I boiled, then drank."\nWe left; it was late.\n'),
    "grades": (scriptloom.read_check_grades, GRADES),
}
FORMS = {
    "as read": lambda frame: frame,
    "nullable": lambda frame: frame.convert_dtypes(),
    "categories": lambda frame: frame.astype("category"),
    "objects": lambda frame: frame.astype(object).where(frame.notna(), None),
    "index": lambda frame: frame.set_index(frame.columns[0]),
    "two indexes": lambda frame: frame.set_index(list(frame.columns[:2])),
    "index kept": lambda frame: frame.set_index(frame.columns[0], drop=False),
    "filtered": lambda frame: frame.set_axis(frame.index * 2 + 5),
    "reversed columns": lambda frame: frame[frame.columns[::-1]],
}


def frame_of(text):
    return pd.read_csv(io.StringIO(text))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("table", TABLES)
def test_a_frame_reads_as_its_file_and_stays_as_it_was(tmp_path, table, form):
    read, text = TABLES[table]
    (tmp_path / "table.csv").write_text(text, encoding="utf-8")
    frame = FORMS[form](frame_of(text))
    before = frame.copy()

    assert read(frame) == read(tmp_path / "table.csv")
    pd.testing.assert_frame_equal(frame, before)


def test_floats_become_the_whole_numbers_that_they_were():
    frame = pd.DataFrame({"scenario": "tea", "esd": [1e16, 7], "step": np.float32(1), "event": [2, np.nan]})

    assert [(one.esd, one.step, one.event) for one in scriptloom.read_gold(frame)] == [
        ("10000000000000000", 1, "2"),
        ("7", 1, None),
    ]


@pytest.mark.parametrize(
    "reshape",
    [
        lambda long: long.pivot(index=["scenario", "esd"], columns="step", values="text"),
        lambda long: long.pivot(index=["scenario", "esd"], columns="step", values="text").reset_index(),
        lambda long: long.groupby(["scenario", "esd"]).agg(steps=("text", list)),
        lambda long: long.groupby(["scenario", "esd"]).text.unique().to_frame("steps"),
        lambda long: long.set_index("esd").rename_axis(None).pipe(_wide_by_unnamed_index),
        lambda long: [long[long.esd < "c"], long[long.esd >= "c"]],
    ],
)
def test_reshaped_esds_are_the_same(reshape):
    assert scriptloom.read_esds(reshape(pd.DataFrame(scriptloom.to_rows(TEA)))) == [TEA]


def _wide_by_unnamed_index(long):
    return long.pivot(columns="step", values="text").assign(scenario="tea")


def test_a_survey_needs_a_name_for_its_scenario():
    expected = [scriptloom.Esd("R_1", scenario_of(["boil water", "drink it"]).esds[0].steps)]

    with pytest.warns(InputWarning) as unnamed:
        (found,) = scriptloom.read_esds(frame_of(SURVEY), columns=Columns("Step *"))
    with pytest.warns(InputWarning, match="unfinished") as named:
        (tea,) = scriptloom.read_esds(frame_of(SURVEY), columns=Columns("tea=Step *"))

    assert (found.name, tea.name, list(tea.esds)) == ("data frame", "tea", expected)
    assert "the scenario has no name" in str(unnamed[-1].message)
    assert [warning.filename for warning in named] == [__file__]


def test_frames_go_round_the_whole_loop():
    esds, gold = (pd.DataFrame(scriptloom.to_rows(values)) for values in (TEA, TEA_GOLD))
    questions = pd.DataFrame(scriptloom.to_rows(scriptloom.ask(esds, count=2, answers=pd.DataFrame())))
    answers = questions.assign(worker="w", answer=questions.source_step)
    settings = Settings(
        votes="single", check_grades=pd.DataFrame([{"worker": "w", "right": 3.0, "checks": 4}])
    )

    scripts = scriptloom.induce(esds, answers=answers, settings=settings)

    assert settings.check_grades == (("w", 3, 4),)
    assert scripts == scriptloom.induce(TEA, answers=scriptloom.read_answers(answers), settings=settings)
    assert scripts != scriptloom.induce(TEA, settings=settings)
    assert scriptloom.evaluate(scripts, gold=gold) == scriptloom.evaluate(scripts, gold=TEA_GOLD)


def esd_frame(**changes):
    columns = {"scenario": "tea", "esd": "a", "step": [1, 2, 3], "text": ["boil\r\nit", "pour", "drink"]}
    return pd.DataFrame(columns | changes, index=[10, 20, 30])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (esd_frame(step=[1, 2, 2.5]), "data frame, row 30: step must be a whole number from 0 to .* '2.5'"),
        (esd_frame(esd=["a", pd.NA, "a"]), "data frame, row 20: esd is empty"),
        (esd_frame(step=[1, 2, 2]), "data frame, row 30: step 2 .* 'pour' on row 20; renumber"),
        ([esd_frame(), esd_frame(text=None)], "data frame 2, row 10: text is empty"),
        (esd_frame().drop(columns="step"), "data frame: the header has no column 'step'"),
        (esd_frame()[:0], "data frame: it has no steps"),
        (pd.DataFrame(), "no ESDs were given"),
        (pd.DataFrame({"text": np.zeros(500_001)}), "data frame: it is over the limit of 500,000 rows"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*of several lines")
def test_an_error_names_the_row_by_its_label(given, message):
    with pytest.raises(InputError, match=f"^{message}"):
        scriptloom.read_esds(given)


def test_a_frame_is_no_script():
    with pytest.raises(TypeError, match="holds no order of events"):
        scriptloom.evaluate(esd_frame(), gold=TEA_GOLD)
