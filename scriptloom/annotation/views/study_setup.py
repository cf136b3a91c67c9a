"""Setting up a study, and changing its terms."""

import json
from pathlib import Path

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from scriptloom.annotation.alignment.kind import ANSWERS_FOR_A_QUESTION, SECONDS_FOR_AN_ANSWER
from scriptloom.annotation.alignment.studies import ALIGNMENT, create_study, single_answers_left_unused
from scriptloom.annotation.collection.targets import start_unless_collecting
from scriptloom.annotation.models import Study
from scriptloom.annotation.views.study_forms import MethodForm, RulesForm, ScenariosForm
from scriptloom.annotation.views.study_pages import study_or_404
from scriptloom.crowd.models import Pool
from scriptloom.crowd.terms import TermsForm, change_terms
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role

_UNUSED = (
    "Three of four makes little or no use of the {} that earlier studies bought, so the scripts may get "
    "worse at first. To build on them, stop this study and set up one with single answers."
)
_STAYS_FINISHED = "A scenario that has stopped early stays finished until you press “Go on” beside it."

# `benchmarks/scripts/single_answers.py` writes this file together with its tables in docs/benchmarks.md.
BENCHMARK = Path(__file__).with_name("study_benchmark.json")


@requires(Role.RESEARCHER)
def new_study(request: MemberRequest, project: Project) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    number = project.pools.filter(kind=ALIGNMENT).count() + 1
    scenarios = ScenariosForm(data, project=project, chosen=request.GET.getlist("scenario"))
    method = MethodForm(data)
    rules = RulesForm(data, study=Study(), title=f"Matching everyday steps {number}")
    terms = TermsForm(data, project=project, pool=Pool(kind=ALIGNMENT))
    problem = ""
    if all(form.is_valid() for form in (scenarios, method, rules, terms)):
        try:
            with transaction.atomic():
                study = create_study(
                    project,
                    rules.cleaned_data["title"],
                    scenarios.budgets(),
                    start=not scenarios.cleaned_data["wait"],
                    terms=terms.terms(),
                    options=method.options(),
                    **rules.rules(),
                )
                if scenarios.cleaned_data["wait"]:
                    start_unless_collecting(study)
        except RefusedError as error:
            problem = str(error)
        else:
            if unused := single_answers_left_unused(study):
                messages.warning(request, _UNUSED.format(counted(unused, "single answer")))
            return (
                redirect("annotation:checks", project.pk, study.pk) if study.check_share else redirect(study)
            )
    context = {
        "section": "studies",
        "scenarios": scenarios,
        "method": method,
        "rules": rules,
        "terms": terms,
        "problem": problem,
        "answers_for_a_question": ANSWERS_FOR_A_QUESTION,
        "seconds_for_an_answer": SECONDS_FOR_AN_ANSWER,
        "benchmark": json.loads(BENCHMARK.read_text(encoding="utf-8")),
    }
    return render(request, "annotation/study/new.html", context)


@requires(Role.RESEARCHER)
def study_terms(request: MemberRequest, project: Project, study_id: int) -> HttpResponse:
    study = study_or_404(project, study_id)
    data = request.POST if request.method == "POST" else None
    rules = RulesForm(data, study=study, title=study.pool.title)
    terms = TermsForm(data, project=project, pool=study.pool)
    problem = ""
    if rules.is_valid() and terms.is_valid():
        try:
            with transaction.atomic():
                change_terms(study.pool, terms.terms() | {"title": rules.cleaned_data["title"]})
                Study.objects.filter(pk=study.pk).update(**rules.rules())
        except RefusedError as error:
            problem = str(error)
        else:
            messages.success(request, "Saved. Open rounds and visits under way keep their size.")
            changes_stop = {"least_gain", "stop_when_still"} & set(rules.changed_data)
            if changes_stop and any(track.stopped_early for track in study.tracks.all()):
                messages.info(request, _STAYS_FINISHED)
            return redirect(study)
    context = {"section": "studies", "study": study, "rules": rules, "terms": terms, "problem": problem}
    return render(request, "annotation/study/terms.html", context)
