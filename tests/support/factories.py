"""Real rows, made by the product's own services where there is one. The examples are model-written."""

from itertools import count

from django.contrib.auth.models import User

from scriptloom.annotation.alignment.answers import record_answers
from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.alignment.questions import open_questions
from scriptloom.annotation.alignment.studies import create_study
from scriptloom.annotation.models import Esd, GoldStep, Scenario, Track
from scriptloom.crowd.assignments import start_assignment
from scriptloom.crowd.consent import current_text, give_consent
from scriptloom.crowd.models.workers import LINK
from scriptloom.crowd.pools import link_batch
from scriptloom.crowd.visits import mark_prepared
from scriptloom.crowd.workers import recognise_worker
from scriptloom.engine.scripts import values
from scriptloom.platform.models import Membership, Role
from scriptloom.platform.projects import create_project

# Each ESD's steps, with their gold events.
TEA = {
    "a": {
        "fill the kettle": "fill",
        "boil the water": "boil",
        "put a tea bag in a mug": "bag",
        "pour the water": "pour",
        "drink the tea": "drink",
    },
    "b": {
        "put water in kettle": "fill",
        "boil water": "boil",
        "pour water into the cup": "pour",
        "add milk": "milk",
        "drink it": "drink",
    },
    "c": {
        "get a tea bag": "bag",
        "heat the water": "boil",
        "pour hot water on the bag": "pour",
        "stir in some milk": "milk",
        "enjoy": "drink",
    },
    "d": {
        "fill kettle with water": "fill",
        "switch the kettle on": "boil",
        "drop tea bag into cup": "bag",
        "call my sister": "",
        "sip the tea": "drink",
    },
}

_numbers = count(1)


def make_user(name=None):
    return User.objects.create_user(name or f"member{next(_numbers)}")


def make_project(name="Kitchen scripts", *, owner=None, rehearsal=False):
    return create_project(owner or make_user(), name, rehearsal=rehearsal)


def make_member(project, role=Role.RESEARCHER):
    return Membership.objects.create(project=project, user=make_user(), role=role).user


def owner_of(project):
    return project.memberships.filter(role=Role.OWNER).earliest("pk").user


def make_scenario(project, name="making tea", esds=TEA, *, gold=False):
    scenario = Scenario.objects.create(project=project, name=name, gold_origin="Uploaded" if gold else "")
    for esd_name, steps in esds.items():
        numbered = [[number, text] for number, text in enumerate(steps, start=1)]
        esd = Esd.objects.create(scenario=scenario, name=esd_name, steps=numbered)
        if gold:
            GoldStep.objects.bulk_create(
                GoldStep(esd=esd, step=number, event=steps[text]) for number, text in numbered
            )
    return scenario


def make_asking_study(scenario, questions=(("a", 2, "b"),), *, budget=None, **fields):
    """A study whose first round is open with just these questions. No model is loaded."""
    study = create_study(
        scenario.project, "Tea study", {scenario: budget or len(questions)}, start=False, **fields
    )
    study.tracks.update(state=Track.State.ASKING, round=1)
    chosen = [values.ChosenQuestion(values.Question(scenario.name, *place), "A test.") for place in questions]
    open_questions(study.tracks.get(), chosen)
    return study


def visit(pool, worker_id):
    """The assignment of a worker who has come by the open link, consented and practised."""
    assignment = start_assignment(link_batch(pool), recognise_worker(pool.project, LINK, worker_id))
    give_consent(assignment, current_text(pool.project))
    mark_prepared(assignment)
    return assignment


def answer_page(assignment, choice):
    """Give this choice to every question on the worker's page, and return the page's leases."""
    page = current_page(assignment)
    record_answers(assignment, {lease.pk: choice for lease in page})
    return page


def vote(study, *choices):
    """Have one new worker after another answer one page."""
    return [answer_page(visit(study.pool, f"W{next(_numbers)}"), choice) for choice in choices]
