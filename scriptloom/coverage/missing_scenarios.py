"""The scenarios that annotators missed, and what it would cost to collect one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from scriptloom.annotation.alignment.kind import ANSWERS_FOR_A_QUESTION
from scriptloom.annotation.alignment.studies import ALIGNMENT
from scriptloom.annotation.collection.collections import COLLECTION, scenarios_named
from scriptloom.annotation.models import Scenario
from scriptloom.coverage.models import Sample
from scriptloom.coverage.results import Outcome, outcomes_of
from scriptloom.coverage.similar_names import name_key
from scriptloom.coverage.verdicts import MISSING
from scriptloom.crowd.rates import Rate, project_rates
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project

# How many ESDs a scenario usually has.
ESDS = 25
QUESTIONS = 160


@dataclass(frozen=True, slots=True)
class Missing:
    # The commonest first.
    wordings: list[str]
    stories: int
    # Those of its stories that no scenario covers.
    uncovered: int
    # The project's scenario of that name, if it has one by now.
    scenario_id: int | None

    @property
    def name(self) -> str:
        return self.wordings[0]


@dataclass(frozen=True, slots=True)
class Price:
    """Of one scenario: having its ESDs written, and having them aligned."""

    writing: Rate
    aligning: Rate


def missing_scenarios(project: Project, outcomes: Sequence[Outcome]) -> list[Missing]:
    """Those named in the decisions, the most frequent first. A story counts once for each."""
    wordings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    stories: Counter[str] = Counter()
    uncovered: Counter[str] = Counter()
    for outcome in outcomes:
        keys = {name: name_key(name) for name in outcome.decision[MISSING]} if outcome.decision else {}
        for name, key in keys.items():
            wordings[key][name] += max(1, sum(name in verdict[MISSING] for verdict in outcome.verdicts))
        stories.update(set(keys.values()))
        if not outcome.central:
            uncovered.update(set(keys.values()))
    known = {name_key(name): pk for pk, name in project.scenarios.values_list("pk", "name")}
    missing = [
        Missing([name for name, _ in names.most_common()], stories[key], uncovered[key], known.get(key))
        for key, names in wordings.items()
    ]
    return sorted(missing, key=lambda each: (-each.stories, -each.uncovered, each.name))


def price_of_a_scenario(project: Project) -> Price:
    rates = project_rates(project)
    return Price(rates[COLLECTION].times(ESDS), rates[ALIGNMENT].times(QUESTIONS * ANSWERS_FOR_A_QUESTION))


def add_missing(sample: Sample, name: str) -> Scenario:
    """Add it to the project, unless it is there already. The sample's own list stays as it was."""
    for missing in missing_scenarios(sample.project, outcomes_of(sample)):
        if name in missing.wordings:
            if missing.scenario_id:
                return sample.project.scenarios.get(pk=missing.scenario_id)
            return scenarios_named(sample.project, [name])[0]
    raise RefusedError("That scenario is not among the missing ones.")
