"""A scenario's questions, and adjudicating them."""

from collections import Counter

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_GET, require_POST

from scriptloom.annotation.models import Answer, Question, Scenario
from scriptloom.clustering import adjudication
from scriptloom.clustering.views.scenario_page import PAGE_SIZE, number_in, scenario_view, show, url_of
from scriptloom.clustering.views.votes import in_words, tally, with_answers
from scriptloom.engine.scripts.answers.agreement import meaning
from scriptloom.engine.scripts.answers.choices import NONE
from scriptloom.platform.access import MemberRequest
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.pagination import requested_page

State = Question.State
FILTERS = {
    "": ("All", ~Q(state=State.CHECK)),
    "open": ("Open", Q(state=State.OPEN)),
    "accepted": ("Accepted", Q(state=State.ACCEPTED, verdict="")),
    "answered": ("Single answers", Q(state=State.ANSWERED, verdict="")),
    "unsettled": ("Unsettled", Q(state=State.UNSETTLED, verdict="")),
    "adjudicated": ("Adjudicated", ~Q(verdict="")),
    "unasked": ("Not answered", Q(state=State.UNASKED)),
}
DIGIT_KEYS = 9


@scenario_view
@require_GET
def questions(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    rows = scenario.questions.all()
    rounds = rows.exclude(state=State.CHECK).values_list("round", flat=True).distinct().order_by("round")
    if (number := number_in(request.GET.get("round"))) is not None:
        rows = rows.filter(round=number)
    if track := number_in(request.GET.get("track")):
        rows = rows.filter(track=track)
    if esd := scenario.esds.filter(pk=number_in(request.GET.get("esd")) or 0).first():
        rows = rows.filter(Q(source_esd=esd) | Q(target_esd=esd))
    counts = rows.aggregate(**{f"in_{name}": Count("pk", filter=test) for name, (_, test) in FILTERS.items()})
    chosen = request.GET.get("state", "") if request.GET.get("state") in FILTERS else ""
    page = requested_page(
        request, with_answers(rows.filter(FILTERS[chosen][1])).order_by("-round", "pk"), PAGE_SIZE
    )
    return show(
        request,
        scenario,
        "questions",
        "questions",
        page=page,
        tallies=list(map(tally, page)),
        filters=[(name, label, counts[f"in_{name}"]) for name, (label, _) in FILTERS.items()],
        chosen=chosen,
        rounds=list(rounds),
        round=number,
        esd=esd,
        unsettled=adjudication.waiting_for_verdict(scenario.questions.all()).count(),
    )


@scenario_view
@require_GET
def question(request: MemberRequest, scenario: Scenario, question_id: int) -> HttpResponse:
    return _show_question(
        request, scenario, get_object_or_404(with_answers(scenario.questions.all()), pk=question_id)
    )


@scenario_view
@require_GET
def adjudicate(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    """The first unsettled question from `start` on, going round. `last` is the one to offer an undo for."""
    waiting = adjudication.waiting_for_verdict(scenario.questions.all())
    in_turn = with_answers(waiting).order_by("pk")
    question = in_turn.filter(pk__gte=number_in(request.GET.get("start")) or 0).first() or in_turn.first()
    judged = with_answers(scenario.questions.exclude(verdict=""))
    last = judged.filter(pk=number_in(request.GET.get("last")) or 0).first()
    queue = {"left": waiting.count(), "last": tally(last) if last else None}
    if question is None:
        return show(request, scenario, "adjudicated", "questions", queue=queue)
    return _show_question(request, scenario, question, queue=queue)


@scenario_view
@require_POST
def verdict(request: MemberRequest, scenario: Scenario, question_id: int) -> HttpResponse:
    question = get_object_or_404(scenario.questions, pk=question_id)
    onward: dict[str, int] = {"start": question.pk}
    try:
        if "undo" in request.POST:
            adjudication.withdraw_verdict(question)
        else:
            adjudication.adjudicate(question, request.user, request.POST.get("choice", ""))
            onward["last"] = question.pk
    except RefusedError as refusal:
        messages.error(request, str(refusal))
    if "queue" in request.POST:
        return redirect(url_of("adjudicate", scenario, **onward))
    return redirect(url_of("question", scenario, question.pk))


def _show_question(
    request: MemberRequest, scenario: Scenario, question: Question, queue: object = None
) -> HttpResponse:
    answers, target = question.answers.all(), question.target_esd
    votes = Counter(meaning(answer.choice) for answer in answers if answer.state == Answer.State.COUNTED)
    choices = [
        (str(number), text, str(place) if place <= DIGIT_KEYS else "", votes[str(number)])
        for place, (number, text) in enumerate(target.steps, start=1)
    ]
    return show(
        request,
        scenario,
        "question",
        "questions",
        question=question,
        tally=tally(question),
        choices=[*choices, (NONE, "No step matches", "n", votes[NONE])],
        leading=max(votes, key=votes.__getitem__, default=NONE),
        answers=[(answer, in_words(answer.choice, target)) for answer in answers],
        decidable=question.state in adjudication.DECIDABLE_STATES,
        queue=queue,
    )
