"""What a reviewer can say of a split, and when several have said the same.

A verdict is stored as {"verdict", "antecedent", "span", "text", "reason"}. `text` is the reviewer's own
wording of the whole sentence, if they typed one, and `reason` is why they refused.
"""

from collections import Counter
from collections.abc import Hashable, Sequence

from django.db import models

from scriptloom.engine.clauses.values import Clause, Decision
from scriptloom.review.kinds import Verdict

CLAUSES = "clauses"
# The database, files and API replies have said "mended" since 0.1.0. Pages say "corrected".
ACCEPTED, CORRECTED, REFUSED = "accepted", "mended", "refused"


class Reason(models.TextChoices):
    RESTRICTIVE = "restrictive", "Restrictive clause"
    MEANING = "meaning", "Changes the meaning"
    WORDING = "wording", "Reads badly"
    NO_CLAUSE = "no clause", "No relative clause"
    UNCLEAR = "unclear", "Unclear sentence"


def reasons_for(*, is_relative: bool) -> list[Reason]:
    return [each for each in Reason if is_relative or each not in (Reason.RESTRICTIVE, Reason.NO_CLAUSE)]


def make_verdict(word: str, decision: Decision, *, text: str = "", reason: str = "") -> Verdict:
    return {
        "verdict": word,
        "antecedent": list(decision.antecedent) if decision.antecedent else None,
        "span": list(decision.span),
        "text": text or None,
        "reason": reason or None,
    }


def decision_in(verdict: Verdict, clause: Clause) -> Decision:
    antecedent = tuple(verdict["antecedent"]) if verdict["antecedent"] else None
    return Decision(clause.pronoun, antecedent, tuple(verdict["span"]))


def effect(verdict: Verdict) -> Hashable:
    """Equal for verdicts that do the same to the sentence."""
    if verdict["verdict"] == REFUSED:
        return REFUSED
    return verdict["text"] or (tuple(verdict["antecedent"] or ()), tuple(verdict["span"]))


def decide(verdicts: Sequence[Verdict]) -> Verdict | None:
    """All must have the same effect. Of reasons to refuse, the commonest stands, and then the earliest."""
    if len(set(map(effect, verdicts))) > 1:
        return None
    reasons = Counter(verdict["reason"] for verdict in verdicts)
    return max(verdicts, key=lambda verdict: reasons[verdict["reason"]])


def faults(verdict: Verdict, proposed: Verdict) -> list[str]:
    """What the reviewer found wrong with the proposed clause, in words."""
    if verdict["verdict"] == REFUSED:
        return [Reason(verdict["reason"]).label]
    found = {
        "Wrong antecedent": verdict["antecedent"] != proposed["antecedent"],
        "Wrong end": verdict["span"] != proposed["span"],
        "Reworded by hand": verdict["text"],
    }
    return [fault for fault, applies in found.items() if applies]
