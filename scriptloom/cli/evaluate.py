"""`scriptloom evaluate`."""

import json
from dataclasses import asdict
from pathlib import Path
from statistics import fmean
from typing import Annotated, Literal

from typer import Argument, Option

import scriptloom
from scriptloom.cli.folders import files_in
from scriptloom.cli.streams import plain_warnings, write_result
from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.evaluation.scores import Score

MEASURES = {"b_cubed": "B-Cubed", "paraphrase": "paraphrase", "order": "order"}

Scores = dict[str, Score]


@plain_warnings()
def evaluate(
    scripts: Annotated[Path, Argument(metavar="SCRIPTS", help="The JSON of `induce`; - for standard input.")],
    gold: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Gold events, or a folder of them. Can be repeated.")
    ] = None,
    pairs: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Labelled pairs. Can be repeated.")
    ] = None,
    output_format: Annotated[Literal["text", "json"], Option("--format", help="What to write.")] = "text",
) -> None:
    """Score scripts against gold events or labelled pairs."""
    if not gold and not pairs:
        raise InputError("give --gold or --pairs to score against")
    results = [
        (result.scenario, {measure: score for measure in MEASURES if (score := getattr(result, measure))})
        for result in scriptloom.evaluate(scripts, gold=files_in(gold or ()), pairs=pairs or ())
    ]
    means = {
        measure: _mean(found)
        for measure in MEASURES
        if (found := [scores[measure] for _, scores in results if measure in scores])
    }
    if output_format == "json":
        data = {"scenarios": [{"scenario": name, **scores} for name, scores in results], "mean": means}
        write_result(json.dumps(data, default=asdict, ensure_ascii=False, indent=1) + "\n")
    else:
        write_result(_table([*results, ("mean", means)] if len(results) > 1 else results))


def _mean(scores: list[Score]) -> Score:
    """Each scenario weighs the same."""
    return Score(
        precision=fmean(score.precision for score in scores),
        recall=fmean(score.recall for score in scores),
        f=fmean(score.f for score in scores),
        count=sum(score.count for score in scores),
    )


def _table(results: list[tuple[str, Scores]]) -> str:
    from scriptloom.engine.files.records import clean_name

    width = max(len("scenario"), *(len(name) for name, _ in results))
    lines = [f"{'scenario':{width}}  measure     precision  recall      F  judged"]
    lines += (
        f"{clean_name(name):{width}}  {MEASURES[measure]:10}  "
        f"{score.precision:9.3f}  {score.recall:6.3f}  {score.f:5.3f}  {score.count:6}"
        for name, scores in results
        for measure, score in scores.items()
    )
    return "\n".join(lines) + "\n"
