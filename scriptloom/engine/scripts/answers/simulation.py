"""A simulated worker, who answers from gold events and errs as DeScript's workers did."""

import random
import re
from collections.abc import Mapping
from functools import lru_cache

from scriptloom.engine.errors import InputError
from scriptloom.engine.scripts.answers.choices import NONE, gaps
from scriptloom.engine.scripts.values import Esd, Question, Scenario, StepKey

# All measured on the answers of DeScript's workers that its gold events can judge.
FIND_RATE = 0.75
FALSE_RATE = 0.25
# The correlation between two workers' mistakes on one question: a hard question fools several of them.
CORRELATION = 0.4
# Of the workers who miss a match, this share name another step. The rest see no match.
WRONG_STEP_SHARE = 0.15
# The chance that a wrong answer names the step most like the source. If it does not, the next most similar
# step has the same chance, and so on.
LIKELIEST_SHARE = 0.93
# Of the workers who see no match, this share name a gap. The rest answer "none".
GAP_SHARE = 0.78

CONTENT_WORD = re.compile(r"\b(?!the\b|and\b)\w{3,}")


def simulate_choice(
    question: Question,
    scenario: Scenario,
    gold: Mapping[StepKey, str | None],
    *,
    find_rate: float = FIND_RATE,
    false_rate: float = FALSE_RATE,
    correlation: float = CORRELATION,
    rng: random.Random,
) -> str:
    """One worker's choice.

    Where the target ESD has a step of the source's gold event, the worker names it with the chance
    `find_rate`. Where it has none, they name a step anyway with the chance `false_rate`. A step with no gold
    event matches nothing. Mistakes favour steps that share words with the source, so workers can share one.

    The rates are means over questions, of which some are hard for everybody. `correlation=0` makes all
    equally hard, as suits check questions.
    """
    source, target = _esd(scenario, question.source_esd), _esd(scenario, question.target_esd)
    place = next((i for i, step in enumerate(source.steps) if step.number == question.source_step), None)
    if place is None:
        raise InputError(f"ESD {source.id} of “{scenario.name}” has no step {question.source_step}")

    event = gold.get(StepKey(source.id, question.source_step))
    position = (place + 0.5) / len(source.steps)
    candidates = _likeliest_first(source.steps[place].text, position, target)
    right = [number for number in candidates if event and gold.get(StepKey(target.id, number)) == event]
    wrong = [number for number in candidates if number not in right]

    if right and rng.random() < _rate_for(question, find_rate, correlation):
        return str(right[0])
    if wrong and rng.random() < (WRONG_STEP_SHARE if right else _rate_for(question, false_rate, correlation)):
        return str(next((number for number in wrong if rng.random() < LIKELIEST_SHARE), wrong[0]))
    if rng.random() < GAP_SHARE:
        # The gap comes from the position alone, so that it gives away nothing of the gold events.
        return gaps([step.number for step in target.steps])[round(position * len(target.steps))]
    return NONE


@lru_cache(maxsize=30_000)
def content_words(text: str) -> frozenset[str]:
    return frozenset(CONTENT_WORD.findall(text.lower()))


def shared_words(first: str, second: str) -> float:
    """The share of two steps' content words that both have."""
    ours, theirs = content_words(first), content_words(second)
    return len(ours & theirs) / max(1, len(ours | theirs))


def _rate_for(question: Question, mean: float, correlation: float) -> float:
    """The question's own rate, which is the same for every worker."""
    if not (0 < mean < 1 and 0 < correlation < 1):
        return mean
    concentration = 1 / correlation - 1
    return random.Random(repr(question)).betavariate(mean * concentration, (1 - mean) * concentration)


def _esd(scenario: Scenario, esd_id: str) -> Esd:
    for esd in scenario.esds:
        if esd.id == esd_id:
            return esd
    raise InputError(f"“{scenario.name}” has no ESD {esd_id}")


def _likeliest_first(text: str, position: float, target: Esd) -> list[int]:
    """The target's step numbers by shared words, and then by nearness to the source's position."""

    def unlikeness(place: int) -> tuple[float, float]:
        overlap = shared_words(text, target.steps[place].text)
        return -overlap, abs((place + 0.5) / len(target.steps) - position)

    return [target.steps[place].number for place in sorted(range(len(target.steps)), key=unlikeness)]
