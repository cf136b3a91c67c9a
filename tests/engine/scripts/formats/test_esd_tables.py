import csv
import io
import json

import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.grids import read_grid
from scriptloom.engine.files.personal_columns import without_personal_columns
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts.formats import Columns, read_esds
from scriptloom.engine.scripts.formats.column_guesses import guess_columns
from scriptloom.engine.scripts.formats.responses import read_responses
from tests.engine.files.office import with_part, workbook

ANN, BO = ["Boil water, then wait", "Pour the thé", "Sip it"], ["Heat water", "Drink up"]
TEA = {"making tea": {"ann": ANN, "bo": BO}}
LABELS = [f"Making tea - Step {n}" for n in (1, 2, 3)]
LAYOUTS = {
    "wide": [
        ["scenario", "esd", "Step 1", "Step 10", "Step 2"],
        ["making tea", "ann", ANN[0], ANN[2], ANN[1]],
        ["making tea", "bo", f"1. {BO[0]}", "N/A", BO[1]],
    ],
    "qualtrics": [
        ["StartDate", "Status", "IPAddress", "Finished", "ResponseId", "Q1_1", "Q1_2", "Q1_3"],
        ["Start Date", "Response Type", "IP Address", "Finished", "Response ID", *LABELS],
        ['{"ImportId":"x"}'] * 8,
        ["2024-05-01", "Survey Preview", "", "True", "me", "test test", "", ""],
        ["2024-05-01", "IP Address", "192.0.2.1", "True", "ann", *ANN],
        ["2024-05-01", "IP Address", "192.0.2.2", "False", "cy", "Find a cup", "", ""],
        ["2024-05-01", "IP Address", "192.0.2.3", "True", "bo", *BO, ""],
    ],
    "qualtrics with other questions and reordered boxes": [
        ["ResponseId", "Q1", "Q2_1", "Q2_4", "Q2_2", "Q3", "Q4_1", "Q4_2", "Q5"],
        ["Response ID", "Do you consent?", *LABELS, "Comments", "Tea is - good", "Tea is - hot", "Your name"],
        [
            "ann",
            "Yes I do",
            *ANN,
            "Mail me at ann@example.org",
            "Strongly agree",
            "Somewhat agree",
            "Ann Lee",
        ],
        ["bo", "Yes I do", *BO, "", "", "Somewhat agree", "Strongly agree", "Bo Lee"],
    ],
    "surveymonkey": [
        ["Respondent ID", "Collector ID", "List the steps of making tea", "", ""],
        ["", "", "Step 1", "Step 2", "Step 3"],
        ["ann", "7", *ANN],
        ["bo", "7", *BO, ""],
    ],
    "microsoft forms": [
        ["ID", "Email", "Name", "Describe the steps of making tea", "Which do you drink?"],
        ["ann", "ann@example.org", "Ann Lee", "\n".join(ANN), "Black;Green;"],
        ["bo", "bo@example.org", "Bo Lee", ", ".join(BO), "Green;Herbal;"],
    ],
    "uneven headings": [
        ["Activity", "Participant", "Step 1 (required)", "Step 2", "Step 3"],
        ["making tea", "ann", *ANN],
        ["making tea", "bo", *BO, ""],
    ],
    "melted": [
        ["Activity", "sequence_id", "variable", "what", "Comments"],
        *(["making tea", "ann", f"step_{n}", ANN[n - 1], "A remark of a good many words"] for n in (2, 1, 3)),
        *(["making tea", "bo", f"step_{n}", BO[n - 1], ""] for n in (1, 2)),
    ],
    "limesurvey": [
        ["PID. Your participant code", *(f"G1Q1[SQ00{n}]. Making tea [Step {n}]" for n in (1, 2, 3))],
        ["ann", *ANN],
        ["bo", *BO, ""],
    ],
    "numbered questions": [
        ["Participant", *(f"Q{n + 8}. Making tea - Step {n}" for n in (2, 3, 1))],
        ["ann", ANN[1], ANN[2], ANN[0]],
        ["bo", BO[1], "", BO[0]],
    ],
    "form": [
        ["Timestamp", "Username", "Your id", "List the steps of making tea"],
        ["5/1/2024", "ann@example.org", "ann", "\n".join(ANN)],
        ["5/1/2024", "bo@example.org", "bo", "\n".join(BO)],
    ],
    "long": [
        ["Activity", "Participant", "Order", "What happens"],
        *(["making tea", "ann", n, ANN[n - 1]] for n in (2, 1, 3)),
        *(["making tea", "bo", n, BO[n - 1]] for n in (1, 2)),
    ],
}


