"""The examples are model-written."""

import json
from pathlib import Path

import pytest
from django.urls import reverse
from typer.testing import CliRunner

import scriptloom
from scriptloom.annotation.imports.contents import read_contents
from scriptloom.cli.main import app
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.language.english import looks_foreign, scenario_warnings, story_warnings
from scriptloom.engine.scripts import formats
from scriptloom.platform.api_tokens import create_token
from tests.support.factories import owner_of
from tests.support.runs import make_run
from tests.support.scripts import TEA, TEA_GOLD, scenario_of

GERMAN = [
    "den Wasserkocher füllen",
    "das Wasser kochen",
    "einen Beutel in die Tasse legen",
    "den Tee trinken",
]
TEE = scenario_of(GERMAN, GERMAN, name="Tee")
WARNING = "does not look like English"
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


@pytest.mark.parametrize(
    "steps",
    [
        "order pizza, eat pizza, pay",
        "get in van, drive van, park van",
        "get pen, get paper, sign letter",
        "open oven, insert pizza, set timer, remove pizzas",
        "HEAR DOORBELL, OPEN DOOR, GREET, CLOSE DOOR",
    ],
)
@pytest.mark.parametrize("esds", [1, 3, 100])
def test_terse_english_passes_however_many_people_write_it(steps, esds):
    assert scenario_warnings([scenario_of(*[steps.split(", ")] * esds)]) == []


@pytest.mark.parametrize(
    "steps",
    [
        "Wasser kochen, Tasse holen, Beutel einlegen, Wasser eingießen, warten, Tee trinken",
        "deur open doen, lamp aan, stoel pakken, krant lezen",
        "hervir agua, tomar una taza, esperar, beber",
        "вскипятить воду, взять чашку, выпить чай",
    ],
)
def test_terse_steps_in_another_language_are_noticed(steps):
    assert len(scenario_warnings([scenario_of(*[steps.split(", ")] * 3)])) == 1


def test_one_warning_names_the_first_few_stories():
    [warning] = story_warnings(enumerate([ENGLISH, *[FRENCH] * 5], start=1))

    assert warning.startswith("the text of stories 2, 3, 4 and 2 more does not look like English")


@pytest.mark.parametrize(
    ("call", "subject"),
    [
        (lambda: scriptloom.induce(TEE), "of 'Tee'"),
        (lambda: scriptloom.ask(TEE, count=1), "of 'Tee'"),
        (lambda: scriptloom.match([ENGLISH], [TEA, TEE]), "of 'Tee'"),
        (lambda: scriptloom.match([ENGLISH, FRENCH], TEA), "of story 2"),
        (lambda: scriptloom.tag([ENGLISH, FRENCH], scriptloom.induce(TEA)), "of story 2"),
        (lambda: scriptloom.simplify(FRENCH), '"Elle a fait .*…"'),
    ],
)
def test_each_function_warns_once_at_the_line_that_calls_it(call, subject):
    with pytest.warns(scriptloom.InputWarning, match=f"^the text {subject} {WARNING}") as caught:
        call()

    assert [one.filename for one in caught if one.category is scriptloom.InputWarning] == [__file__]


@pytest.mark.parametrize(
    ("command", "count"),
    [
        ("induce tee.csv", 1),
        ("ask tee.csv --count 1", 1),
        ("match french.txt tea.csv", 1),
        ("match english.txt tee.csv", 1),
        ("tag french.txt tea.json", 1),
        ("simplify french.txt", 1),
        ("simplify english.txt", 0),
        ("fit tea.csv tee.csv --gold gold.csv", 1),
        ("fit tea.csv tee.csv --gold gold.csv --without Tee", 0),
        ("refit french.jsonl", 1),
    ],
)
def test_each_command_warns_once_on_standard_error(tmp_path, monkeypatch, command, count):
    monkeypatch.chdir(tmp_path)
    gold = [scriptloom.GoldStep("Tee", esd, step, str(step)) for esd in "ab" for step in range(1, 5)]
    review = {"text": FRENCH, "pronoun": [5, 6], "span": [5, 20], "verdict": "refused"}
    files = {
        "tea.csv": formats.esds_to_csv([TEA]),
        "tee.csv": formats.esds_to_csv([TEE]),
        "gold.csv": formats.gold_to_csv([*TEA_GOLD, *gold]),
        "tea.json": formats.scripts_to_json(scriptloom.induce(TEA)),
        "french.txt": FRENCH,
        "english.txt": ENGLISH,
        "french.jsonl": json.dumps(review),
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")

    result = CliRunner().invoke(app, command.split())

    assert (result.stderr.count(WARNING), WARNING in result.stdout) == (count, False)
    # One review is too few to refit on.
    assert result.exit_code == command.startswith("refit")


@pytest.mark.parametrize(("text", "count"), [(FRENCH, 1), (ENGLISH, 0)])
def test_pages_and_the_api_warn(owner_client, project, scenario, text, count):
    make_run(scenario)
    forms = {
        reverse("simplification:add", args=[project.pk]): {"reviews_wanted": 1, "sample_share": 20},
        reverse("coverage:add", args=[project.pk]): {"title": "Diary", "size": 1, "seed": 1, "annotators": 1},
        reverse("clustering:stories", args=[project.pk, scenario.pk]): {},
    }

    pages = [owner_client.post(url, form | {"text": text}, follow=True) for url, form in forms.items()]
    tagging = owner_client.post(
        f"/api/projects/{project.pk}/scenarios/{scenario.pk}/taggings",
        {"text": text},
        "application/json",
        headers={"Authorization": f"Bearer {create_token(owner_of(project), 'tests')}"},
    )

    assert [page.text.count(WARNING) for page in pages] == [count] * 3
    assert [WARNING in warning for warning in tagging.json()["warnings"]] == [True] * count


def test_an_upload_warns():
    rows = "".join(f"Tee,a,{number},{text}\n" for number, text in enumerate(GERMAN, start=1))

    contents = read_contents([SourceFile("tee.csv", f"scenario,esd,step,text\n{rows}".encode())], {})

    assert ["'Tee' does not look like English" in warning for warning in contents.warnings] == [True]
