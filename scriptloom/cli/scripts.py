"""`scriptloom induce` and `scriptloom ask`, which share their options."""

import sys
from dataclasses import astuple, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

import scriptloom
from scriptloom.cli.column_options import (
    AuthorColumn,
    OrderColumn,
    ScenarioColumn,
    StepColumns,
    Verbatim,
    read_scenarios,
)
from scriptloom.cli.streams import plain_warnings, write_result, write_warning
from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.picture.detail import Detail
from scriptloom.engine.scripts.settings import Clustering, Method, Settings, Votes
from scriptloom.engine.scripts.values import Scenario, Script

Format = Literal["text", "json", "csv", "dot", "svg", "png"]
DEFAULTS = Settings()
METHOD = "Method"
PICTURE = "Picture (dot, svg and png)"

Esds = Annotated[list[Path], Argument(metavar="ESDS", help="Tables, JSON, XML, or lists in text or Word.")]
Answers = Annotated[list[Path] | None, Option(metavar="FILE", help="Workers' answers. Can be repeated.")]
CorrectionsFile = Annotated[Path | None, Option(metavar="FILE", help="Corrections to obey, as JSON.")]
ScenarioName = Annotated[str | None, Option(metavar="NAME", help="Only this scenario.")]
MethodName = Annotated[Method, Option(help="paper is Wanzare et al. (2017).", rich_help_panel=METHOD)]
Seed = Annotated[int, Option(help="The same input and seed give the same output.", rich_help_panel=METHOD)]
VotesUsed = Annotated[
    Votes,
    Option(
        help="all also uses unsettled votes; single buys one answer for each question.",
        rich_help_panel=METHOD,
    ),
]
CheckGrades = Annotated[
    Path | None,
    Option(metavar="FILE", help="Workers' results on checks, for single answers.", rich_help_panel=METHOD),
]
OutlierShare = Annotated[
    float | None, Option(help="The share of questions about outliers, from 0 to 1.", rich_help_panel=METHOD)
]
ClusteringName = Annotated[Clustering, Option(help="For the paper method.", rich_help_panel=METHOD)]
Weights = Annotated[
    Path | None, Option(metavar="FILE", help="Weights from `scriptloom fit`.", rich_help_panel=METHOD)
]
Vectors = Annotated[
    Path | None, Option(metavar="FILE", help="word2vec vectors for the paper method.", rich_help_panel=METHOD)
]
CentroidVectors = Annotated[
    Path | None,
    Option(metavar="FILE", help="Other vectors for its centroid feature.", rich_help_panel=METHOD),
]


@plain_warnings()
def induce(
    esds: Esds,
    answers: Answers = None,
    corrections: CorrectionsFile = None,
    scenario: ScenarioName = None,
    output_format: Annotated[
        Format, Option("--format", metavar="FORMAT", help="text, json, csv, dot, svg or png.")
    ] = "text",
    stability: Annotated[
        bool,
        Option("--stability", help="Say how stable each event and order is, and whether to collect more."),
    ] = False,
    detail: Annotated[
        Detail, Option(help="Which events to draw; more and all add rare ones.", rich_help_panel=PICTURE)
    ] = "main",
    order_counts: Annotated[
        bool, Option("--order-counts", help="Show how many ESDs have each order.", rich_help_panel=PICTURE)
    ] = False,
    method: MethodName = DEFAULTS.method,
    seed: Seed = DEFAULTS.seed,
    votes: VotesUsed = DEFAULTS.votes,
    outlier_share: OutlierShare = None,
    clustering: ClusteringName = DEFAULTS.clustering,
    weights: Weights = None,
    vectors: Vectors = None,
    centroid_vectors: CentroidVectors = None,
    check_grades: CheckGrades = None,
    step_columns: StepColumns = None,
    author_column: AuthorColumn = None,
    scenario_column: ScenarioColumn = None,
    order_column: OrderColumn = None,
    verbatim: Verbatim = False,
) -> None:
    """Find each scenario's script: its events and their order."""
    settings = _settings(locals())
    if stability and output_format not in ("text", "json", "csv"):
        raise InputError("a picture does not show stability; choose --format text, json or csv")
    scenarios = _chosen(read_scenarios(esds, locals()), scenario)
    if output_format == "png" and len(scenarios) > 1:
        raise InputError(f"a PNG holds one script, and these are {len(scenarios)}; choose one by --scenario")
    if output_format == "png" and sys.stdout.isatty():
        raise InputError("a terminal cannot show a PNG; add `> script.png` to the command")
    from scriptloom.engine.language.embeddings import vectors_on_disk

    with vectors_on_disk():
        scripts = scriptloom.induce(
            scenarios,
            answers=answers or (),
            corrections=corrections,
            settings=settings,
            stability=stability,
            progress=True,
        )
    for script in scripts:
        for message in script.warnings:
            write_warning(f"{script.scenario!r}: {message}")
    write_result(_formatted(scripts, output_format, detail=detail, order_counts=order_counts))


