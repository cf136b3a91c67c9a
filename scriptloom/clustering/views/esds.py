"""A scenario's ESDs."""

from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_GET

from scriptloom.annotation.models import Flag, GoldStep, Question, Scenario
from scriptloom.clustering.current_script import shown_script
from scriptloom.clustering.views.scenario_page import PAGE_SIZE, StepRefs, scenario_view, show
from scriptloom.clustering.views.side_panel import LinkedScript
from scriptloom.engine.scripts.values import Script
from scriptloom.platform.access import MemberRequest
from scriptloom.platform.pagination import requested_page

FILTERS = {
    "": ("All", Q()),
    "flagged": ("Flagged", Q(Exists(Flag.objects.filter(esd=OuterRef("pk"), decided=False)))),
    "gold": ("With gold events", Q(has_gold=True)),
    "excluded": ("Excluded", Q(excluded=True)),
}


@scenario_view
@require_GET
def esds(request: MemberRequest, scenario: Scenario) -> HttpResponse:
    rows = scenario.esds.annotate(has_gold=Exists(GoldStep.objects.filter(esd=OuterRef("pk"))))
    chosen = request.GET.get("only", "") if request.GET.get("only") in FILTERS else ""
    filters = [(name, label, rows.filter(test).count()) for name, (label, test) in FILTERS.items()]
    page = requested_page(
        request,
        rows.filter(FILTERS[chosen][1]).select_related("author").prefetch_related("flags").order_by("pk"),
        PAGE_SIZE,
    )
    return show(request, scenario, "esds", "esds", page=page, filters=filters, chosen=chosen)


@scenario_view
@require_GET
def esd(request: MemberRequest, scenario: Scenario, esd_id: int) -> HttpResponse:
    esd = get_object_or_404(scenario.esds.select_related("author"), pk=esd_id)
    script = shown_script(scenario) or Script(scenario.name, events=(), precedes=(), any_order=())
    gold = dict(esd.gold_steps.values_list("step", "event"))
    rows = [
        row | {"gold": gold.get(row["number"])} for row in LinkedScript(script, StepRefs(scenario)).rows(esd)
    ]
    about = scenario.questions.filter(Q(source_esd=esd) | Q(target_esd=esd))
    return show(
        request,
        scenario,
        "esd",
        "esds",
        esd=esd,
        rows=rows,
        has_gold=bool(gold),
        question_count=about.exclude(state=Question.State.CHECK).count(),
        previous=scenario.esds.filter(pk__lt=esd.pk).order_by("pk").last(),
        next=scenario.esds.filter(pk__gt=esd.pk).order_by("pk").first(),
    )
