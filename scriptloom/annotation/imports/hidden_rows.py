"""Writing a plan in short transactions, as rows that nobody sees until `publish`."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from django.db import models, transaction
from django.db.models import QuerySet

from scriptloom.annotation.alignment.votes import settle
from scriptloom.annotation.imports.esd_changes import Steps, free_ids, retire, reword
from scriptloom.annotation.imports.plan import QUESTION_FIELDS, Plan, questions_that_stay
from scriptloom.annotation.imports.records import answer_entry, carry_gold, esd_entry, gold_entry
from scriptloom.annotation.models import Answer, Esd, GoldStep, ImportRecord, Question, Scenario
from scriptloom.crowd.models import Worker
from scriptloom.crowd.models.workers import IMPORTED
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.answers.agreement import accepted_choice
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job

Row = TypeVar("Row", bound=models.Model)

ROWS_PER_STEP = 400
GOLD_ORIGIN = "Uploaded"
# SQLite limits the number of values in one statement.
_IDS_PER_QUERY = 10_000

# The pause between two steps. SQLite's waiting writers poll for the lock, and would never find it free.
_PAUSE_SECONDS = 0.03


@contextmanager
def step(job: Job) -> Iterator[None]:
    """A transaction that is refused once the job has been given up for dead, and so may run elsewhere."""
    with transaction.atomic():
        if not job.as_loaded().select_for_update(no_key=True).exists():
            raise RefusedError("Another process has taken over this import.")
        yield
    time.sleep(_PAUSE_SECONDS)


class Staging:
    def __init__(self, job: Job, plan: Plan) -> None:
        self._job, self._plan = job, plan
        self._scenarios = {row.name: row.pk for row in job.project.scenarios.all()}
        self._esds: dict[tuple[str, str], int] = {}
        # Questions that were there before, and whose answers change.
        self._touched: set[int] = set()
        self._new_esds: list[Esd] = []
        # Not yet saved, and with no upload.
        self.record = ImportRecord()

    def write(self) -> None:
        new = sorted(self._plan.scenario_names - self._scenarios.keys())
        scenarios = [
            Scenario(project=self._job.project, name=name, imported=True, staged_by=self._job) for name in new
        ]
        self._insert(scenarios, "scenarios", 0.1, 0.1)
        self._scenarios |= {row.name: row.pk for row in scenarios}
        self._write_workers()
        self._write_esds()
        self._write_answers(self._write_questions())

    def publish(self) -> None:
        """Show everything at once. Call this within the last step."""
        ids = [worker.pk for worker in self._plan.workers.values() if worker.pk]
        excluded = list(Worker.objects.filter(pk__in=ids).exclude(exclusion="").values_list("pk", flat=True))
        staged = Answer.with_staged.filter(staged_by=self._job)
        if excluded:
            theirs = staged.filter(worker__in=excluded)
            self._touched.update(theirs.values_list("question", flat=True))
            theirs.update(state=Answer.State.SET_ASIDE)
        for model in (Scenario, Esd, Question, Answer):
            model.with_staged.filter(staged_by=self._job).update(staged_by=None)
        self._change_esds()
        by_choice = defaultdict(list)
        for pk, answer in self._plan.changed_answers.items():
            by_choice[answer.choice].append(pk)
        for choice, pks in by_choice.items():
            Answer.objects.filter(pk__in=pks).update(choice=choice)
        for pk, earlier in self._plan.earlier_answers.items():
            changed = self._plan.changed_answers.get(pk)
            self.record.answers.append(answer_entry(pk, changed.choice if changed else earlier, earlier))
        settle_questions(self._touched)
        self._write_gold()

    def _write_workers(self) -> None:
        plan = self._plan
        names = {answer.worker for answer in plan.answers}
        names |= {plan.authors[new.author].pseudonym for new in plan.esds.new if new.author}
        workers = (plan.workers[name] for name in sorted(names))
        self._insert([worker for worker in workers if worker.pk is None], "workers", 0.1, 0.1)

    def _write_esds(self) -> None:
        planned = self._plan.esds.new
        self._new_esds = [
            Esd(
                scenario_id=self._scenarios[new.scenario],
                # No id has a tab, so this one is free until the ESD that it displaces has given up its own.
                name=new.esd.id + "\t" * bool(new.displaces),
                steps=_stored_steps(new.esd),
                author_id=self._plan.authors[new.author].pk if new.author else None,
                staged_by=self._job,
            )
            for new in planned
        ]
        self._insert(self._new_esds, "ESDs", 0.1, 0.25)
        rows = Esd.objects.filter(scenario__project=self._job.project)
        self._esds = {(row[0], row[1]): row[2] for row in rows.values_list("scenario__name", "name", "pk")}
        self._esds |= {(n.scenario, n.esd.id): row.pk for n, row in zip(planned, self._new_esds, strict=True)}

    def _change_esds(self) -> None:
        plan, entries = self._plan.esds, self.record.esds
        entries += (esd_entry(row, row) for row in plan.known)
        entries += (esd_entry(row, None) for row in plan.revived)
        for some in in_chunks(row.pk for row in plan.revived):
            Esd.objects.filter(pk__in=some).update(excluded=False, withdrawn=False)
        for row, esd in plan.reworded:
            entries.append(esd_entry(row, row) | {"steps": _stored_steps(esd)})
            row.uncorrected = None
        reword((row, _stored_steps(esd)) for row, esd in plan.reworded)
        pairs = [(new.displaces, row) for new, row in zip(plan.new, self._new_esds, strict=True)]
        entries += (esd_entry(row, None if old and old.withdrawn else old) for old, row in pairs)
        displaced = {old: row for old, row in pairs if old}
        carry_gold(self._job.project_id, {old: row for old, row in displaced.items() if not old.withdrawn})
        retire(displaced)
        free_ids(list(displaced), "replaced")
        for old, row in displaced.items():
            Esd.objects.filter(pk=row.pk).update(
                name=row.name.removesuffix("\t"),
                author=row.author_id or (None if old.withdrawn else old.author_id),
            )

    def _write_questions(self) -> dict[values.Question, int]:
        stored = Question.objects.filter(scenario__project=self._job.project)
        rows = questions_that_stay(stored, self._plan).values_list("pk", *QUESTION_FIELDS)
        ids = {values.Question(*row[1:]): row[0] for row in rows}
        choices = defaultdict(list)
        for answer in (*self._plan.answers, *self._plan.changed_answers.values()):
            if answer.question in ids:
                self._touched.add(ids[answer.question])
            else:
                choices[answer.question].append(answer.choice)
        new = [self._question_row(question, given) for question, given in choices.items()]
        for some in self._in_steps(new, "questions", 0.25, 0.45):
            with step(self._job):
                self._adopt_existing(some)
                Question.with_staged.bulk_create(row for row in some if row.pk is None)
        return ids | {question: row.pk for question, row in zip(choices, new, strict=True)}

    def _adopt_existing(self, rows: Sequence[Question]) -> None:
        """A round may have made some of these questions since the import looked."""
        by_place = {(row.source_esd_id, row.source_step, row.target_esd_id): row for row in rows}
        near = Question.objects.filter(source_esd__in={row.source_esd_id for row in rows})
        for pk, source, number, target in near.values_list("pk", "source_esd", "source_step", "target_esd"):
            if row := by_place.get((source, number, target)):
                row.pk = pk
                self._touched.add(pk)

    def _question_row(self, question: values.Question, choices: list[str]) -> Question:
        accepted = accepted_choice(choices)
        return Question(
            scenario_id=self._scenarios[question.scenario],
            source_esd_id=self._esds[question.scenario, question.source_esd],
            source_step=question.source_step,
            target_esd_id=self._esds[question.scenario, question.target_esd],
            reason="It came with imported answers.",
            state=_state(accepted),
            accepted=accepted or "",
            staged_by=self._job,
        )

    def _write_answers(self, questions: dict[values.Question, int]) -> None:
        workers = self._plan.workers
        answers = [
            Answer(
                question_id=questions[answer.question],
                worker_id=workers[answer.worker].pk,
                choice=answer.choice,
                staged_by_id=self._job.pk,
            )
            for answer in self._plan.answers
        ]
        self._insert(answers, "answers", 0.45, 0.95)
        self.record.answers += (answer_entry(answer.pk, answer.choice, None) for answer in answers)

    def _write_gold(self) -> None:
        gold = self._plan.gold
        rows = [
            GoldStep(esd_id=self._esds[g.scenario, g.esd], step=g.step, event=g.event or "") for g in gold
        ]
        earlier = {(self._esds[key[:2]], key[2]): event for key, event in self._plan.earlier_gold.items()}
        events = earlier | {(row.esd_id, row.step): row.event for row in rows}
        self.record.gold = [gold_entry(*key, event, earlier.get(key)) for key, event in events.items()]
        GoldStep.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["esd", "step"], update_fields=["event"]
        )
        for scenario in self._job.project.scenarios.filter(name__in={g.scenario for g in gold}):
            if GOLD_ORIGIN.lower() not in scenario.gold_origin.lower():
                origin = scenario.gold_origin.removesuffix(".")
                scenario.gold_origin = f"{origin}; partly uploaded" if origin else GOLD_ORIGIN
                scenario.save(update_fields=["gold_origin"])

    def _insert(self, rows: Sequence[Row], noun: str, start: float, end: float) -> None:
        for some in self._in_steps(rows, noun, start, end):
            with step(self._job):
                type(some[0])._base_manager.bulk_create(some)

    def _in_steps(self, rows: Sequence[Row], noun: str, start: float, end: float) -> Iterator[Sequence[Row]]:
        for done in range(0, len(rows), ROWS_PER_STEP):
            note = f"Storing {noun}: {done:,} of {len(rows):,}"
            self._job.report(start + (end - start) * done / len(rows), note)
            yield rows[done : done + ROWS_PER_STEP]


def settle_questions(pks: Collection[int]) -> None:
    """Bring these questions into line with their answers."""
    for some in in_chunks(pks):
        for question in Question.objects.filter(pk__in=some, task__isnull=False).select_related("task"):
            settle(question, question.task, may_ask=bool(question.task and question.task.open))
        # Questions without a task may number thousands, so they get one update for each outcome.
        others = Question.objects.filter(pk__in=some, task=None)
        choices: dict[int, list[str]] = {pk: [] for pk in others.values_list("pk", flat=True)}
        counted = Answer.objects.filter(question__in=others, state=Answer.State.COUNTED)
        for pk, choice in counted.values_list("question", "choice"):
            choices[pk].append(choice)
        outcomes = defaultdict(list)
        for pk, given in choices.items():
            outcomes[accepted_choice(given)].append(pk)
        for accepted, alike in outcomes.items():
            Question.objects.filter(pk__in=alike).update(state=_state(accepted), accepted=accepted or "")


def in_chunks(pks: Iterable[int]) -> list[list[int]]:
    ordered = sorted(pks)
    return [ordered[start : start + _IDS_PER_QUERY] for start in range(0, len(ordered), _IDS_PER_QUERY)]


def sweep(job: Job, *, whole_project: bool) -> None:
    """Remove what the job has staged or, if it is the project's running import, what any has."""
    owners = job.project.jobs.filter(name=job.name) if whole_project else [job]
    for model in (Answer, Question, Esd, Scenario):
        _delete(job, model.with_staged.filter(staged_by__in=owners))
    if whole_project:
        # Workers' rows are not hidden, so a failed or undone import leaves workers with no answer or ESD.
        idle = job.project.workers.filter(provider=IMPORTED, exclusion="", assignments=None, esds=None)
        _delete(job, idle.filter(answers=None))


def _delete(job: Job, rows: QuerySet[Row]) -> None:
    pks = list(rows.values_list("pk", flat=True))
    for done in range(0, len(pks), ROWS_PER_STEP):
        with step(job):
            rows.filter(pk__in=pks[done : done + ROWS_PER_STEP]).delete()


def _state(accepted: str | None) -> Question.State:
    return Question.State.ACCEPTED if accepted else Question.State.UNSETTLED


def _stored_steps(esd: values.Esd) -> Steps:
    return [[step.number, step.text] for step in esd.steps]
