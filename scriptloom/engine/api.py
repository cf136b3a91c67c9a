"""The Python API, which the commands call too. Import these names from `scriptloom`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from scriptloom.engine.clauses.values import Method, Simplification
from scriptloom.engine.errors import InputError
from scriptloom.engine.files.records import quoted
from scriptloom.engine.language.english import scenario_warnings, story_warnings, text_warnings
from scriptloom.engine.progress import tracking
from scriptloom.engine.scripts import formats, inputs
from scriptloom.engine.scripts.evaluation.scores import Score, b_cubed, event_ids, pair_score
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.engine.scripts.inputs import FilePath, Input, Source
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.steps.table import check_size
from scriptloom.engine.scripts.stories.values import Match, TaggedStory
from scriptloom.engine.scripts.values import (
    Answer,
    ChosenQuestion,
    Corrections,
    GoldStep,
    LabelledPair,
    Scenario,
    Script,
)

_DEFAULTS = Settings()


@dataclass(frozen=True, slots=True)
class Evaluation:
    """The scores of one script. A score is `None` where nothing was given to judge it by."""

    scenario: str
    b_cubed: Score | None
    paraphrase: Score | None
    order: Score | None


def induce(
    esds: Input[Scenario],
    *,
    answers: Input[Answer] = (),
    corrections: FilePath | Mapping[str, Corrections] | None = None,
    columns: formats.Columns | None = None,
    settings: Settings = _DEFAULTS,
    stability: bool = False,
    progress: bool = False,
) -> list[Script]:
    """The script of each scenario, by the scenarios' names: its events and their order.

    `esds` and `answers` each take a path, a data frame, a value, or several. `corrections` is a JSON file or
    maps scenario names to corrections. `progress` shows a bar if standard error is a terminal.
    `columns` says how to read ESDs from a table with headings of its own.
    `stability` also clusters samples of the ESDs, and fills in each script's `stability`.

    Raises `InputError` for unusable input, before any model loads, and `ModelMissingError` if a model can
    be neither found nor fetched. Input that is left out gives an `InputWarning`.
    """
    scenarios = _checked_scenarios(esds, columns, corrections)
    votes, edits = inputs.load_answers(answers, scenarios), inputs.load_corrections(corrections, scenarios)
    inputs.warn_of_unused_grades(settings.check_grades, votes)
    inputs.warn_of_unused_single_answers(settings, votes)
    from scriptloom.engine.scripts.induction import induce_script
    from scriptloom.engine.scripts.stability.measures import with_stability

    scripts = []
    with _tracked(scenarios, "Inducing scripts", progress) as each:
        for scenario in each:
            name = scenario.name
            script = induce_script(scenario, votes[name], settings=settings, corrections=edits[name])
            if stability:
                script = with_stability(
                    script, votes[name], edits[name].verdicts, settings, progress=progress
                )
            scripts.append(script)
    return scripts


def ask(
    esds: Input[Scenario],
    *,
    count: int,
    answers: Input[Answer] = (),
    corrections: FilePath | Mapping[str, Corrections] | None = None,
    columns: formats.Columns | None = None,
    settings: Settings = _DEFAULTS,
    progress: bool = False,
) -> list[ChosenQuestion]:
    """The next `count` questions for each scenario, or fewer where fewer are left. None has an answer yet.

    With `Settings(votes="single")` each buys one answer, and one that has answers may come again.
    The other arguments, the errors and the warnings are those of `induce`.
    """
    if isinstance(count, bool) or not isinstance(count, int) or count < 0:
        raise InputError(f"count must be a whole number from 0 up, not {count!r}")
    scenarios = _checked_scenarios(esds, columns, corrections)
    votes, edits = inputs.load_answers(answers, scenarios), inputs.load_corrections(corrections, scenarios)
    inputs.warn_of_unused_grades(settings.check_grades, votes)
    inputs.warn_of_unused_single_answers(settings, votes)
    from scriptloom.engine.scripts.induction import choose_questions

    questions = []
    with _tracked(scenarios, "Choosing questions", progress) as each:
        for scenario in each:
            name = scenario.name
            chosen = choose_questions(
                scenario, votes[name], count=count, settings=settings, corrections=edits[name]
            )
            if len(chosen) < count:
                inputs.warn(f"{quoted(name)} has only {counted(len(chosen), 'question')} left to ask")
            questions += chosen
    return questions


def evaluate(
    scripts: Input[Script], *, gold: Input[GoldStep] = (), pairs: Input[LabelledPair] = ()
) -> list[Evaluation]:
    """Score scripts against gold events (B-Cubed), labelled pairs (paraphrase and order), or both.

    Each argument takes a path, a value, or several of either; `gold` and `pairs` take data frames too.
    A script with nothing to judge it by is left out with an `InputWarning`; if that leaves none, this raises
    `InputError`. No model is needed.
    """
    loaded = inputs.load_scripts(scripts)
    gold_steps, labelled = defaultdict(list), defaultdict(list)
    for step in inputs.load(gold, GoldStep, formats.read_gold):
        gold_steps[step.scenario].append(step)
    for pair in inputs.load(pairs, LabelledPair, formats.read_pairs):
        labelled[pair.scenario].append(pair)
    judged = ", ".join(map(quoted, sorted({*gold_steps, *labelled})[:3]))
    if not judged:
        raise InputError("give gold events or labelled pairs to score against")

    evaluations = [
        _evaluate(script, gold_steps[script.scenario], labelled[script.scenario]) for script in loaded
    ]
    scored = [result for result in evaluations if result.b_cubed or result.paraphrase or result.order]
    if not scored:
        raise InputError(
            f"no gold event or labelled pair names a step of these scripts (they are for {judged}); "
            "check the scenario names and ESD ids"
        )
    if skipped := [quoted(result.scenario) for result in evaluations if result not in scored]:
        inputs.warn(f"left out {counted(len(skipped), 'script')} with nothing to score, such as {skipped[0]}")
    return scored


def match(
    stories: Source | Iterable[str],
    esds: Input[Scenario],
    *,
    top: int = 10,
    columns: formats.Columns | None = None,
) -> list[Match]:
    """The `top` closest scenarios of each story, in one list: story by story, and the best first.

    `stories` is as for `tag`, and `esds` and `columns` as for `induce`. No model is needed.
    """
    if isinstance(top, bool) or not isinstance(top, int) or top < 1:
        raise InputError(f"top must be a whole number from 1 up, not {top!r}")
    texts, scenarios = inputs.load_stories(stories), inputs.load_scenarios(esds, columns)
    for warning in story_warnings(enumerate(texts, start=1)) + scenario_warnings(scenarios):
        inputs.warn(warning)
    from scriptloom.engine.scripts.stories.match import match_stories

    return [found for closest in match_stories(texts, scenarios, top=top) for found in closest]


def tag(
    stories: Source | Iterable[str],
    scripts: Input[Script],
    *,
    scenario: str | None = None,
    progress: bool = False,
) -> list[TaggedStory]:
    """Mark where stories mention a script's events, and say which are implied and which may follow.

    `stories` is a path, a data frame or a list of texts. `scripts` takes a path, a script, or several.
    Without `scenario`, each story gets the script that fits it best, or none.
    The errors are those of `induce`.
    """
    texts = inputs.load_stories(stories)
    by_name = inputs.scripts_by_name(inputs.load_scripts(scripts))
    if scenario is not None and scenario not in by_name:
        closest = ", ".join(map(quoted, get_close_matches(scenario, by_name, cutoff=0)))
        raise InputError(f"there is no script for {quoted(scenario)}; the closest: {closest}")
    for warning in story_warnings(enumerate(texts, start=1)):
        inputs.warn(warning)
    from scriptloom.engine.scripts.stories.tagger import tag_stories, tag_with_best_script

    if scenario is None:
        tagged = tag_with_best_script(texts, list(by_name.values()))
    else:
        tagged = tag_stories(texts, by_name[scenario])
    with tracking(texts, "Tagging stories") if progress else nullcontext(texts) as each:
        return [story for _, story in zip(each, tagged, strict=True)]


def simplify(
    text: str,
    *,
    method: Method | None = None,
    threshold: float | None = None,
    weights: str | Path | None = None,
    split: str | Iterable[str] = "relative",
) -> Simplification:
    """Make a sentence of each relative clause that is safe to split and at least as sure as `threshold`.

    `split` names the kinds of construction to split, with commas between them, or is "all".
    Text that is not English gives an `InputWarning`.

    >>> simplify("Ada, who lives in Leeds, sings.").simplified
    'Ada sings. Ada lives in Leeds.'
    """
    from scriptloom.engine.clauses.analysis import analyse
    from scriptloom.engine.clauses.weights import read_weights
    from scriptloom.engine.clauses.whole_text import as_one

    if not isinstance(text, str):
        raise TypeError(f"the text must be a str, not {type(text).__name__}")
    if isinstance(split, bytes) or not isinstance(split, Iterable):
        raise TypeError(f'split must be a str such as "all", or a list of kinds, not {type(split).__name__}')
    fitted = read_weights(weights) if weights else None
    result = as_one(text, analyse(text, method=method, threshold=threshold, weights=fitted, kinds=split))
    for warning in text_warnings(text):
        inputs.warn(warning)
    return result


def _evaluate(script: Script, gold: Sequence[GoldStep], pairs: Sequence[LabelledPair]) -> Evaluation:
    steps = event_ids(script)
    missing = [step for step in gold if (step.esd, step.step) not in steps]
    unknown = [pair for pair in pairs if pair.first not in steps or pair.second not in steps]
    for left_out, noun in ((missing, "gold event"), (unknown, "labelled pair")):
        if left_out:
            inputs.warn(
                f"left out {counted(len(left_out), noun)} for steps that {quoted(script.scenario)} lacks"
            )
    has_gold = any(step.event and (step.esd, step.step) in steps for step in gold)
    return Evaluation(
        script.scenario,
        b_cubed(script, gold) if has_gold else None,
        pair_score(script, pairs, "paraphrase"),
        pair_score(script, pairs, "precedes"),
    )


def _checked_scenarios(
    esds: Input[Scenario], columns: formats.Columns | None, corrections: object
) -> list[Scenario]:
    read = inputs.load_scenarios(esds, columns, corrections=corrections)
    # Sorted, so that the order of a file's rows makes no difference.
    scenarios = sorted(read, key=lambda scenario: scenario.name)
    for scenario in scenarios:
        check_size(scenario)
    for warning in scenario_warnings(scenarios):
        inputs.warn(warning)
    return scenarios


def _tracked(
    scenarios: list[Scenario], title: str, shown: bool
) -> AbstractContextManager[Iterator[Scenario]]:
    return tracking(scenarios, title) if shown else nullcontext(iter(scenarios))