def delimited(rows, delimiter=",", encoding="utf-8", name="t.csv"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return SourceFile(name, text.getvalue().encode(encoding))


SAVINGS = {
    "plain": delimited,
    "semicolons": lambda rows: delimited(rows, ";", "cp1252"),
    "unicode text": lambda rows: delimited(rows, "\t", "utf-16", "t.txt"),
    "commas as text": lambda rows: delimited(rows, name="t.txt"),
    "upper case": lambda rows: delimited([[heading.upper() for heading in rows[0]], *rows[1:]]),
    "title": lambda rows: delimited([["Tea study", "take 2"], [], *rows, [""] * len(rows[0]), rows[0]]),
    "workbook": lambda rows: SourceFile("t.xlsx", workbook(Notes=[["By me"]], A=[["Tea"], [], *rows])),
}


def texts(reading):
    return {s.name: {e.id: [step.text for step in e.steps] for e in s.esds} for s in reading.value}


def read_as_guessed(file):
    return read_esds([file], guess_columns(read_responses(file))[0])


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_guessed_however_it_is_saved_and_needs_no_personal_column(layout, saving):
    file = SAVINGS[saving](LAYOUTS[layout])
    stripped, _ = without_personal_columns(file)

    assert texts(read_as_guessed(file)) == texts(read_as_guessed(stripped)) == TEA
    stored = str(read_grid(stripped).rows)
    assert not any(secret in stored for secret in ("192.0.2", "example.org", "Lee"))


RECORDS = [{"scenario": "making tea", "esd": esd, "steps": steps} for esd, steps in TEA["making tea"].items()]


@pytest.mark.parametrize(
    "file",
    [
        delimited(LAYOUTS["wide"]),
        SourceFile("t.jsonl", "\n".join(map(json.dumps, RECORDS)).encode()),
        SourceFile("t.json", json.dumps(RECORDS, indent=1).encode()),
        SourceFile("t.json", json.dumps({"esds": RECORDS}, indent=1).encode()),
        SourceFile("t.json", json.dumps([{"scenario": "making tea", "esds": RECORDS}]).encode()),
        SourceFile("t.json", json.dumps([one | {"tags": ["hot", "wet"]} for one in RECORDS]).encode()),
        SourceFile("making_tea.json", json.dumps({"ann": {"steps": ANN}, "bo": {"steps": BO}}).encode()),
    ],
)
def test_headings_that_settle_it_need_no_choice(file):
    assert texts(read_esds([file])) == TEA


def test_a_refusal_shows_the_columns_and_the_options():
    with pytest.raises(InputError) as refusal:
        read_esds([delimited(LAYOUTS["qualtrics"], "\t", name="t.txt")])

    assert "'Finished', 'ResponseId', 'Q1_1'" in str(refusal.value)
    assert "--step-columns 'making tea=Q1_*' --author-column ResponseId" in str(refusal.value)


def test_previews_and_unfinished_responses_are_counted():
    assert read_esds([delimited(LAYOUTS["qualtrics"])], Columns("q1_*")).warnings == (
        "t.csv: left out 1 survey preview",
        "t.csv: left out 1 unfinished response",
    )


def test_a_row_can_hold_several_scenarios():
    header = ["Participant", "Tea step 1", "Tea step 2", "Bath step 1", "Bath step 2", "Comments"]
    file = delimited([header, ["ann", *BO, "Fill it", "Get in", "Nice task"], ["bo", "", "", "Soak", "", ""]])

    assert texts(read_as_guessed(file)) == {
        "tea": {"ann": BO},
        "bath": {"ann": ["Fill it", "Get in"], "bo": ["Soak"]},
    }


def test_each_set_of_steps_can_take_its_scenario_from_a_column():
    header = ["id", "Scenario 1", "Steps 1", "Scenario 2", "Steps 2"]
    rows = [
        ["ann", "tea", "Boil\nSip", "bath", "Fill\nSoak"],
        ["bo", "bath", "Run\nWash", "tea", "Heat, Pour"],
    ]

    assert texts(read_as_guessed(delimited([header, *rows]))) == {
        "tea": {"ann": ["Boil", "Sip"], "bo": ["Heat", "Pour"]},
        "bath": {"ann": ["Fill", "Soak"], "bo": ["Run", "Wash"]},
    }


@pytest.mark.parametrize(
    ("rows", "esds"),
    [
        ([["step", "text"], [1, "Boil"], [2, "Sip"], [1, "Heat"]], [["Boil", "Sip"], ["Heat"]]),
        (
            [["Step", "Person 1", "Person 2"], [1, "Boil", "Heat"], [2, "Sip", ""]],
            [["Boil", "Sip"], ["Heat"]],
        ),
        (
            [["Step 1", "Step 2", "Step 12", "Step 22"], ["Boil", "Sip", "Fill", ""]],
            [["Boil", "Sip"], ["Fill"]],
        ),
        ([["id", "First step", "Next step"], [1, "Boil", "Sip"]], [["Boil", "Sip"]]),
    ],
)
def test_other_layouts_keep_their_esds_apart(rows, esds):
    found = texts(read_as_guessed(delimited(rows)))

    assert [steps for scenario in found.values() for steps in scenario.values()] == esds


@pytest.mark.parametrize("author", ["Name", "What is your e-mail address?", "Participant"])
def test_a_name_or_an_address_says_who_wrote_a_row_but_only_as_a_pseudonym(author):
    ann, bo = ("Ann Lee", "Bo Lee") if author == "Name" else ("ann@example.org", "bo@example.org")
    file = delimited([[author, "Order", "Text"], [ann, 1, "Boil"], [bo, 1, "Heat"], [ann, 2, "Sip"]])

    here, there = (texts(read_as_guessed(without_personal_columns(file, key)[0]))["t"] for key in "ab")

    for esds in (here, texts(read_as_guessed(file))["t"]):
        assert list(esds.values()) == [["Boil", "Sip"], ["Heat"]]
        assert all(name.startswith("person-") for name in esds)
    assert here.keys().isdisjoint(there)


def test_a_split_at_commas_and_a_lone_step_get_warnings():
    file = delimited(
        [["esd", "steps"], ["a", "Boil\nSip"], ["b", "Heat (slowly, if need be), sip"], ["c", "Sip"]]
    )

    reading = read_esds([file])

    assert texts(reading)["t"]["b"] == ["Heat (slowly, if need be)", "sip"]
    assert reading.warnings == (
        "t.csv: took the commas or full stops in 1 row for the ends of steps",
        "t.csv: found just one step in 1 row",
    )


def test_one_choice_serves_files_with_other_headings_too():
    files = [delimited(LAYOUTS["wide"]), delimited(LAYOUTS["qualtrics"])]

    assert texts(read_esds(files, Columns("chai=Q1_*"))) == TEA | {"chai": TEA["making tea"]}


def test_an_author_who_wrote_twice_loses_nothing():
    reading = read_esds([delimited([["esd", "step1", "step2"], ["ann", *BO], ["ann", "Sip", ""]])])

    assert texts(reading) == {"t": {"ann": BO, "ann (2)": ["Sip"]}}


@pytest.mark.parametrize("other", ["Ann", "ann.", "ａｎｎ"])
def test_ids_that_look_alike_get_a_warning(other):
    file = delimited(
        [["scenario", "esd", "step", "text"], ["tea", "ann", 1, "Boil"], ["tea", other, 2, "Sip"]]
    )

    assert f"the ids 'ann' and '{other}' make two ESDs" in read_esds([file]).warnings[0]


def test_a_numbered_table_is_tidied_and_keeps_its_numbers():
    rows = [
        ["scenario", "esd", "step", "text"],
        *(["t", "a", n, s] for n, s in enumerate(["NA", "2. Go"], 1)),
    ]

    [tidied], [verbatim] = (read_esds([delimited(rows)], Columns(verbatim=v)).value for v in (False, True))

    assert [(step.number, step.text) for step in tidied.esds[0].steps] == [(2, "Go")]
    assert [step.text for step in verbatim.esds[0].steps] == ["NA", "2. Go"]


FORMULA = workbook(A=[["esd", "step 1", "step 2"], ["a", "Boil", '=A1&"x"']])


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (delimited([["esd", "step1"], ["a", "#NAME?"]]), "line 2: step1 holds the spreadsheet error #NAME?"),
        (SourceFile("t.txt", b"Boil\n#WERT!"), "line 2: the step holds the spreadsheet error"),
        (SourceFile("t.xlsx", FORMULA), "line 2: step 2 holds a formula with no stored value"),
    ],
)
def test_a_spreadsheets_fault_is_named(file, message):
    with pytest.raises(InputError, match=message):
        read_esds([file])


