"""A scenario's rounds and runs."""

from bisect import bisect
from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_GET, require_POST

from scriptloom.annotation.alignment.questions import answers_in
from scriptloom.annotation.models import Question, Scenario
from scriptloom.clustering.gold import runs_without_gold
from scriptloom.clustering.models import Round, Run
from scriptloom.clustering.runs import restore_run
from scriptloom.clustering.views.picture import chosen_look, picture
from scriptloom.clustering.views.scenario_page import PAGE_SIZE, scenario_view, show
from scriptloom.clustering.withdrawal import used_withdrawn_work
from scriptloom.crowd.rates import accounts_of
from scriptloom.engine.scripts.evaluation.comparison import compare_scripts
from scriptloom.platform.access import MemberRequest
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.pagination import requested_page
from scriptloom.platform.plots import line_plot

MOST_MOVED_STEPS = 200


@scenario_view
@require_GET
def runs(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    rows = scenario.runs.defer("inputs", "result", "versions")
    every_run = list(rows.defer("options").order_by("number"))
    page = requested_page(request, rows.order_by("-number"), PAGE_SIZE)
    rounds = _rounds(scenario)
    context: dict[str, Any] = {"page": page, "rounds": rounds, "unscored": runs_without_gold(scenario)}
    context["single_answers"] = any(row.track.study.single_answers for row, _ in rounds)
    return show(
        request, scenario, "runs", "runs", **context, **_plots(every_run), **_money_plot(scenario, every_run)
    )


@scenario_view
@require_GET
def run(request: MemberRequest, scenario: Scenario, number: int) -> HttpResponse:
    run = get_object_or_404(scenario.runs.select_related("track__study__pool"), number=number)
    previous = scenario.runs.defer("inputs").filter(number=run.previous_number or 0).first()
    context = _changes(previous, run) if previous else {}
    met = scenario.corrections.filter(created_at__lte=run.frozen_at).exclude(undone_at__lte=run.frozen_at)
    context |= {"corrections": met.count(), "verdicts": len(run.inputs["corrections"]["verdicts"])}
    context["unscored"] = number in runs_without_gold(scenario)
    context["withdrawn"] = used_withdrawn_work(run.pk)
    drawn = picture(run.script, {}, chosen_look(request))
    return show(request, scenario, "run", "runs", run=run, picture=drawn, **context)


@scenario_view
@require_POST
def restore(request: MemberRequest, scenario: Scenario, number: int) -> HttpResponse:
    try:
        restore_run(get_object_or_404(scenario.runs.defer("inputs", "result"), number=number))
    except RefusedError as error:
        messages.error(request, str(error))
        return redirect(scenario)
    messages.success(
        request, f"Run {number} is shown until the next one. All answers and corrections are kept."
    )
    return redirect(scenario)


def _plots(runs: Sequence[Run]) -> dict[str, str]:
    # A round has further runs if its track goes on after an ending. Only the first shows what it moved.
    by_round: dict[tuple[int | None, int], float] = {}
    for run in runs:
        if run.after_round and run.question_count and run.moved_share is not None:
            by_round.setdefault((run.track_id, run.after_round), run.moved_share)
    # Numbered here, since a second study of the scenario starts its own round numbers at 1 again.
    moved = list(enumerate(by_round.values(), start=1))
    # Runs with the same number of questions would share an x value, so only the last is plotted.
    scores = {run.question_count: run.b_cubed for run in runs if run.b_cubed is not None}
    return {
        "change_plot": line_plot(
            {"Steps that moved": moved},
            title="Change by round",
            x_label="Round",
            y_label="Steps that moved",
            y_format="{:.0%}",
        ),
        "quality_plot": line_plot(
            {"B-Cubed F": sorted(scores.items())},
            title="B-Cubed against questions",
            x_label="Questions answered",
            y_label="B-Cubed F",
            from_zero=False,
        ),
    }


def _money_plot(scenario: Scenario, runs: Sequence[Run]) -> dict[str, str]:
    """For the latest study. All its workers' answers are priced at its rate, if it has had a paid batch."""
    track = scenario.tracks.select_related("study__pool").order_by("pk").last()
    own = [run for run in runs if track and run.track_id == track.pk and run.b_cubed is not None]
    if not (track and own):
        return {}
    pool = track.study.pool
    price = accounts_of(scenario.project)[pool.pk].money_for_a_reply(pool) / 100
    paid = answers_in(track.study).filter(question__scenario=scenario).exclude(lease=None)
    times = sorted(paid.values_list("created_at", flat=True))
    scores = {round(bisect(times, run.frozen_at) * (price or 1), 2): run.b_cubed or 0 for run in own}
    plot = line_plot(
        {"B-Cubed F": sorted(scores.items())},
        title="B-Cubed against money",
        x_label=f"{scenario.project.currency}, with fees" if price else "Paid answers",
        y_label="B-Cubed F",
        from_zero=False,
    )
    return {"money_plot": plot}


def _rounds(scenario: Scenario) -> list[tuple[Round, dict[str, Any]]]:
    outcomes = scenario.questions.values("track", "round").annotate(
        accepted_count=Count("pk", filter=Q(state=Question.State.ACCEPTED)),
        single_count=Count("pk", filter=Q(state=Question.State.ANSWERED)),
        unsettled_count=Count("pk", filter=Q(state=Question.State.UNSETTLED)),
    )
    by_round = {(row["track"], row["round"]): dict(row) for row in outcomes}
    rounds = Round.objects.filter(track__scenario=scenario).select_related("track__study__pool")
    return [(row, by_round.get((row.track_id, row.number), {})) for row in rounds.order_by("-pk")]


def _changes(previous: Run, run: Run) -> dict[str, Any]:
    changes = compare_scripts(previous.script, run.script)
    old, new = (
        {step.key: (step.text, event.label) for event in script.events for step in event.descriptions}
        for script in (previous.script, run.script)
    )
    moved = [(*old[key], new[key][1]) for key in changes.moved]
    return {
        "previous": previous,
        "changes": changes,
        "moved": sorted(moved, key=lambda move: move[1:])[:MOST_MOVED_STEPS],
        "new_answers": run.answer_count - previous.answer_count,
    }
