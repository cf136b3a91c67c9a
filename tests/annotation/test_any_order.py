"""Whatever workers, researchers and the scheduler do, in any order, the books of a study must balance."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from django.db import transaction
from django.utils import timezone

from scriptloom.annotation.alignment.answers import record_answers
from scriptloom.annotation.alignment.checks import confirm_check, propose_checks, proposed_checks
from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.alignment.rounds import close_due_rounds
from scriptloom.annotation.alignment.studies import create_study
from scriptloom.annotation.alignment.tracks import add_budget, close_round
from scriptloom.annotation.collection.exclusions import exclude_esd, restore_esd
from scriptloom.annotation.models import Answer, Question, Study, Track
from scriptloom.clustering.adjudication import adjudicate, withdraw_verdict
from scriptloom.clustering.runs import current_run
from scriptloom.crowd.leases import expire_leases
from scriptloom.crowd.models import Lease, Task, Worker
from scriptloom.crowd.workers import exclude_worker, readmit_worker
from scriptloom.engine.scripts import induction, values
from scriptloom.engine.scripts.answers.agreement import accepted_choice, answers_needed
from scriptloom.platform.errors import RefusedError
from tests.support.factories import make_asking_study, owner_of, visit
from tests.support.jobs import run_jobs
from tests.support.uploads import ANSWER_HEADER, import_files

PLACES = [
    (source, step, target) for step in (2, 3, 5) for source in "abcd" for target in "bd" if source != target
]
CHECKS = [("a", 1, "b"), ("a", 1, "d"), ("b", 1, "a")]
STEPS = 120


class World:
    def __init__(self, scenario, chance):
        self.scenario, self.chance, self.pages = scenario, chance, []
        study = make_asking_study(scenario, PLACES[:2], budget=3, round_size=2, enough_checks=3)
        cases = [(values.Question(scenario.name, *place), "2") for place in CHECKS]
        propose_checks(study.tracks.get(), cases)
        for check in proposed_checks(study):
            confirm_check(check)

    def any_of(self, rows):
        if not (rows := list(rows if isinstance(rows, list) else rows.order_by("pk"))):
            raise RefusedError("There is none.")
        return self.chance.choice(rows)

    def look(self):
        assignment = visit(self.any_of(Study.objects).pool, f"W{self.chance.randrange(7)}")
        self.pages.append((assignment, current_page(assignment)))

    def send(self, assignment, page):
        record_answers(assignment, {lease.pk: self.chance.choice("222223") for lease in page})

    def answer(self):
        self.look()
        self.send(*self.pages[-1])

    def send_old_page(self):
        """Late, a second time, or corrected."""
        self.send(*self.any_of(self.pages[-6:]))

    def expire(self):
        for lease in Lease.objects.filter(state="held"):
            Lease.objects.filter(pk=lease.pk).update(expires_at=timezone.now())
        expire_leases()

    def exclude(self):
        exclude_worker(self.any_of(Worker.objects), Worker.Exclusion.RESEARCHER)

    def readmit(self):
        readmit_worker(self.any_of(Worker.objects.exclude(exclusion="")))

    def judge(self):
        question = self.any_of(Question.objects)
        if question.verdict:
            withdraw_verdict(question)
        else:
            adjudicate(question, owner_of(self.scenario.project), "2")

    def toggle_esd(self):
        esd = self.scenario.esds.get(name="b")
        restore_esd(esd) if esd.excluded else exclude_esd(esd)

    def import_answer(self):
        question = self.any_of(Question.objects)
        place = f"{question.source_esd.name},{question.source_step},{question.target_esd.name}"
        row = f"{self.scenario.name},{place},file{self.chance.randrange(2)},{self.chance.choice('23')}\n"
        import_files(self.scenario.project, {"answers.csv": ANSWER_HEADER + row})

    def close(self):
        close_round(self.any_of(Track.objects), Track.Closing.RESEARCHER)

    def go_on(self):
        if self.chance.random() < 0.5:
            add_budget(self.any_of(Track.objects), 1)
        else:
            create_study(self.scenario.project, "More", {self.scenario: 2}, check_share=0)

    def background(self):
        close_due_rounds()
        run_jobs()

    def step(self):
        often = [self.answer] * 8 + [self.send_old_page, self.background, self.readmit] * 2
        rarely = [self.look, self.expire, self.exclude, self.judge, self.toggle_esd, self.import_answer]
        with suppress(RefusedError):
            self.chance.choice([*often, *rarely, self.close, self.go_on])()


def check_the_books():
    leases = Counter(Lease.objects.filter(is_check=False).values_list("task", "state"))
    for task, taken, filled in Task.objects.values_list("pk", "taken", "filled"):
        assert (taken - filled, filled) == (leases[task, "held"], leases[task, "filled"])
    answers = list(Answer.objects.order_by("pk").values_list("question", "choice", "state", "lease__state"))
    assert all((state == "counted") == (lease == "filled") for _, _, state, lease in answers if lease)
    assert not Answer.objects.filter(state="counted").exclude(worker__exclusion="").exists()
    for question in Question.objects.select_related("task", "track", "source_esd", "target_esd"):
        votes = [choice for pk, choice, state, _ in answers if (pk, state) == (question.pk, "counted")]
        assert question.accepted == (accepted_choice(votes) or "")
        assert question.task.open == (question.state == "open")
        assert question.task.filled <= 4
        assert (question.state == "check") == (question.source_step == 1)
        if question.task.open:
            assert question.task.filled < question.task.slots
            assert len(votes) < answers_needed(votes)
            assert question.track.state != "finished"
            assert not any([question.verdict, question.source_esd.excluded, question.target_esd.excluded])


@pytest.fixture
def quick_engine(monkeypatch):
    """Rounds and runs as the site makes them, but with one script for all."""
    scripts, induce = [], induction.induce_script

    def induce_once(scenario, *_, **__):
        scripts[:] = scripts or [induce(scenario, [])]
        return scripts[0]

    def choose(scenario, _, *, count, asked, **__):
        names = {esd.id for esd in scenario.esds}
        possible = (values.Question(scenario.name, *place) for place in PLACES if set(place[::2]) <= names)
        return [values.ChosenQuestion(one, "A test.") for one in possible if one not in asked][:count]

    monkeypatch.setattr(induction, "induce_script", induce_once)
    monkeypatch.setattr(induction, "choose_questions", choose)
    # The invariants tell a check by its step, so the rounds must add none to `CHECKS`.
    monkeypatch.setattr(induction, "stable_cases", lambda *_, **__: [])


def live_through(world):
    for _ in range(STEPS):
        world.step()
        check_the_books()
    for _ in range(3):
        for track in Track.objects.all():
            close_round(track, Track.Closing.RESEARCHER)
        Track.objects.update(budget=0)
        world.background()


def test_slots_votes_and_the_script_agree_after_any_sequence_of_events(scenario, quick_engine, request):
    for seed in range(30 if request.config.getoption("all_faults") else 2):
        print(f"Seed {seed}")
        with transaction.atomic():
            live_through(World(scenario, Random(seed)))

            votes = Answer.objects.filter(
                state="counted", question__source_esd__excluded=False, question__target_esd__excluded=False
            )
            used = [row[3:] for row in current_run(scenario).inputs["answers"]]
            assert used == [
                list(row) for row in votes.order_by("pk").values_list("worker__pseudonym", "choice")
            ]
            assert not Track.objects.exclude(state="finished").exists()
            transaction.set_rollback(True)
