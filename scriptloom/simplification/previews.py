"""What a reviewer would get by choosing an antecedent and an end. No language model is needed."""

from dataclasses import dataclass

from scriptloom.engine.clauses.rewrite.located_clause import Placed
from scriptloom.engine.clauses.rewrite.refusals import refusal
from scriptloom.engine.clauses.values import Decision, index_at
from scriptloom.platform.errors import RefusedError
from scriptloom.simplification.models import Split
from scriptloom.simplification.originals import obstacles_to
from scriptloom.simplification.outcome import NO_MERGE, SET_ASIDE, Standing, outcome, standings_of
from scriptloom.simplification.rewrites import rewrite_splits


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
    # The sentence as it will be exported if this is accepted, and why the file would then keep the original.
    exported: str
    obstacle: str | None
    # What will be exported if this is refused, where that sets a wording by hand aside.
    if_refused: str | None


def choose(split: Split, antecedent: int | None, end: int) -> Decision:
    """From an offset within the antecedent's head word, if any, and the offset at which the clause ends."""
    analysis, clause = split.sentence.analysis, split.clause
    if not split.is_relative:
        return clause.decision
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
    """The split is shown alone where it can be, so that a fault in another does not count against it."""
    sentence, analysis = split.sentence, split.sentence.analysis
    others = list(sentence.splits.exclude(pk=split.pk).select_related("case"))
    standings = standings_of(others)
    rewritten = rewrite_splits(analysis, {split: decision})
    if rewritten.failures and others:
        # The two clauses of "who …, and who …" can only be split off together, so try them together.
        partners = {other: other.clause.decision for other in others if other.is_relative and _is_live(other)}
        partners |= {
            each.split: each.decision for each in standings if each.decision and each.split in partners
        }
        together = rewrite_splits(analysis, {split: decision, **partners})
        if decision.pronoun not in together.failures:
            rewritten = together
    whole = outcome(analysis, [*standings, Standing(split, decision)])
    refused = outcome(analysis, [*standings, Standing(split, None)])
    is_reworded = any(
        each.wording and whole.failures.get(each.split.clause.pronoun) != SET_ASIDE for each in standings
    )
    obstacle = obstacles_to({sentence: whole.text}).get(sentence) if whole.text != analysis.text else None
    cannot_merge = whole.failures.get(decision.pronoun) == NO_MERGE
    return Preview(
        text=rewritten.text,
        sentences=rewritten.sentences,
        failure=NO_MERGE if cannot_merge else rewritten.failures.get(decision.pronoun),
        warning=refusal(analysis, decision) if split.is_relative else split.clause.reason,
        editable=whole.text if standings else rewritten.text,
        is_reworded=is_reworded,
        exported=analysis.text if obstacle else whole.text,
        obstacle=obstacle,
        if_refused=refused.text if is_reworded and SET_ASIDE in refused.failures.values() else None,
    )


def _is_live(split: Split) -> bool:
    return split.route != Split.Route.HELD_BACK
