"""The buttons that call simulated workers."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from scriptloom.annotation.models import Study
from scriptloom.clustering.rehearsal import start_rehearsal
from scriptloom.platform.access import MemberRequest, requires
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project, Role


class RehearsalForm(forms.Form):
    errors_percent = forms.IntegerField(min_value=0, max_value=100)
    clickers_percent = forms.IntegerField(min_value=0, max_value=100)
    to_the_end = forms.BooleanField(required=False)


@require_POST
@requires(Role.RESEARCHER)
def rehearse(request: MemberRequest, project: Project, study_id: int) -> HttpResponse:
    study = get_object_or_404(Study, pk=study_id, pool__project=project)
    form = RehearsalForm(request.POST)
    try:
        if not form.is_valid():
            raise RefusedError("The error rate and the share of clickers are whole numbers from 0 to 100.")
        start_rehearsal(
            study,
            error_rate=form.cleaned_data["errors_percent"] / 100,
            clicker_share=form.cleaned_data["clickers_percent"] / 100,
            to_the_end=form.cleaned_data["to_the_end"],
        )
    except RefusedError as error:
        messages.error(request, str(error))
    else:
        messages.info(request, "Simulated workers were called.")
    back = request.POST.get("next", "")
    is_own_page = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    return redirect(back if is_own_page else study.get_absolute_url())
