"""What an annotator says of a story, and what several such verdicts amount to.

A verdict has the ids of the `central` and the `touched` scenarios, and the names of `missing` ones.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from scriptloom.review.kinds import Verdict

STORIES = "stories"
CENTRAL, TOUCHED, MISSING = "central", "touched", "missing"


def make_verdict(
    central: Iterable[int] = (), touched: Iterable[int] = (), missing: Iterable[str] = ()
) -> Verdict:
    return {CENTRAL: sorted(set(central)), TOUCHED: sorted(set(touched)), MISSING: sorted(set(missing))}


def label_in(verdict: Verdict, scenario_id: int) -> str:
    """Empty for a scenario that is not marked."""
    return next((label for label in (CENTRAL, TOUCHED) if scenario_id in verdict[label]), "")


def decide(verdicts: Sequence[Verdict]) -> Verdict | None:
    """The majority's marks. None if some call a scenario central, and no majority bears out or denies it."""
    majority = len(verdicts) // 2 + 1
    central_votes = Counter(each for verdict in verdicts for each in verdict[CENTRAL])
    central = {each for each, votes in central_votes.items() if votes >= majority}
    if not central:
        if sum(bool(verdict[CENTRAL]) for verdict in verdicts) >= majority:
            return None
        for each in central_votes:
            if max(Counter(label_in(verdict, each) for verdict in verdicts).values()) < majority:
                return None
    # Whoever calls a scenario central agrees that the story at least touches it.
    marks = central_votes + Counter(each for verdict in verdicts for each in verdict[TOUCHED])
    touched = {each for each, votes in marks.items() if votes >= majority} - central
    return make_verdict(central, touched, (name for verdict in verdicts for name in verdict[MISSING]))


def in_words(verdict: Verdict, names: dict[int, str]) -> dict[str, list[str]]:
    named = {label: sorted(names[each] for each in verdict[label]) for label in (CENTRAL, TOUCHED)}
    return named | {MISSING: verdict[MISSING]}
