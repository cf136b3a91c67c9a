import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.csv_output import csv_bytes, write_csv
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.tables import read_table
from tests.engine.files.office import workbook

ROWS = [(1, "Boil, then wait"), (3, "Pour")]


def read(content, name="t.csv"):
    file = SourceFile(name, content.encode() if isinstance(content, str) else content)
    return [(row.number("step"), row.text("text")) for row in read_table(file, ["step", "text"]).records]


@pytest.mark.parametrize(
    "content",
    [
        'step,text\n1,"Boil, then wait"\n3,Pour\n',
        "step;text\r\n1;Boil, then wait\r\n3,0;Pour",
        "step\ttext\r1\tBoil, then wait\r3.0\tPour\r",
        'step,text\r\r\n1,"Boil, then wait"\r\r\n3,Pour\r\r\n',
        "step;text\n1.000e+00;Boil,\xa0then wait\n３;Pour",
        "sep=;\nstep;text\n1;Boil, then wait\n3;Pour\n",
        ' TEXT ,Notes, Step\n"Boil, then wait",,1\n Pour\xa0,x, 03\n',
        '"My tea, take 2\n,,\nstep,text,\n\n1,"Boil, then wait",\n,,\n3,Pour,,\n',
        'step,text\n1,"Boil, then wait"\n\ufeffstep,text\n3,Pour\n',
        '{"step": 1, "text": "Boil, then wait", "tags": []}\n\n{"Text": "Pour", "step": 3.0}\n',
        workbook(
            Notes=[["By me"]],
            A=[["Tea"], [], [None, "Step", "Text"], [None, 1, "Boil, then wait"]],
            B=[["text", "step"], ["Pour", 3.0]],
        ),
    ],
    ids=range(11),
)
def test_tables_as_people_save_them_read_alike(content):
    assert read(content) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "line 1: the file is empty"),
        ("1,Boil\n", "line 1: there is no header row; add one with the columns step, text"),
        ("Tea\nstep;txt\n1;Boil\n", "line 2: the header has no column 'text'"),
        ("step,text,Text\n1,a,b\n", "line 2: text heads two columns"),
        ('step,text\n1,"a\nb"\n2,Boil, then wait\n', "line 4: the row has more cells than the header"),
        ('step,text\n1,"Boil\n2,Pour\n', "line 2: a quoted cell does not end with its quote"),
        ("step,text\n1.5,Boil\n", "line 2: step must be a whole number from 0 to 999999, not '1.5'"),
        ("step,text\n1.000,Boil\n", "line 2: step must be a whole number"),
        ("step,text\n1\n", "line 2: text is empty"),
        ('{"step": 1, "text": "a"}\n{"step": 2,\n', "line 2: this is not valid JSON"),
        ('{"step": 1, "text": ["a"]}', "line 1: text must be text or a number"),
        ('{"step": 1, "text": "\\ud83d"}', "line 1: text holds half of a Unicode character"),
        (
            workbook(A=[["step", "text"], [datetime.date(2024, 2, 3), "a"]]),
            "line 2: step was turned into a date",
        ),
        (workbook(A=[["step", "text"], [1, "#NAME?"]]), "line 2: text holds the spreadsheet error"),
        (workbook(A=[["step", "text"]], B=[["step", "text"], [1]]), "sheet 'B', line 2: text is empty"),
        (workbook(A=[["step", "text"]])[:-30], "not an .xlsx workbook, or it is damaged"),
    ],
    ids=range(16),
)
def test_what_is_ambiguous_is_refused_with_line_and_cause(content, message):
    with pytest.raises(InputError, match=f"^t.csv.*{message}"):
        read(content)


def test_a_json_array_reads_as_json_lines_do():
    assert read('[{"step": 1, "text": "Boil, then wait"},\n{"step": 3, "text": "Pour"}]', "t.json") == ROWS


@pytest.mark.parametrize("order", [1, -1])
def test_a_sheet_with_one_misspelt_heading_is_not_passed_over(order):
    sheets = [("A", [["esd", "step", "text"]]), ("B", [["esd", "step", "txt"], ["a", 1, "Boil"]])]
    file = SourceFile("t.xlsx", workbook(**dict(sheets[::order])))

    with pytest.raises(InputError, match="sheet 'B', line 1: the header has no column 'text'"):
        read_table(file, ["esd", "step", "text"])


def test_text_that_starts_like_a_formula_is_written_with_an_apostrophe():
    cells = ["=1+1", "+1", "-a", "@b", "\t=c", "'=d", "'tis", -1]

    assert write_csv(["a"], [cells]) == "a\n'=1+1,'+1,'-a,'@b,'\t=c,''=d,'tis,-1\n"


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("=+-@'\",;\t\n é🍵a").map(str.strip).filter(bool))
def test_a_written_cell_comes_back_unchanged(text):
    assert read(csv_bytes(write_csv(["step", "text"], [(1, text)]))) == [(1, text)]
