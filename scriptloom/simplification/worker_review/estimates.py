"""What it would take to have workers judge some splits."""

import math
from dataclasses import dataclass

from scriptloom.crowd.providers.registry import PROFILES
from scriptloom.crowd.rates import project_rates
from scriptloom.platform.models import Project
from scriptloom.simplification.worker_review.checks import CHECK_SHARE
from scriptloom.simplification.worker_review.questions import DEFAULT_TERMS, SPLIT_REVIEW
from scriptloom.simplification.worker_review.votes import MOST_VOTES, QUORUM

# Consent, the instructions and the practice are paid time too.
_SECONDS_TO_START = 120


@dataclass(frozen=True, slots=True)
class Estimate:
    """Money is in cents. With `hourly` it is pay at that rate, without fees, and else the project's price."""

    replies: int
    visits: int
    seconds: float
    money: int | None
    hourly: int | None


def estimate(project: Project, splits: int, visit_size: int = DEFAULT_TERMS["assignment_size"]) -> Estimate:
    """It assumes that every other split needs a fourth reply."""
    replies = math.ceil(splits * (QUORUM + MOST_VOTES) / 2 / (1 - CHECK_SHARE))
    # Nobody judges a split twice, so even one split takes several workers.
    visits = max(math.ceil(replies / visit_size), MOST_VOTES)
    rate = project_rates(project)[SPLIT_REVIEW]
    seconds = replies * rate.seconds + visits * _SECONDS_TO_START
    if rate.money is not None:
        # A visit that runs out of work is paid in full.
        return Estimate(replies, visits, seconds, math.ceil(rate.money * visits * visit_size), None)
    hourly = max(profile.minimum_hourly_pay.get(project.currency, 0) for profile in PROFILES.values())
    return Estimate(replies, visits, seconds, math.ceil(hourly * seconds / 3600) or None, hourly or None)
