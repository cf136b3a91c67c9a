"""`scriptloom fit`: weights for a clustering method, from gold events."""

from pathlib import Path
from typing import Annotated

from typer import Option

from scriptloom.cli.column_options import (
    AuthorColumn,
    OrderColumn,
    ScenarioColumn,
    StepColumns,
    Verbatim,
    read_scenarios,
)
from scriptloom.cli.folders import files_in
from scriptloom.cli.scripts import DEFAULTS, CentroidVectors, Esds, MethodName, Vectors
from scriptloom.cli.streams import plain_warnings, write_result, write_warning
from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.values import GoldStep


@plain_warnings()
def fit(
    esds: Esds,
    gold: Annotated[
        list[Path], Option(metavar="PATH", help="Gold events: a file, or a folder of them. Can be repeated.")
    ],
    without: Annotated[
        list[str] | None, Option(metavar="NAME", help="Leave this scenario out. Can be repeated.")
    ] = None,
    method: MethodName = DEFAULTS.method,
    vectors: Vectors = None,
    centroid_vectors: CentroidVectors = None,
    step_columns: StepColumns = None,
    author_column: AuthorColumn = None,
    scenario_column: ScenarioColumn = None,
    order_column: OrderColumn = None,
    verbatim: Verbatim = False,
) -> None:
    """Fit weights for `induce` and `ask` on gold events, as JSON."""
    settings = Settings(method=method, vectors=vectors, centroid_vectors=centroid_vectors)
    from scriptloom.engine.language.english import scenario_warnings
    from scriptloom.engine.scripts.events.training_data import gather_examples
    from scriptloom.engine.scripts.formats import read_gold
    from scriptloom.engine.scripts.inputs import load

    scenarios, gold_steps = read_scenarios(esds, locals()), load(files_in(gold), GoldStep, read_gold)
    examples = gather_examples(scenarios, gold_steps)
    known_esds = {(scenario.name, esd.id) for scenario in scenarios for esd in scenario.esds}
    if lost := sum((step.scenario, step.esd) not in known_esds for step in gold_steps):
        write_warning(f"left out {lost} gold steps whose ESDs are not among those given")
    names = [example.table.name for example in examples]
    for name in without or ():
        if name not in names:
            known = ", ".join(map(repr, names))
            raise InputError(f"cannot leave out {name!r}: the scenarios with gold events are {known}")
    examples = [example for example in examples if example.table.name not in (without or ())]
    if not examples:
        raise InputError("every scenario with gold events is left out, so there is nothing to fit on")
    used = {example.table.name for example in examples}
    for warning in scenario_warnings(scenario for scenario in scenarios if scenario.name in used):
        write_warning(warning)

    if method == "paper":
        from scriptloom.engine.scripts.events.paper.fit import fit_paper

        write_result(fit_paper(examples, settings).to_json())
    else:
        from scriptloom.engine.scripts.events.adaptive.fit import fit_adaptive

        write_result(fit_adaptive(examples).to_json())
