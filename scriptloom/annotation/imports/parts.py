"""Cutting a large plan into parts of whole scenarios, each of which one short transaction can publish."""

from collections import Counter

from scriptloom.annotation.imports.plan import Plan

# All of DeScript is one part, and so appears at once.
ROWS_PER_PART = 50_000
# How many added answers take as long as one of these.
_GOLD_STEP, _CHANGED_ESD = 4, 50


def split_plan(plan: Plan) -> list[Plan]:
    """At least one part. They share the plan's workers."""
    parts: list[Plan] = []
    part_of: dict[str, Plan] = {}
    room = 0
    for name, size in sorted(_sizes(plan).items()):
        if size > room:
            parts.append(Plan(workers=plan.workers, authors=plan.authors))
            room = ROWS_PER_PART
        room -= size
        part_of[name] = parts[-1]
        parts[-1].scenarios.add(name)
    for new in plan.esds.new:
        part_of[new.scenario].esds.new.append(new)
    for row in plan.esds.known:
        part_of[row.scenario.name].esds.known.append(row)
    for row in plan.esds.revived:
        part_of[row.scenario.name].esds.revived.append(row)
    for row, esd in plan.esds.reworded:
        part_of[row.scenario.name].esds.reworded.append((row, esd))
    for answer in plan.answers:
        part_of[answer.question.scenario].answers.append(answer)
    for pk, answer in plan.changed_answers.items():
        part_of[answer.question.scenario].changed_answers[pk] = answer
    for pk, answer in plan.earlier_answers.items():
        part_of[answer.question.scenario].earlier_answers[pk] = answer
    for step in plan.gold:
        part_of[step.scenario].gold.append(step)
    for place, event in plan.earlier_gold.items():
        part_of[place[0]].earlier_gold[place] = event
    return parts or [plan]


def _sizes(plan: Plan) -> Counter[str]:
    """Of the scenarios that the import's record will speak of, whether they change or not."""
    esds = plan.esds
    sizes = Counter(answer.question.scenario for answer in (*plan.answers, *plan.earlier_answers.values()))
    sizes.update(row.scenario.name for row in (*esds.known, *esds.revived))
    sizes.update(scenario for scenario, _, _ in plan.earlier_gold)
    for new in esds.new:
        sizes[new.scenario] += _CHANGED_ESD if new.displaces else 1
    for row, _ in esds.reworded:
        sizes[row.scenario.name] += _CHANGED_ESD
    for step in plan.gold:
        sizes[step.scenario] += _GOLD_STEP
    return sizes
