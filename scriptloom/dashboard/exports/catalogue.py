"""The exports of a project or one of its scenarios, by name."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from scriptloom.annotation.models import Scenario
from scriptloom.clustering.stability import finished_resamplings, judged_script
from scriptloom.crowd.participants import questionnaire_table
from scriptloom.dashboard.exports import tables
from scriptloom.dashboard.exports.tables import Scenarios
from scriptloom.engine.scripts import formats
from scriptloom.engine.scripts.picture import graph
from scriptloom.engine.scripts.picture.detail import Detail
from scriptloom.platform.downloads import Download, archive, download, slug
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project

Value = TypeVar("Value")

_TABLES: dict[str, Callable[[Scenarios], str]] = {
    "scripts.json": lambda scenarios: formats.scripts_to_json(tables.scripts_of(scenarios)),
    "scripts.csv": lambda scenarios: formats.scripts_to_csv(tables.scripts_of(scenarios)),
    "esds.csv": lambda scenarios: formats.esds_to_csv(tables.esds_of(scenarios)),
    "excluded-esds.csv": lambda scenarios: formats.esds_to_csv(tables.esds_of(scenarios, excluded=True)),
    "gold.csv": lambda scenarios: formats.gold_to_csv(tables.gold_of(scenarios)),
    "answers.csv": lambda scenarios: formats.answers_to_csv(tables.answers_of(scenarios)),
    "crowd-kit.csv": lambda scenarios: formats.answers_to_crowd_kit(tables.answers_of(scenarios)),
    "answer-log.csv": tables.answer_log,
}
_PICTURES: dict[str, Callable[..., str | bytes]] = {
    "script.dot": partial(graph.to_dot, slide=True),
    "script.svg": partial(graph.to_svg, slide=True),
    "script.png": graph.to_png,
}
_STABILITY = {"stability.json": formats.scripts_to_json, "stability.csv": formats.scripts_to_csv}

EXPORTS = (*_TABLES, *_PICTURES, *_STABILITY, "esds.xml", "tables.zip", "questionnaire.csv")


def export(
    project: Project,
    name: str,
    scenario: Scenario | None = None,
    *,
    detail: Detail = "main",
    order_counts: bool = False,
) -> Download:
    """One of `EXPORTS`. A picture needs a scenario; without one, `esds.xml` is a zip of XML files."""
    scenarios = project.scenarios.filter(pk=scenario.pk) if scenario else project.scenarios.all()
    subject = scenario.name if scenario else project.name
    if name in _TABLES:
        return download(subject, name, _TABLES[name](scenarios))
    if name in _PICTURES:
        if scenario is None:
            raise RefusedError("A picture shows one script. Choose a scenario first.")
        scripts = _require_any(tables.scripts_of(scenarios), f"“{subject}” has no script yet.")
        return download(subject, name, _PICTURES[name](scripts[0], detail=detail, order_counts=order_counts))
    if name in _STABILITY:
        measured = (
            finished_resamplings(scenarios).filter(run__is_current=True).order_by("run__scenario__name")
        )
        refusal = f"No current script of “{subject}” has been measured. Use a scenario’s tab Stability."
        return download(
            subject, name, _STABILITY[name](_require_any(list(map(judged_script, measured)), refusal))
        )
    if name == "esds.xml":
        esds = _require_any(tables.esds_of(scenarios), f"“{subject}” has no ESDs yet.")
        if scenario:
            return download(subject, name, formats.esds_to_xml(esds[0]))
        files = {f"{n:03}-{slug(one.name)}.xml": formats.esds_to_xml(one) for n, one in enumerate(esds, 1)}
        return download(subject, "esds-xml.zip", archive(files))
    if name == "questionnaire.csv":
        # Not among the tables: their archive gets passed around, and this one is about people.
        return download(project.name, name, questionnaire_table(project))
    if name == "tables.zip":
        return download(subject, name, archive({table: write(scenarios) for table, write in _TABLES.items()}))
    raise RefusedError(f"There is no such export. The names are {', '.join(EXPORTS)}.")


def _require_any(found: list[Value], refusal: str) -> list[Value]:
    if not found:
        raise RefusedError(refusal)
    return found