@plain_warnings()
def ask(
    esds: Esds,
    count: Annotated[int, Option(min=0, metavar="N", help="How many questions for each scenario.")],
    answers: Answers = None,
    corrections: CorrectionsFile = None,
    scenario: ScenarioName = None,
    reasons: Annotated[bool, Option("--reasons", help="Add a column that says why each was chosen.")] = False,
    method: MethodName = DEFAULTS.method,
    seed: Seed = DEFAULTS.seed,
    votes: VotesUsed = DEFAULTS.votes,
    outlier_share: OutlierShare = None,
    clustering: ClusteringName = DEFAULTS.clustering,
    weights: Weights = None,
    vectors: Vectors = None,
    centroid_vectors: CentroidVectors = None,
    check_grades: CheckGrades = None,
    step_columns: StepColumns = None,
    author_column: AuthorColumn = None,
    scenario_column: ScenarioColumn = None,
    order_column: OrderColumn = None,
    verbatim: Verbatim = False,
) -> None:
    """Choose the next questions for workers, as CSV."""
    settings = _settings(locals())
    from scriptloom.engine.files.csv_output import write_csv
    from scriptloom.engine.language.embeddings import vectors_on_disk
    from scriptloom.engine.scripts.formats.answers import QUESTION_COLUMNS, questions_to_csv

    with vectors_on_disk():
        chosen = scriptloom.ask(
            _chosen(read_scenarios(esds, locals()), scenario),
            count=count,
            answers=answers or (),
            corrections=corrections,
            settings=settings,
            progress=True,
        )
    if reasons:
        rows = ((*astuple(one.question), one.reason) for one in chosen)
        write_result(write_csv((*QUESTION_COLUMNS, "reason"), rows))
    else:
        write_result(questions_to_csv(one.question for one in chosen))


def _settings(options: dict[str, Any]) -> Settings:
    """Every setting has an option of its name."""
    chosen = {field.name: options[field.name] for field in fields(Settings)}
    if chosen["check_grades"]:
        chosen["check_grades"] = scriptloom.read_check_grades(chosen["check_grades"])
    return Settings(**chosen)


def _chosen(read: list[Scenario], name: str | None) -> list[Scenario]:

    scenarios = {scenario.name: scenario for scenario in read}
    if name is None:
        return list(scenarios.values())
    if name not in scenarios:
        closest = ", ".join(map(repr, get_close_matches(name, scenarios, cutoff=0)))
        raise InputError(f"these files have no scenario {name!r}; the closest: {closest}")
    return [scenarios[name]]


def _formatted(scripts: list[Script], output_format: Format, **look: Any) -> str | bytes:
    from scriptloom.engine.scripts import formats
    from scriptloom.engine.scripts.picture import graph

    match output_format:
        case "text":
            return formats.scripts_to_text(scripts)
        case "json":
            return formats.scripts_to_json(scripts)
        case "csv":
            return formats.scripts_to_csv(scripts)
        case "dot":
            return "\n".join(graph.to_dot(script, slide=True, **look) for script in scripts)
        case "svg":
            if len(scripts) > 1:
                return graph.to_svg_sheet(scripts, **look)
            return graph.to_svg(scripts[0], slide=True, **look)
        case "png":
            return graph.to_png(scripts[0], **look)
