import re

from django.db.models import F
from django.urls import reverse

from scriptloom.annotation.models import GoldStep
from scriptloom.clustering.models import Round
from scriptloom.clustering.runs import current_run, rescore_runs
from scriptloom.crowd.models import Batch, Worker
from scriptloom.crowd.workers import exclude_worker
from tests.support.factories import TEA, make_asking_study, make_project, make_scenario, owner_of, vote
from tests.support.runs import make_run

LUMPED = {
    name: {text: "boil" if event == "fill" else event for text, event in steps.items()}
    for name, steps in TEA.items()
}


def dots(plot):
    return re.findall(r"<title>(.*?)</title>", plot)


def test_gold_that_arrives_later_scores_every_run(owner_client, scenario, url):
    make_run(scenario, LUMPED)
    make_run(scenario, question_count=40, after_round=1, moved_share=0.15)
    assert owner_client.get(url("runs")).context["quality_plot"] == ""

    esd = scenario.esds.get(name="a")
    GoldStep.objects.bulk_create(GoldStep(esd=esd, step=step, event=str(step)) for step in (1, 2))
    rescore_runs(scenario)

    plots = owner_client.get(url("runs")).context
    assert (dots(plots["quality_plot"]), dots(plots["change_plot"])) == (["0: 0.67", "40: 1.00"], ["1: 15%"])


def test_run_is_compared_with_the_one_that_was_shown_before_it(owner_client, scenario, url):
    make_run(scenario, LUMPED)
    make_run(scenario)

    owner_client.post(url("restore", 1))
    assert current_run(scenario).number == 1
    make_run(scenario)

    page = owner_client.get(url("run", 3))
    assert page.context["previous"].number == 1
    assert "3 steps (15%) moved to another event." in page.text
    assert "into “fill kettle with water” and “boil water”" in page.text


def test_a_run_that_new_gold_events_do_not_cover_says_why_it_has_no_score(client, db):
    scenario = make_scenario(make_project(rehearsal=True), gold=True)
    GoldStep.objects.filter(esd__name__in="cd").delete()
    make_run(scenario, b_cubed=1)
    GoldStep.objects.update(esd=F("esd") + 2)
    make_run(scenario)
    rescore_runs(scenario)
    client.force_login(owner_of(scenario.project))

    runs = client.get(reverse("clustering:runs", args=[scenario.project_id, scenario.pk])).text
    run = client.get(reverse("clustering:run", args=[scenario.project_id, scenario.pk, 1])).text

    assert "Run 1 has no score, since the present gold events cover none of its ESDs" in runs
    assert "It has no score, since" in run


def test_each_answered_round_is_plotted_once(owner_client, scenario, url):
    for number, questions, moved in [(1, 0, 0), (2, 40, 0.2), (2, 40, 0), (3, 80, 0.1)]:
        make_run(scenario, after_round=number, question_count=questions, moved_share=moved)

    assert dots(owner_client.get(url("runs")).context["change_plot"]) == ["1: 20%", "2: 10%"]


def test_money_plot_prices_every_answer_even_one_that_is_set_aside(owner_client, scenario, url):
    study = make_asking_study(scenario, options={"votes": "single"}, terms={"assignment_size": 4})

    def run_scoring(score):
        run = make_run(scenario, track=study.tracks.get())
        scenario.runs.filter(pk=run.pk).update(b_cubed=score)

    Round.objects.create(track=study.tracks.get(), number=1, size=1)
    run_scoring(0.5)
    vote(study, "3")
    run_scoring(0.4)
    exclude_worker(Worker.objects.get(), Worker.Exclusion.RESEARCHER)
    vote(study, "2")
    run_scoring(0.9)
    page = owner_client.get(url("runs"))
    assert dots(page.context["money_plot"]) == ["0: 0.50", "1: 0.40", "2: 0.90"]
    assert '<th class="number">Single answers</th>' in page.text

    Batch.objects.create(pool=study.pool, provider="prolific", reward=150, fee=50)

    assert dots(owner_client.get(url("runs")).context["money_plot"]) == ["0: 0.50", "0.5: 0.40", "1: 0.90"]
