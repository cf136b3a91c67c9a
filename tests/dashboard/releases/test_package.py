"""What a release's file holds. The examples are model-written, and the people in them are made up."""

import json
import re
from datetime import timedelta

import pytest
from django.db.models import F
from typer.testing import CliRunner

from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.collection.collections import create_collection
from scriptloom.annotation.collection.exclusions import exclude_esd
from scriptloom.annotation.models import Answer, GoldStep, Question
from scriptloom.cli.main import app
from scriptloom.clustering.corrections import mark_outside, rename_event
from scriptloom.clustering.inputs import freeze_inputs
from scriptloom.clustering.runs import compute_run, recluster, store_run
from scriptloom.crowd.assignments import finish_assignment
from scriptloom.crowd.consent import publish_text
from scriptloom.crowd.models import Assignment, LedgerEntry, Worker, WorkerDemographics
from scriptloom.crowd.withdrawal import withdraw_worker
from scriptloom.crowd.workers import exclude_worker, recognise_worker
from scriptloom.dashboard.releases import states
from scriptloom.dashboard.releases.fieldwork import fieldwork_of
from scriptloom.engine.errors import InputError, ScriptloomError
from scriptloom.engine.scripts.settings import Settings
from tests.dashboard.test_hostile_text import HOSTILE, Markup, texts_in
from tests.support import payments
from tests.support.collecting import CAR, write_esd
from tests.support.factories import TEA, answer_page, make_asking_study, make_scenario, owner_of, visit, vote
from tests.support.release_files import built, searched, text_in
from tests.support.runs import key

MTURK_ID = "A3KQ9ZP27XW1LM"
ASKING = "Ask Priya Raman for sugar"
MAIL = "send it to p.raman@example.org"


def reproduce(folder):
    return CliRunner().invoke(app, ["reproduce", str(folder)])


def test_what_is_left_out_is_in_no_file_and_the_command_makes_the_same_scripts(project, tmp_path):
    private = {"e": {"boil some water": "boil", ASKING: "ask_priya", "pour water": "pour", MAIL: ""}}
    tea = make_scenario(project, esds=TEA | private | {f"batch_{MTURK_ID}:1": TEA["a"]}, gold=True)
    tea.gold_origin = "Sorted by boss@example.org on 2026-01-02, starting from nothing"
    tea.save()
    study = make_asking_study(tea, [("e", 2, "a"), ("b", 4, "e"), ("c", 3, "e")])
    for name in ("W101", "W102", "W103"):
        assignment = visit(study.pool, name)
        while page := [lease.task.question.source_esd.name for lease in _page(assignment)]:
            answer_page(assignment, {"e": "none", "b": "between_2_3", "c": "3"}[page[0]])
    recluster(tea)
    rename_event(tea, owner_of(project), key("e2"), "for sugar")
    rename_event(tea, owner_of(project), key("a2"), "=heat the café’s water")
    mark_outside(tea, owner_of(project), [key("e4")])
    # Another scenario has other settings, which one command has to follow too.
    other = make_scenario(project, f"list of {MTURK_ID}", {"2-1": TEA["a"], "2-2": ["1. boil", "#NAME?"]})
    store_run(compute_run(other, freeze_inputs(other, Settings(seed=7, votes="single"))))
    publish_text(project, "We study tea.\nQuestions go to lab@example.org.")

    listed = searched(project)
    consent_line = "Questions go to lab@example.org."
    assert listed == [other.name, MAIL, ASKING, "ask_priya", consent_line]
    archive = built(project, other.name, MAIL, ASKING, "ask_priya")

    everything = text_in(archive).casefold()
    for words in ("priya", "raman", "sugar", MTURK_ID, "boss@", "W101"):
        assert words.casefold() not in everything
    assert "=heat the café’s water" in text_in(archive, "scripts.json")
    assert "scenario 1,2-2,1,1. boil" in text_in(archive, "esds.csv")
    assert "making tea,esd-6,3,pour water" in text_in(archive, "esds.csv")
    answers = [line.split(",") for line in text_in(archive, "answers.csv").splitlines()[1:]]
    assert sorted(row[-1] for row in answers) == ["3"] * 3 + ["between_1_3"] * 3
    assert json.loads(archive.read("settings.json"))["scenarios"]["scenario 1"]["seed"] == 7
    assert "2 steps that might identify someone (with 3 dependent answers)" in text_in(archive, "methods.txt")
    assert states.release_of(project).summary["other_scripts"] == ["making tea"]

    archive.extractall(tmp_path)
    result = reproduce(tmp_path)
    assert result.stdout_bytes == archive.read("scripts.json")
    assert (result.exit_code, result.stderr) == (0, "The scripts are the same as those in scripts.json.\n")
    summed = [line[66:] for line in text_in(archive, "SHA256SUMS").splitlines()]
    assert sorted([*summed, "SHA256SUMS"]) == sorted(archive.namelist())

    (tmp_path / "esds.csv").write_bytes(archive.read("esds.csv").replace(b"enjoy", b"wash up"))
    (tmp_path / "gold.csv").unlink()
    changed = reproduce(tmp_path)
    assert "esds.csv has changed since" in changed.stderr
    assert "gold.csv: there is no such file" in changed.stderr
    assert isinstance(changed.exception, ScriptloomError)
    assert "differ from scripts.json for 'making tea'." in str(changed.exception)
    assert isinstance(reproduce(tmp_path / "esds.csv").exception, InputError)


