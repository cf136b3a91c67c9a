"""Writing a plan in short transactions, as rows that nobody sees until `publish`."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from django.db import models, transaction
from django.db.models import QuerySet

from scriptloom.annotation.alignment.votes import settle
from scriptloom.annotation.imports.bulk_rows import delete_rows, in_chunks, insert_rows, update_rows
from scriptloom.annotation.imports.esd_changes import Steps, free_ids, retire, reword
from scriptloom.annotation.imports.plan import QUESTION_FIELDS, Plan, questions_that_stay
from scriptloom.annotation.imports.records import answer_entry, carry_gold, esd_entry, gold_entry
from scriptloom.annotation.models import Answer, Esd, GoldStep, ImportRecord, Question, Scenario
from scriptloom.crowd.models.workers import IMPORTED
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.answers.agreement import accepted_choice
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job

Row = TypeVar("Row", bound=models.Model)
Item = TypeVar("Item")

ROWS_PER_STEP = 800
GOLD_ORIGIN = "Uploaded"

_QUESTION_COLUMNS = ("source_esd_id", "source_step", "target_esd_id", "scenario_id", "state", "accepted")
_ANSWER_COLUMNS = ("question_id", "worker_id", "choice")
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
    """For one part of a plan. `report` is told the share of it that has been written, and a note."""

    def __init__(self, job: Job, plan: Plan, report: Callable[[float, str], None]) -> None:
        self._job, self._plan, self._report = job, plan, report
        self.scenarios = dict(job.project.scenarios.filter(name__in=plan.scenarios).values_list("name", "pk"))
        self._esds: dict[tuple[str, str], int] = {}
        # Questions that were there before, and whose answers change.
        self._touched: set[int] = set()
        self._new_esds: list[Esd] = []
        # Not yet saved, and with no upload.
        self.record = ImportRecord()

    def write(self) -> None:
        new = sorted(self._plan.scenario_names - self.scenarios.keys())
        scenarios = [
            Scenario(project=self._job.project, name=name, imported=True, staged_by=self._job) for name in new
        ]
        self._insert(scenarios, "scenarios", 0, 0)
        self.scenarios |= {row.name: row.pk for row in scenarios}
        self._write_workers()
        self._write_esds()
        self._write_answers(self._write_questions())

    def publish(self) -> None:
        """Show the whole part at once. Call this within a step."""
        ids = self.scenarios.values()
        answers = Answer.with_staged.filter(question__scenario__in=ids, staged_by=self._job)
        if excluded := self._job.project.workers.exclude(exclusion="").only("pk"):
            theirs = answers.filter(worker__in=excluded)
            self._touched.update(theirs.values_list("question", flat=True))
            theirs.update(state=Answer.State.SET_ASIDE)
        answers.update(staged_by=None)
        for model in (Esd, Question):
            model.with_staged.filter(scenario__in=ids, staged_by=self._job).update(staged_by=None)
        Scenario.with_staged.filter(pk__in=ids, staged_by=self._job).update(staged_by=None)
        self._change_esds()
        by_choice = defaultdict(list)
        for pk, answer in self._plan.changed_answers.items():
            by_choice[answer.choice].append(pk)
        for choice, pks in by_choice.items():
            update_rows(Answer, pks, choice=choice)
        for pk, earlier in self._plan.earlier_answers.items():
            choice = self._plan.changed_answers.get(pk, earlier).choice
            self.record.answers.append(answer_entry(pk, choice, earlier.choice))
        settle_questions(self._touched)
        self._write_gold()

    def _write_workers(self) -> None:
        plan = self._plan
        names = {answer.worker for answer in plan.answers}
        names |= {plan.authors[new.author].pseudonym for new in plan.esds.new if new.author}
        workers = (plan.workers[name] for name in sorted(names))
        self._insert([worker for worker in workers if worker.pk is None], "workers", 0, 0)

    def _write_esds(self) -> None:
        planned = self._plan.esds.new
        self._new_esds = [
            Esd(
                scenario_id=self.scenarios[new.scenario],
                # No id has a tab, so this one is free until the ESD that it displaces has given up its own.
                name=new.esd.id + "\t" * bool(new.displaces),
                steps=_stored_steps(new.esd),
                author_id=self._plan.authors[new.author].pk if new.author else None,
                staged_by=self._job,
            )
            for new in planned
        ]
        self._insert(self._new_esds, "ESDs", 0, 0.2)
        rows = Esd.objects.filter(scenario__in=self.scenarios.values())
        self._esds = {(row[0], row[1]): row[2] for row in rows.values_list("scenario__name", "name", "pk")}
        self._esds |= {(n.scenario, n.esd.id): row.pk for n, row in zip(planned, self._new_esds, strict=True)}

    def _change_esds(self) -> None:
        plan, entries = self._plan.esds, self.record.esds
        entries += (esd_entry(row, row) for row in plan.known)
        entries += (esd_entry(row, None) for row in plan.revived)
        update_rows(Esd, (row.pk for row in plan.revived), excluded=False, withdrawn=False)
        for row, esd in plan.reworded:
            entries.append(esd_entry(row, row) | {"steps": _stored_steps(esd)})
            row.uncorrected = None
        reword((row, _stored_steps(esd)) for row, esd in plan.reworded)
        pairs = [(new.displaces, row) for new, row in zip(plan.new, self._new_esds, strict=True)]
        entries += (esd_entry(row, None if old and old.withdrawn else old) for old, row in pairs)
        displaced = {old: row for old, row in pairs if old}
        carry_gold({old: row for old, row in displaced.items() if not old.withdrawn})
        retire(displaced)
        free_ids(list(displaced), "replaced")
        for old, row in displaced.items():
            author = row.author_id or (None if old.withdrawn else old.author_id)
            update_rows(Esd, [row.pk], name=row.name.removesuffix("\t"), author_id=author)

    def _write_questions(self) -> dict[values.Question, int]:
        stored = Question.objects.filter(scenario__in=self.scenarios.values())
        rows = questions_that_stay(stored, self._plan).values_list("pk", *QUESTION_FIELDS)
        ids = {values.Question(*row[1:]): row[0] for row in rows}
        choices = defaultdict(list)
        for answer in (*self._plan.answers, *self._plan.changed_answers.values()):
            if answer.question in ids:
                self._touched.add(ids[answer.question])
            else:
                choices[answer.question].append(answer.choice)
        template = Question(reason="It came with imported answers.", staged_by=self._job)
        for some in self._in_steps(list(choices), "questions", 0.2, 0.5):
            with step(self._job):
                ids |= self._adopt_existing(some)
                if new := [question for question in some if question not in ids]:
                    cells = [self._question_cells(question, choices[question]) for question in new]
                    ids.update(zip(new, insert_rows(template, _QUESTION_COLUMNS, cells), strict=True))
        return ids

    def _adopt_existing(self, questions: Sequence[values.Question]) -> dict[values.Question, int]:
        """A round may have made some of these questions since the import looked."""
        by_place = {self._place(question): question for question in questions}
        near = Question.objects.filter(source_esd__in={source for source, _, _ in by_place})
        rows = near.values_list("source_esd", "source_step", "target_esd", "pk")
        found = {by_place[row[:3]]: row[3] for row in rows if row[:3] in by_place}
        self._touched.update(found.values())
        return found

    def _place(self, question: values.Question) -> tuple[int, int, int]:
        name = question.scenario
        return (
            self._esds[name, question.source_esd],
            question.source_step,
            self._esds[name, question.target_esd],
        )

    def _question_cells(self, question: values.Question, choices: list[str]) -> tuple[int | str, ...]:
        accepted = accepted_choice(choices)
        return (*self._place(question), self.scenarios[question.scenario], _state(accepted), accepted or "")

    def _write_answers(self, questions: dict[values.Question, int]) -> None:
        workers, template = self._plan.workers, Answer(staged_by=self._job)
        for some in self._in_steps(self._plan.answers, "answers", 0.5, 1):
            cells = [(questions[one.question], workers[one.worker].pk, one.choice) for one in some]
            with step(self._job):
                pks = insert_rows(template, _ANSWER_COLUMNS, cells)
            self.record.answers += (answer_entry(pk, a.choice, None) for pk, a in zip(pks, some, strict=True))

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

    def _in_steps(
        self, rows: Sequence[Item], noun: str, start: float, end: float
    ) -> Iterator[Sequence[Item]]:
        for done in range(0, len(rows), ROWS_PER_STEP):
            self._report(
                start + (end - start) * done / len(rows), f"Storing {noun}: {done:,} of {len(rows):,}"
            )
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
            update_rows(Question, alike, state=_state(accepted), accepted=accepted or "")


def sweep(job: Job, *, whole_project: bool) -> None:
    """Remove what the job has staged or, if it is the project's running import, what any has."""
    owners = job.project.jobs.filter(name=job.name) if whole_project else [job]
    for bare in (Answer, Question):
        for some in _ids_in_steps(bare.with_staged.filter(staged_by__in=owners)):
            with step(job):
                delete_rows(bare, some)
    _delete(job, Esd.with_staged.filter(staged_by__in=owners))
    # A scenario takes its runs with it.
    _delete(job, Scenario.with_staged.filter(staged_by__in=owners), size=5)
    if whole_project:
        # Workers' rows are not hidden, so a failed or undone import leaves workers with no answer or ESD.
        idle = job.project.workers.filter(provider=IMPORTED, exclusion="", assignments=None, esds=None)
        _delete(job, idle.filter(answers=None))


def _delete(job: Job, rows: QuerySet[Row], size: int = ROWS_PER_STEP) -> None:
    for some in _ids_in_steps(rows, size):
        with step(job):
            rows.filter(pk__in=some).only("pk").delete()


def _ids_in_steps(rows: QuerySet[Row], size: int = ROWS_PER_STEP) -> list[list[int]]:
    pks = list(rows.values_list("pk", flat=True))
    return [pks[done : done + size] for done in range(0, len(pks), size)]


def _state(accepted: str | None) -> str:
    return (Question.State.ACCEPTED if accepted else Question.State.UNSETTLED).value


def _stored_steps(esd: values.Esd) -> Steps:
    return [[step.number, step.text] for step in esd.steps]