@pytest.mark.parametrize(("value", "steps"), [(b"Sip", ["Boil", "Sip"]), (b"", ["Boil"])])
def test_a_formulas_stored_value_is_read(value, steps):
    def stored(xml):
        xml = xml.replace(b'<c r="C2">', b'<c r="C2" t="str">')
        return xml.replace(b"<v/>", b"<v></v>").replace(b"<v></v>", b"<v>" + value + b"</v>")

    file = SourceFile("t.xlsx", with_part(FORMULA, "xl/worksheets/sheet1.xml", stored))

    assert texts(read_esds([file])) == {"t": {"a": steps}}


@pytest.mark.parametrize("heading", ["Step 2", "Last step"])
def test_a_step_column_outside_the_series_is_not_lost(heading):
    file = delimited([["scenario", "esd", "Step 1", "Step 2", heading], ["tea", "ann", *ANN]])

    with pytest.raises(InputError, match="--step-columns"):
        read_esds([file])
    assert texts(read_as_guessed(file)) == {"tea": {"ann": ANN}}


def test_text_under_a_blank_heading_among_the_steps_is_not_lost_silently():
    rows = [["scenario", "esd", "Step 1", "", "Step 3"], ["tea", "a", "boil water", "pour it", "drink it"]]

    with pytest.raises(InputError, match="column 4"):
        read_esds([delimited(rows)])


def test_numbered_step_headings_settle_it_though_the_first_cells_have_semicolons():
    rows = [["scenario", "esd", "Step 1", "Step 2"], ["tea", "a", "boil water; wait", "pour it"]]

    [tea] = read_esds([delimited(rows)]).value

    assert [step.text for step in tea.esds[0].steps] == ["boil water; wait", "pour it"]


def test_a_list_of_numbered_objects_is_read_in_the_order_of_their_numbers():
    text = b'[{"scenario": "tea", "steps": [{"step": 10, "text": "pour"}, {"step": 2, "text": "boil"}]}]'

    [tea] = read_esds([SourceFile("tea.json", text)]).value

    assert [step.text for step in tea.esds[0].steps] == ["boil", "pour"]