def _page(assignment):
    assignment.refresh_from_db()
    return current_page(assignment)


def test_with_nothing_left_out_the_scripts_are_the_sites_under_new_ids(project, scenario):
    vote(make_asking_study(scenario, [("a", 5, "d")]), "5", "5", "1", "5")
    esds = {"source_esd": scenario.esds.get(name="b"), "target_esd": scenario.esds.get(name="c")}
    Question.objects.create(scenario=scenario, source_step=1, verdict="5", state="unsettled", **esds)
    recluster(scenario)
    rename_event(scenario, owner_of(project), key("a2"), "heat")

    assert searched(project) == []
    archive = built(project)

    assert states.release_of(project).summary["other_scripts"] == []
    assert '"heat"' in text_in(archive, "scripts.json")
    paragraph = text_in(archive, "methods.txt")
    for words in (
        "4 event sequence descriptions",
        "4 answers to 1 such question, by 4 workers",
        "agreed on 1 of the 1 question",
        "made 1 correction to the scripts and decided 1 question",
    ):
        assert words in paragraph
    assert "gold.csv" not in text_in(archive)


def test_the_card_says_what_agreement_rests_on_where_most_questions_have_one_answer(project, scenario):
    vote(make_asking_study(scenario, options={"votes": "single"}), "2")
    recluster(scenario)
    searched(project)

    assert "Most questions have one answer, so alpha rests on 0 of 1." in text_in(built(project))


def test_single_answers_are_never_said_to_have_been_accepted_by_vote(project, scenario):
    question = make_asking_study(scenario).tracks.get().questions.get()
    for name in ("W1", "W2", "W3"):
        Answer.objects.create(question=question, worker=recognise_worker(project, "import", name), choice="2")
    store_run(compute_run(scenario, freeze_inputs(scenario, Settings(votes="single"))))
    searched(project)

    paragraph = text_in(built(project), "methods.txt")

    assert "agreed on 1 of the 1 question" in paragraph
    assert "It used single answers" in paragraph
    assert "accepted" not in paragraph


def test_the_paragraph_counts_only_what_was_left_out_and_what_was_scored(project):
    project.rehearsal = True
    project.save()
    tea = make_scenario(project, esds=TEA | {"e": {"boil it": "boil", "hum a tune": ""}}, gold=True)
    tea.esds.get(name="a").gold_steps.all().delete()
    writer = recognise_worker(project, "link", "W1")
    tea.esds.filter(name="b").update(author=writer)
    exclude_worker(writer, Worker.Exclusion.RESEARCHER)
    in_events = GoldStep.objects.exclude(event="").count()

    searched(project)
    archive = built(project)

    paragraph = text_in(archive, "methods.txt")
    assert "We left out 1 ESD with no gold events, which a rehearsal does not use." in paragraph
    assert f"Against gold events for {in_events} steps" in paragraph
    assert in_events < len(text_in(archive, "gold.csv").splitlines()[1:])
    # Every work that is cited has an entry, and no other has.
    mentions = set(re.findall(r"(\w+)(?: et al\.| maintainers), (\d{4})", paragraph))
    assert mentions == {("Wanzare", "2016"), ("Wanzare", "2017"), ("Scriptloom", "2026")}
    keys = re.findall(r"@misc\{(\w+),", text_in(archive, "references.bib"))
    assert keys == ["scriptloom", "wanzare2016", "wanzare2017"]


def test_withdrawn_and_excluded_work_is_in_no_file(project):
    scenario = make_scenario(project, esds=TEA | {"e": {"juggle the cups": "juggle"}}, gold=True)
    study = make_asking_study(scenario, [("a", 2, "b")])
    leaver, careless, careful = (visit(study.pool, name) for name in ("W1", "W2", "W3"))
    for assignment in (leaver, careless, careful):
        answer_page(assignment, "2")
    recluster(scenario)
    rename_event(scenario, owner_of(project), key("d4"), "call my sister")
    rename_event(scenario, owner_of(project), key("d2"), "heat")
    scenario.esds.get(name="a").gold_steps.filter(step=2).update(event="switch the kettle on")
    scenario.esds.filter(name="d").update(author=leaver.worker)
    withdraw_worker(leaver.worker)
    exclude_worker(careless.worker, Worker.Exclusion.RESEARCHER)
    exclude_esd(scenario.esds.get(name="e"))

    searched(project)
    everything = text_in(built(project))

    for words in (*TEA["d"], "juggle", leaver.worker.pseudonym, careless.worker.pseudonym):
        assert words not in everything
    assert careful.worker.pseudonym in everything
    assert "the answers of 1 excluded worker, 1 excluded ESD" in everything
    assert "all the work of 1 worker who withdrew" in everything


