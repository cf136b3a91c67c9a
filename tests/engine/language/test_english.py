"""The examples are model-written."""

import pytest

import scriptloom
from scriptloom.annotation.imports.contents import read_contents
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.language.english import looks_foreign, story_warnings
from tests.support.scripts import scenario_of

GERMAN = [
    "den Wasserkocher füllen",
    "das Wasser kochen",
    "einen Beutel in die Tasse legen",
    "den Tee trinken",
]
FRENCH = "Elle a fait bouillir de l'eau, puis elle a versé le thé dans sa tasse et l'a bu près de la fenêtre."
CHINESE = "她把水烧开，把茶叶放进杯子里，然后坐在窗边慢慢地喝完了那杯热茶。"
ENGLISH = "José García, who met François in Zürich, boiled some water and made them both a cup of tea."
TERSE = "go to refrigerator . open refrigerator door . get food . close refrigerator door . eat food ."


@pytest.mark.parametrize(
    "text", [" ".join(GERMAN), FRENCH, FRENCH.upper(), CHINESE, ENGLISH + FRENCH * 200], ids=len
)
def test_other_languages_are_noticed(text):
    assert looks_foreign(text)


@pytest.mark.parametrize(
    "text", [ENGLISH, TERSE, "", "café", "12, 13; " * 50, FRENCH + ENGLISH * 200], ids=len
)
def test_english_and_what_is_too_short_to_tell_pass(text):
    assert not looks_foreign(text)


def test_one_warning_names_the_first_few_stories():
    [warning] = story_warnings(enumerate([ENGLISH, *[FRENCH] * 5], start=1))

    assert warning.startswith("the text of stories 2, 3, 4 and 2 more does not look like English")


def test_induce_warns():
    with pytest.warns(scriptloom.InputWarning, match="'Tee' does not look like English"):
        scriptloom.induce(scenario_of(GERMAN, GERMAN, name="Tee"))


def test_an_upload_warns():
    rows = "".join(f"Tee,a,{number},{text}\n" for number, text in enumerate(GERMAN, start=1))

    contents = read_contents([SourceFile("tee.csv", f"scenario,esd,step,text\n{rows}".encode())], {})

    assert ["'Tee' does not look like English" in warning for warning in contents.warnings] == [True]
