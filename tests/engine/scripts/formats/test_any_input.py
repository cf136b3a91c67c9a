"""Whatever a file holds, a reader either succeeds or raises our own input error."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.documents import read_document
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.stories import read_stories
from scriptloom.engine.scripts import formats
from tests.engine.files.office import with_part, word_file, workbook

SCRIPT = {
    "scenario": "tea",
    "events": [{"id": 1, "share": 1, "descriptions": [{"esd": "a", "step": 1}]}],
    "precedes": [[1, 1]],
}
CORRECTIONS = {
    "labels": [[["a", 1], "x"]],
    "apart": [[["a", 1], ["b", 1]]],
    "verdicts": [[["tea", "a", 1, "b"], "2"]],
    "edits": [{"kind": "split", "events": [[["a", 1], ["b", 1]]], "steps": [["a", 1]], "esds": ["a"]}],
}
SAMPLES = {
    "esds.csv": b'scenario,esd,step,text\ntea,a,1,"Boil, wait"\ntea,a,2,Pour\n',
    "esds.jsonl": b'{"scenario": "tea", "esd": "a", "step": 1, "text": "Boil"}\n',
    "esds.txt": b"Tea\n1. Boil\n2. Pour\n\n- Sip\n",
    "esds.xml": b'<?xml version="1.0" encoding="UTF-8"?>'
    b'<scripts><script id="1"><item slot="1" text="a"/></script></scripts>',
    "gold.xml": b'<scripts><label event="a"><item source="1" script="1" slot="1"/></label></scripts>',
    "gold.csv": b"scenario;esd;step;event\ntea;a;1;boil\n",
    "answers.csv": b"scenario,source_esd,source_step,target_esd,worker,answer\ntea,a,1,b,w,between_1_2\n",
    "pilot.csv": b"scenario,workerId,lhs_script,rhs_script,lhs_item,rhs_item,"
    b"before_item,after_item,noLinkingPossible\nt,w,1,2,3,,5,4,f\n",
    "pairs.csv": b"scenario,first_esd,first_step,second_esd,second_step,relation,holds\n"
    b"tea,a,1,b,2,precedes,no\n",
    "scripts.json": json.dumps({"scripts": [SCRIPT]}).encode(),
    "corrections.json": json.dumps({"corrections": {"tea": CORRECTIONS}}).encode(),
}
OFFICE = {
    "a.xlsx": (
        workbook(A=[["scenario", "esd", "step", "text"], ["tea", "a", 1, "Boil"]]),
        "xl/worksheets/sheet1.xml",
    ),
    "a.docx": (word_file("Ada sings."), "word/document.xml"),
}
PIECES = [
    *'\n\r\t\0",;<>&[]{}-²٣\ufeff',
    "null",
    "1e999",
    "NaN",
    "\\ud800",
    "\\u0000",
    "&#0;",
    "[]",
    "9" * 30,
]

edits = st.lists(
    st.tuples(
        st.integers(0, 999),
        st.integers(0, 6),
        st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=2),
    ),
    max_size=3,
)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=80)


def edited(content, changes):
    for place, length, piece in changes:
        start = len(content) * place // 1000
        content = content[:start] + piece + content[start + length :]
    return content


def read_every_way(file):
    for read in (formats.read_esds, formats.read_answers, formats.read_gold, formats.read_pairs):
        with suppress(InputError):
            assert isinstance(read([file]).value, list)
    for read in (
        formats.detect_kind,
        formats.read_scripts,
        formats.read_corrections,
        read_stories,
        read_document,
    ):
        with suppress(InputError):
            assert read(file) is not None


@seeded
@given(
    st.sampled_from([*SAMPLES, *OFFICE, "", ".txt"]),
    st.binary(max_size=40) | st.text(max_size=20).map(str.encode),
)
def test_random_bytes(name, content):
    read_every_way(SourceFile(name, content))


@pytest.mark.parametrize("name", SAMPLES)
@seeded
@given(edits)
def test_damaged_text(name, changes):
    read_every_way(SourceFile(name, edited(SAMPLES[name], changes)))


@pytest.mark.parametrize("name", OFFICE)
@settings(seeded, max_examples=15)
@given(edits, st.booleans())
def test_damaged_office_files(name, changes, within):
    content, part = OFFICE[name]
    content = (
        with_part(content, part, lambda xml: edited(xml, changes)) if within else edited(content, changes)
    )

    read_every_way(SourceFile(name, content))
