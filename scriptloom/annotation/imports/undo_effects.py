"""What undoing an import would do, in sentences for the researcher."""

from scriptloom.annotation.collection.targets import live_targets
from scriptloom.annotation.imports.undo import records_of
from scriptloom.annotation.imports.undo_plan import plan_undo
from scriptloom.annotation.models import Track, Upload
from scriptloom.engine.scripts.formats.read_result import counted

_NAMES_SHOWN = 5


def undo_effects(upload: Upload) -> list[str]:
    plan = plan_undo(records_of(upload))
    counts = plan.counts
    answers, gold = list(plan.answers.values()), list(plan.gold.values())
    figures = [
        (len(plan.deleted), "ESD", "Deletes {}."),
        (answers.count(None), "imported answer", "Deletes {}."),
        (gold.count(None), "gold step", "Deletes {}."),
        (counts["other_gold"], "gold step", "With those ESDs, deletes {} from elsewhere."),
        (counts["verdicts"], "verdict", "With those ESDs, deletes {} by researchers."),
        (len(plan.restored) + len(plan.reworded), "ESD", "Brings back {} that it replaced."),
        (len(answers) - answers.count(None), "answer", "Brings back {} that it replaced."),
        (len(gold) - gold.count(None), "gold event", "Brings back {} that it replaced."),
        (len(plan.withdrawn), "ESD", "Excludes {} but keeps them, since workers were asked about them."),
        (
            counts["kept_answers"],
            "answer",
            "Keeps {} about those. They count again if you import the ESDs again.",
        ),
        (counts["shared_esds"], "ESD", "Leaves {} that a later import has too."),
        (counts["shared_answers"], "answer", "Leaves {} that a later import has too."),
        (counts["shared_gold"], "gold step", "Leaves {} that a later import has too."),
    ]
    effects = [sentence.format(counted(count, noun)) for count, noun, sentence in figures if count]
    gone = [scenario.name for scenario in plan.deleted_scenarios]
    if gone:
        effects.append(f"Deletes {_listed(gone)}, left empty, with all runs and corrections there.")
    staying = upload.project.scenarios.filter(pk__in=plan.scenarios).exclude(name__in=gone)
    if names := list(staying.values_list("name", flat=True)):
        effects.append(
            f"Changes {_listed(names)}. Earlier runs keep what they used, and corrections hold for the "
            "steps that remain."
        )
    studied = Track.objects.filter(scenario__in=staying).exclude(state=Track.State.FINISHED)
    if names := list(studied.values_list("scenario__name", flat=True)):
        effects.append(f"A study is under way on {_listed(names)}. It stops asking about the ESDs that go.")
    if names := list(live_targets().filter(scenario__in=staying).values_list("scenario__name", flat=True)):
        effects.append(f"Workers are asked to write the ESDs that {_listed(names)} will then lack.")
    return effects or [
        "Changes nothing: all that it holds was in the project before it, or has been deleted since."
    ]


def _listed(names: list[str]) -> str:
    shown = ", ".join(f"“{name}”" for name in sorted(names)[:_NAMES_SHOWN])
    more = len(names) - _NAMES_SHOWN
    return shown + (f" and {counted(more, 'more scenario')}" if more > 0 else "")
