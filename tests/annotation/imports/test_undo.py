import random

import pytest

from scriptloom.annotation.imports import job, parts
from scriptloom.annotation.imports.undo_effects import undo_effects
from scriptloom.annotation.models import Answer, Esd, GoldStep, Question, Scenario
from scriptloom.crowd.models import Worker
from scriptloom.platform.errors import RefusedError
from tests.support.factories import make_asking_study, vote
from tests.support.uploads import ANSWER_HEADER, ESDS, FILES, import_files, preview_of, undo

ESD_HEADER = "scenario,esd,step,text\n"
REWRITTEN = {"new.csv": ESD_HEADER + "tea,a,1,Find a cup\ntea,a,2,Boil water\n"}


def in_use():
    return {(esd.scenario.name, esd.name): esd.texts for esd in Esd.objects.filter(excluded=False)}


def stored():
    counts = [model.with_staged.count() for model in (Scenario, Esd, Question, Answer)]
    return [*counts, GoldStep.objects.count(), Worker.objects.count()]


def test_an_undo_says_what_goes_and_leaves_nothing(project):
    upload = import_files(project, FILES)

    assert undo_effects(upload) == [
        "Deletes 2 ESDs.",
        "Deletes 4 imported answers.",
        "Deletes 3 gold steps.",
        "Deletes “tea”, left empty, with all runs and corrections there.",
    ]
    undo(upload)
    undo(upload)

    assert stored() == [0] * 6
    assert not project.jobs.filter(state="waiting").exists()


def test_an_import_with_no_record_is_not_undone(project):
    upload = import_files(project, FILES)
    upload.records.all().delete()

    with pytest.raises(RefusedError, match="earlier release"):
        undo(upload)


def test_paid_answers_outlive_an_undo_and_count_again_with_the_next_import(project):
    upload = import_files(project, {"esds.csv": ESDS})
    before = in_use()
    vote(make_asking_study(project.scenarios.get(), [("a", 2, "b")]), "2")

    undo(upload)

    assert (in_use(), Answer.objects.get().choice, Question.objects.get().task.open) == ({}, "2", False)

    import_files(project, {"esds.csv": ESDS})

    assert (in_use(), Esd.objects.count(), Answer.objects.get().state) == (before, 2, "counted")


def test_an_answer_that_comes_while_an_undo_is_planned_is_kept(project, monkeypatch):
    upload = import_files(project, {"esds.csv": ESDS})
    plan_undo = job.plan_undo

    def overtaken(record):
        plan = plan_undo(record)
        vote(make_asking_study(project.scenarios.get(), [("a", 2, "b")]), "2")
        return plan

    monkeypatch.setattr(job, "plan_undo", overtaken)

    undo(upload)

    assert (in_use(), Esd.objects.count(), Answer.objects.count()) == ({}, 2, 1)


def test_a_replacement_takes_the_id_and_the_gold_of_unchanged_steps_until_it_is_undone(project):
    import_files(project, FILES)
    before = in_use(), stored()
    changed = preview_of(project, REWRITTEN).preview["changed"]

    upload = import_files(project, REWRITTEN, on_change="replace")

    assert (changed["count"], changed["answers"], changed["gold_kept"]) == (1, 4, 1)
    assert in_use() == before[0] | {("tea", "a"): ["Find a cup", "Boil water"]}
    assert list(Esd.objects.get(name="a").gold_steps.values_list("step", "event")) == [(2, "boil")]
    assert Answer.objects.filter(question__source_esd__name="a (replaced)").count() == 4

    undo(upload)

    assert (in_use(), stored()) == before


def test_a_replacement_that_only_corrects_spelling_keeps_the_answers(project):
    import_files(project, FILES)

    import_files(project, {"esds.csv": ESDS.replace("Boil water", "Boil waters")}, on_change="replace")

    assert {question.source_esd.texts[0] for question in Question.objects.all()} == {"Boil waters"}
    assert Esd.objects.count() == 2


def test_skipping_leaves_out_the_answers_about_the_skipped_steps(project):
    import_files(project, {"esds.csv": ESDS})
    before = in_use()

    import_files(project, REWRITTEN | {"a.csv": ANSWER_HEADER + "tea,a,1,b,w,1\n"}, on_change="skip")

    assert (in_use(), Answer.objects.count()) == (before, 0)


WORDINGS = [["Boil the water", "Sip"], ["Boil teh water", "Sip"], ["Find a cup"], ["Wait", "Pour", "Drink"]]


def random_upload(chance):
    """Its files, and what they say."""
    places = [(scenario, esd) for scenario in ("tea", "jam") for esd in "ab"]
    esds = {place: chance.choice(WORDINGS) for place in chance.sample(places, chance.randint(1, 3))}
    rows = [f"{s},{e},{n},{text}\n" for (s, e), texts in esds.items() for n, text in enumerate(texts, 1)]
    # Two more ESDs never change, so that answers and gold events about them always apply.
    esds |= {("tea", "x"): ["Stir"], ("tea", "y"): ["Mix"]}
    answers = {worker: chance.choice(["1", "none"]) for worker in chance.sample("uvw", 2)}
    gold = {chance.choice("xy"): chance.choice(["stir", ""])}
    files = {
        "e.csv": ESD_HEADER + "".join(rows) + "tea,x,1,Stir\ntea,y,1,Mix\n",
        "a.csv": ANSWER_HEADER + "".join(f"tea,x,1,y,{worker},{c}\n" for worker, c in answers.items()),
        "g.csv": "scenario,esd,step,event\n" + "".join(f"tea,{e},1,{event}\n" for e, event in gold.items()),
    }
    if {("tea", "a"), ("tea", "b")} <= esds.keys():
        files["a.csv"] += "tea,a,1,b,z,1\n"
    return files, (esds, answers, gold)


@pytest.mark.parametrize(("seed", "part"), [(0, 1000), (1, 1000), (2, 1), (3, 1), (4, 60)])
def test_imports_replacements_and_undos_in_any_order_leave_what_the_standing_imports_say(
    project, monkeypatch, seed, part
):
    monkeypatch.setattr(parts, "ROWS_PER_PART", part)
    chance, standing = random.Random(seed), {}
    for turn in range(40):
        if turn < 14 and (not standing or chance.random() < 0.6):
            files, said = random_upload(chance)
            standing[import_files(project, files, on_change="replace")] = said
        elif standing:
            upload = chance.choice(list(standing))
            undo(upload)
            del standing[upload]
        else:
            break
        esds, answers, gold = (
            {k: v for said in standing.values() for k, v in said[n].items()} for n in range(3)
        )
        given = Answer.objects.filter(question__source_esd__name="x")
        assert in_use() == esds
        assert dict(given.values_list("worker__external_id", "choice")) == answers
        assert dict(GoldStep.objects.values_list("esd__name", "event")) == gold
    assert stored() == [0] * 6
