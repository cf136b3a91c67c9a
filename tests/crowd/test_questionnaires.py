"""Consent's statements, the questionnaire, the debrief and demographics. The texts are model-written."""

import pytest
from django.urls import reverse

from scriptloom.crowd.assignments import start_assignment
from scriptloom.crowd.consent import DEFAULT_TEXT, current_text, give_consent, has_default_text, publish_text
from scriptloom.crowd.demographics import answers_by_pseudonym, fetch_demographics
from scriptloom.crowd.models import Pool, QuestionnaireReply
from scriptloom.crowd.pools import link_batch
from scriptloom.crowd.questionnaires import publish_closing_pages, read_questions
from scriptloom.crowd.withdrawal import withdraw_worker
from scriptloom.crowd.workers import recognise_worker
from scriptloom.dashboard.exports import study_report
from scriptloom.platform.errors import RefusedError
from tests.support import factories, payments
from tests.support.jobs import run_jobs

QUESTIONS = "Native speaker?\r\n- Yes\r\n- No\r\n \r\nAge\r\n\r\nYour town"


@pytest.fixture
def study(project):
    publish_closing_pages(project, read_questions(QUESTIONS), "")
    return factories.make_asking_study(factories.make_scenario(project))


def finished(client, study, name):
    visit = factories.visit(study.pool, name)
    factories.answer_page(visit, "2")
    return client.get(reverse("crowd:finish", args=[visit.token]))["Location"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Age\nTown", "2 to 20 options"),
        ("Age\n\nAge", "asked twice"),
        ("\n\n".join("abcdefghijk"), "at most 10"),
    ],
)
def test_a_bad_questionnaire_is_refused_with_its_cause(text, cause):
    with pytest.raises(RefusedError, match=cause):
        read_questions(text)


def test_the_report_sums_up_first_replies_and_quotes_no_free_text(client, study):
    for name, *given in [("ann", "Yes", "30", "Ulm"), ("bob", "Maybe", "41", "")]:
        url = finished(client, study, name)
        client.post(url, {f"about-{index}": answer for index, answer in enumerate(given)})
        client.post(url, {"about-0": "No"})
    client.post(finished(client, study, "cy"), {"about-0": "No", "skip": "yes"})

    assert study_report(study)["questionnaire"] == [
        {"question": "Native speaker?", "answered": 1, "counts": [["Yes", 1], ["No", 0]]},
        {"question": "Age", "answered": 2, "numbers": {"median": 35.5, "lowest": 30, "highest": 41}},
        {"question": "Your town", "answered": 1},
    ]
    client.force_login(factories.owner_of(study.pool.project))
    page = client.get(reverse("dashboard:report", args=[study.pool.project_id, study.pk]))
    assert "Median 35.5, from 30 to 41" in page.text


def test_an_edit_does_not_change_a_form_that_is_open(client, project, study):
    url = finished(client, study, "ann")
    publish_closing_pages(project, read_questions("Shoe size"), "")
    client.post(url, {"about-0": "Yes"})
    assert QuestionnaireReply.objects.get().answers == {"Native speaker?": "Yes"}


def test_consent_needs_every_statement(client, project, study):
    publish_text(project, "Ours.", ["One.", "Two."])
    visit = start_assignment(link_batch(study.pool), recognise_worker(project, "link", "ann"))
    url = reverse("crowd:consent", args=[visit.token])
    assert "tick every statement" in client.post(url, {"version": 2, "ticked": [1]}, follow=True).text
    assert not visit.worker.consents.exists()
    client.post(url, {"version": 2, "ticked": [0, 1]})
    assert visit.worker.consents.get().text.statements == ["One.", "Two."]


def test_the_default_text_is_warned_of_until_it_is_replaced(client, project, study):
    client.force_login(factories.owner_of(project))
    publish_text(project, DEFAULT_TEXT, ["One."])
    assert "default consent text" in client.get(study.get_absolute_url()).text
    publish_text(project, "Ours.")
    assert not has_default_text(project)


def test_demographics_are_joined_by_pseudonym_for_those_who_stay(project, paid_pool, prolific):
    payments.published(paid_pool, prolific)
    prolific.people |= {"ann": {"age": 41, "sex": "Female"}, "bob": {"age": 30, "sex": "Male"}}
    ann, bob, _unconsented = (payments.handed_in(prolific, name).worker for name in ("ann", "bob", "cy"))
    for worker in (ann, bob):
        give_consent(worker.assignments.get(), current_text(project))
    withdraw_worker(bob)

    assert fetch_demographics(project) == 1
    [(pseudonym, answers)] = answers_by_pseudonym(project.workers.all()).items()
    assert (pseudonym, answers["Prolific: Age"]) == (ann.pseudonym, "41")


def test_demographics_are_fetched_by_a_job_and_a_returned_visit_blanks_nothing(
    project, paid_pool, prolific, owner_client
):
    Pool.objects.update(assignment_size=1)
    payments.published(paid_pool, prolific, visits_each=2)
    first, second = payments.handed_in(prolific, "ann"), payments.arrive(prolific, "ann")
    for submission in (first, second):
        give_consent(submission.assignment, current_text(project))
    prolific.give_back(second.external_id)
    project.jobs.all().delete()
    prolific.inject("broken", on="export_demographics")

    for said in ("Nothing was fetched. Prolific had a fault", "Fetched the demographics of 1 worker."):
        page = owner_client.post(reverse("crowd:fetch_demographics", args=[project.pk]), follow=True)
        assert "Waiting to start" in page.text
        run_jobs(may_fail=True)
        assert said in owner_client.get(reverse("crowd:questionnaire_settings", args=[project.pk])).text
    assert answers_by_pseudonym(project.workers.all())[first.worker.pseudonym]["Prolific: Age"] == "30"
