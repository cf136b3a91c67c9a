"""What a reviewer would get by choosing an antecedent and an end. No language model is needed."""

from dataclasses import dataclass

from scriptloom.engine.clauses.rewrite.located_clause import Placed
from scriptloom.engine.clauses.rewrite.refusals import refusal
from scriptloom.engine.clauses.rewrite.sentences import rewrite
from scriptloom.engine.clauses.values import Decision, index_at
from scriptloom.platform.errors import RefusedError
from scriptloom.simplification.models import Split
from scriptloom.simplification.outcome import standing_decision, wording_by_hand


@dataclass(frozen=True, slots=True)
class Preview:
    """With a `failure` there is no rewrite to accept. A `warning` is a rule that one may overrule."""

    text: str
    sentences: tuple[str, ...]
    failure: str | None
    warning: str | None
    # The editor's starting text. An edit replaces the whole sentence, so this includes its other splits.
    editable: str
    is_reworded: bool


def choose(split: Split, antecedent: int | None, end: int) -> Decision:
    """From an offset within the antecedent's head word, if any, and the offset at which the clause ends."""
    analysis, clause = split.sentence.analysis, split.clause
    if antecedent is not None and not 0 <= antecedent < clause.span[0]:
        raise RefusedError("The antecedent must stand before the clause.")
    if not clause.pronoun[1] < end <= len(analysis.text):
        raise RefusedError("The clause must end after its pronoun, within the sentence.")
    head = None if antecedent is None else analysis.words[index_at(analysis.words, antecedent)].span
    placed = Placed.of(analysis, Decision(clause.pronoun, head, (clause.span[0], end)))
    if placed.last <= placed.opening.pronoun:
        raise RefusedError("The clause needs a word after its pronoun.")
    return Decision(clause.pronoun, head, (clause.span[0], placed.end))


def preview(split: Split, decision: Decision) -> Preview:
    """The clause is split alone where it can be, so that a fault in another does not count against it."""
    analysis = split.sentence.analysis
    others = list(split.sentence.splits.exclude(pk=split.pk).select_related("case"))
    rewritten = rewrite(analysis, [decision])
    if rewritten.failures and others:
        # The two clauses of "who …, and who …" can only be split off together, so try them together.
        partners = [standing_decision(other) or other.clause.decision for other in others if _is_live(other)]
        together = rewrite(analysis, [decision, *partners])
        if decision.pronoun not in together.failures:
            rewritten = together
    standing = [each for other in others if (each := standing_decision(other))]
    whole = rewrite(analysis, [decision, *standing]) if standing else rewritten
    wording = wording_by_hand(others)
    return Preview(
        text=rewritten.text,
        sentences=rewritten.sentences,
        failure=rewritten.failures.get(decision.pronoun),
        warning=refusal(analysis, decision),
        editable=wording or whole.text,
        is_reworded=wording is not None,
    )


def _is_live(split: Split) -> bool:
    return split.route != Split.Route.HELD_BACK
