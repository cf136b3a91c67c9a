"""A project's own weights: fitted on its reviews, and used only once someone asks."""

from collections.abc import Callable
from dataclasses import asdict

from django.db import transaction

from scriptloom.engine.clauses import refit as engine_refit
from scriptloom.engine.clauses.analysis import accurate_is_installed
from scriptloom.engine.clauses.values import DEFAULT_METHOD, Method
from scriptloom.engine.clauses.weights import Weights
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job, Project
from scriptloom.simplification.documents import documents_of
from scriptloom.simplification.exports import settled_reviews
from scriptloom.simplification.models import RELATIVE, Refit, Split
from scriptloom.simplification.verdicts import ACCEPTED, CORRECTED

REFIT = JobName("simplification.refit")


def site_methods() -> tuple[Method, ...]:
    """Those whose refitted weights a project can use, the best first. Release 0.1.0 refitted `hybrid`."""
    return ("accurate",) if accurate_is_installed() else (DEFAULT_METHOD, "hybrid")


def best_method() -> Method:
    return site_methods()[0]


def method_of(project: Project) -> Method:
    """For its new documents: that of the refitted weights in use, if there are any."""
    in_use = set(project.refits.filter(in_use=True).values_list("method", flat=True))
    return next((method for method in site_methods() if method in in_use), best_method())


def weights_in_use(project: Project, method: Method) -> Weights | None:
    """None stands for the shipped ones."""
    refit = project.refits.filter(method=method, in_use=True).first()
    return Weights.from_json(refit.weights) if refit else None


def reviews_of(project: Project) -> list[engine_refit.Review]:
    documents = documents_of(project).reverse()
    records = (record for each in documents for record in settled_reviews(each))
    return [engine_refit.Review.from_json(record) for record in records if record["kind"] == RELATIVE]


def request_refit(project: Project) -> Job:
    approved = Split.objects.filter(
        document__in=documents_of(project), kind=RELATIVE, case__decision__verdict__in=[ACCEPTED, CORRECTED]
    )
    sentences = approved.values("sentence").distinct().count()
    if sentences < engine_refit.FEWEST_SENTENCES:
        raise RefusedError(
            f"A refit needs accepted or corrected relative clauses in {engine_refit.FEWEST_SENTENCES} "
            f"sentences, and this project has {sentences}."
        )
    return enqueue(REFIT, project.pk, "Refit the clause model")


def refit_project(project: Project, progress: Callable[[int, int], None]) -> Refit:
    return store_refit(project, engine_refit.refit(reviews_of(project), best_method(), progress=progress))


def store_refit(project: Project, result: engine_refit.Refit) -> Refit:
    return project.refits.create(
        method=result.weights.method,
        used=result.used,
        before=asdict(result.before),
        after=asdict(result.after),
        weights=result.weights.to_json(),
    )


@transaction.atomic
def use_refit(refit: Refit) -> None:
    """For documents that are added, or analysed again, from now on."""
    Refit.objects.filter(project=refit.project_id).update(in_use=False)
    Refit.objects.filter(pk=refit.pk).update(in_use=True)


def use_shipped_weights(project: Project) -> None:
    project.refits.update(in_use=False)