def test_an_esd_id_stays_only_if_it_is_a_plain_number_and_no_workers(project):
    make_scenario(project, "corpus", {"2-7": TEA["a"], "2-8": TEA["b"]})
    make_scenario(project, "survey", {"4711": TEA["a"], "4712": TEA["b"]})
    recognise_worker(project, "import", "4711")

    searched(project)

    assert text_in(built(project), "esd-origins.csv").splitlines()[1:] == [
        "corpus,2-7,,imported",
        "corpus,2-8,,imported",
        "survey,esd-1,,imported",
        "survey,esd-2,,imported",
    ]


def test_the_card_has_the_consent_that_was_given_and_the_ledgers_pay(project, scenario, mturk):
    project.money_limit = 10_000
    project.save()
    publish_text(project, "We publish your lists.", ["I am an adult."])
    write_esd(create_collection(project, "Cars", {make_scenario(project, "car", {}): 3}), "W9", CAR)
    batch = payments.published(make_asking_study(scenario).pool, mturk)
    submission = payments.handed_in(mturk, "APAIDWORKER")
    payments.reconcile(submission)
    finish_assignment(submission.assignment)
    Assignment.objects.filter(batch=batch).update(finished_at=F("started_at") + timedelta(minutes=6))
    publish_text(project, "A text that nobody has seen.")

    searched(project)
    card = text_in(built(project), "README.md")

    assert "to which 1 worker in this dataset agreed:\n\n> We publish your lists." in card
    assert "- I am an adult." in card
    assert "nobody has seen" not in card
    assert "We collected 1 of them from 1 worker, and imported 4" in card
    assert "> Model-written examples." in card
    dollars = [f"\\${cents / 100:.2f}" for cents in (batch.reward, batch.fee, 10 * batch.reward)]
    assert f"| Answering questions | 1 | {' | '.join(dollars)} |" in card

    # An assignment counts once, whether it earned a reward, a bonus or both.
    payments.give_bonus(submission, 30)
    payments.reconcile()
    (both,) = fieldwork_of(project).pay
    LedgerEntry.objects.filter(kind="paid", bonus=None).delete()
    (bonus,) = fieldwork_of(project).pay
    assert [(pay.visits, pay.to_workers) for pay in (both, bonus)] == [(1, batch.reward + 30), (1, 30)]


@pytest.mark.parametrize(
    ("allowing", "counted"), [([], None), ([1], None), ([2], "Yes: 5; No: fewer than 5")]
)
def test_the_questionnaire_is_only_counted_and_only_as_consent_allows(project, scenario, allowing, counted):
    form = project.questionnaires.create(version=1, questions=[["Native?", ["Yes", "No"]], ["Job", []]])
    question = make_asking_study(scenario).tracks.get().questions.get()
    pool = question.track.study.pool
    early = visit(pool, "W0").worker
    publish_text(project, "We publish what you say about yourself.")
    for number, native in enumerate(["Yes"] * 6 + ["No"]):
        # The first has agreed to both versions.
        worker = visit(pool, f"W{number}").worker
        Answer.objects.create(question=question, worker=worker, choice="2")
        form.replies.create(worker=worker, answers={"Native?": native, "Job": "lighthouse keeper"})
        WorkerDemographics.objects.create(worker=worker, answers={"Prolific: Sex": "Female"})
    assert early.consents.count() == 2

    searched(project, questionnaire_consents=allowing)
    everything = text_in(built(project))

    assert (counted in everything) if counted else ("Yes:" not in everything)
    assert "lighthouse" not in everything
    assert "Female" not in everything


def test_text_stays_text_in_every_file(project):
    markdown = "# *a* [b](c) `d` | _e_ <f> &amp; $g$ ![h](i) 1. ~~j~~"
    text = f"{HOSTILE} {markdown}"
    scenario = make_scenario(project, text, TEA | {"e": {text: text}}, gold=True)
    recluster(scenario)
    rename_event(scenario, owner_of(project), key("a2"), text)
    publish_text(project, f"{text}\n- a\n===\n1. b\n> c")
    fields = ("title", "creators", "version", "description", "contact", "sources", "pay", "limits")

    searched(project, licence="other", other_licence=text, **dict.fromkeys(fields, text))
    archive = built(project)

    assert any("evil=1" in one for one in texts_in("zip", states.stored_file(project).content))
    about = text_in(archive, "index.html").partition('<section id="about">')[2].partition("</section>")[0]
    shown = Markup(about).texts
    # The creators, contact, version, description, scenario, terms, credit, origin, consent, pay, limit, and
    # three times in the citation.
    assert "".join(shown).count(text) == 14
    assert {"- a", "===", "1. b", "> c"} <= set(shown)
