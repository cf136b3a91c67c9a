"""How far people agree beyond chance, and how far a share of a sample can be trusted."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable


def krippendorff_alpha(units: Iterable[Iterable[Hashable]]) -> float | None:
    """Alpha for nominal labels: 1 is full agreement, and 0 is what chance would give.

    Each unit holds the labels that different people gave to one thing; a unit with fewer than two is ignored.
    The result is `None` where alpha is undefined: with nothing to compare, or only one label in use.

    >>> krippendorff_alpha([["yes", "yes"], ["no", "no", "no"], ["yes"]])
    1.0
    """
    totals: Counter[Hashable] = Counter()
    observed = 0.0
    # Most units repeat another's labels, so each pattern is worked out once.
    for unit, times in Counter(map(tuple, units)).items():
        if len(unit) > 1:
            for label in unit:
                totals[label] += times
            observed += times * _differing_pairs(Counter(unit)) / (len(unit) - 1)
    expected = _differing_pairs(totals)
    return 1 - (totals.total() - 1) * observed / expected if expected else None


def _differing_pairs(labels: Counter[Hashable]) -> int:
    return labels.total() ** 2 - sum(count**2 for count in labels.values())


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """The 95% interval of a share. It stays within 0 and 1, and has a width even when all trials agree."""
    z = 1.959964
    centre = (successes + z**2 / 2) / (trials + z**2)
    reach = z * math.sqrt(successes * (trials - successes) / trials + z**2 / 4) / (trials + z**2)
    return max(centre - reach, 0.0), min(centre + reach, 1.0)
