"""Working out what an upload would add to a project. Nothing is written here."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from django.db.models import QuerySet

from scriptloom.annotation.imports.contents import Contents, Part
from scriptloom.annotation.imports.esd_plan import EsdPlan, ScenarioPlanner
from scriptloom.annotation.imports.workers import match_workers
from scriptloom.annotation.models import Answer, Esd, GoldStep, Question, Upload
from scriptloom.crowd.models import Worker
from scriptloom.crowd.models.workers import IMPORTED
from scriptloom.engine.files.records import quoted
from scriptloom.engine.scripts import formats, values
from scriptloom.engine.scripts.formats.esd_tables import Author
from scriptloom.engine.scripts.formats.read_result import counted

# The cells of a stored question that make its `values.Question`.
QUESTION_FIELDS = ("scenario__name", "source_esd__name", "source_step", "target_esd__name")


@dataclass(slots=True)
class Plan:
    """What is new or changed, under the project's names. An answer's worker is a key of `workers`."""

    esds: EsdPlan = field(default_factory=EsdPlan)
    answers: list[values.Answer] = field(default_factory=list)
    # Earlier imported answers that get another choice, by their id.
    changed_answers: dict[int, values.Answer] = field(default_factory=dict)
    gold: list[values.GoldStep] = field(default_factory=list)
    # For the import's record: each imported answer in the files as it was before, by its id, and
    # the event that each gold step in the files had.
    earlier_answers: dict[int, values.Answer] = field(default_factory=dict)
    earlier_gold: dict[tuple[str, str, int], str] = field(default_factory=dict)
    # By pseudonym. Those who are new to the project are not saved yet.
    workers: dict[str, Worker] = field(default_factory=dict)
    authors: dict[Author, Worker] = field(default_factory=dict)
    # How many answers and gold steps the project has already.
    known: Counter[formats.Kind] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    # In a part of a plan, the scenarios that it covers.
    scenarios: set[str] = field(default_factory=set)

    @property
    def scenario_names(self) -> set[str]:
        """The scenarios that change."""
        answers = (*self.answers, *self.changed_answers.values())
        names = self.esds.scenario_names | {step.scenario for step in self.gold}
        return names | {answer.question.scenario for answer in answers}


def plan_import(upload: Upload, contents: Contents) -> Plan:
    names = upload.names
    planner = _Planner(upload, {name: names.get(name, name) for name in contents.scenario_names})
    planner.plan.warnings += contents.warnings
    # A scenario that keeps its name keeps its ESD ids too.
    planner.add_esds(sorted(contents.parts, key=lambda part: part.scenario.name in names))
    planner.add_answers(contents.answers, upload.provider, contents.mturk_workers)
    planner.add_gold(contents.gold)
    return planner.plan


def questions_that_stay(questions: QuerySet[Question], plan: Plan) -> QuerySet[Question]:
    """Less those about ESDs whose ids the upload gives to other steps."""
    displaced = plan.esds.displaced
    return questions.exclude(source_esd__in=displaced).exclude(target_esd__in=displaced)


class _Planner:
    def __init__(self, upload: Upload, names: Mapping[str, str]) -> None:
        self.plan = Plan()
        self._project, self._names = upload.project, names
        self._scenarios = upload.project.scenarios.filter(name__in=names.values())
        stored = defaultdict(list)
        for esd in Esd.objects.filter(scenario__in=self._scenarios).prefetch_related("scenario"):
            stored[esd.scenario.name].append(esd)
        self._planners = {
            name: ScenarioPlanner(name, stored[name], self.plan.esds, upload) for name in names.values()
        }
        # The project's id for each (scenario, id) of the files, so that their answers follow a prefix.
        self._ids: dict[tuple[str, str], str] = {}

    def add_esds(self, parts: list[Part]) -> None:
        authors = {author for part in parts for author in part.authors.values()}
        for provider in {author.provider for author in authors}:
            ids = (author.id for author in authors if author.provider == provider)
            for name, worker in match_workers(self._project, provider, ids).items():
                self.plan.authors[Author(provider, name)] = self.plan.workers.setdefault(
                    worker.pseudonym, worker
                )
        pseudonyms = {author: worker.pseudonym for author, worker in self.plan.authors.items()}
        for part in parts:
            for written, name in (
                self._planners[self._names[part.scenario.name]].add(part, pseudonyms).items()
            ):
                self._ids.setdefault((part.scenario.name, written), name)
        self.plan.warnings += (text for planner in self._planners.values() for text in planner.warnings)

    def add_answers(self, answers: list[values.Answer], provider: str, from_mturk: set[str]) -> None:
        scenarios = [
            values.Scenario(name, tuple(planner.esds.values()))
            for name, planner in self._planners.items()
            if planner.esds
        ]
        moved = (values.Answer(self._question(one.question), one.worker, one.choice) for one in answers)
        usable = formats.known_answers(moved, scenarios)
        self.plan.warnings += usable.warnings
        if not usable.value:
            return
        ids = {answer.worker for answer in usable.value}
        workers = match_workers(self._project, provider, ids - from_mturk)
        workers |= match_workers(self._project, "mturk", ids & from_mturk)
        self.plan.workers = {worker.pseudonym: worker for worker in workers.values()} | self.plan.workers
        last = {(one.question, workers[one.worker].pseudonym): one.choice for one in usable.value}
        self._warn(
            len(usable.value) - len(last), "left out {} that the same worker gave again; the last counts"
        )
        self._compare_answers(last)

    def _compare_answers(self, choices: Mapping[tuple[values.Question, str], str]) -> None:
        questions = questions_that_stay(Question.objects.filter(scenario__in=self._scenarios), self.plan)
        rows = Answer.objects.filter(question__in=questions).values_list(
            *(f"question__{name}" for name in QUESTION_FIELDS), "worker__pseudonym", "choice", "lease", "pk"
        )
        stored = {(values.Question(*row[:4]), row[4]): row[5:] for row in rows}
        asked = questions.filter(task__isnull=False)
        asked_here = {
            values.Question(*row[1:]): row[0] for row in asked.values_list("state", *QUESTION_FIELDS)
        }
        given_here = for_checks = 0
        for (question, worker), choice in choices.items():
            answer = values.Answer(question, worker, choice)
            earlier, lease, pk = stored.get((question, worker), (None, None, None))
            if earlier == choice:
                self.plan.known["answers"] += 1
                if pk and not lease:
                    self.plan.earlier_answers[pk] = answer
            elif asked_here.get(question) == Question.State.CHECK:
                for_checks += 1
            # A worker of this site may still be given the question here. An imported answer in their name
            # would then block theirs, since a worker has one answer to a question.
            elif lease or (question in asked_here and self.plan.workers[worker].provider != IMPORTED):
                given_here += 1
            elif pk:
                self.plan.changed_answers[pk] = answer
                self.plan.earlier_answers[pk] = values.Answer(question, worker, earlier or "")
            else:
                self.plan.answers.append(answer)
        self._warn(for_checks, "left out {} to questions that are checks here")
        self._warn(given_here, "left out {} by this site's workers to questions that it asks them itself")
        self._warn(len(self.plan.changed_answers), "replaced {} that an earlier file gave differently")

    def add_gold(self, gold: list[values.GoldStep]) -> None:
        rows = GoldStep.objects.filter(esd__scenario__in=self._scenarios).exclude(
            esd__in=self.plan.esds.displaced
        )
        stored = {
            row[:3]: row[3] for row in rows.values_list("esd__scenario__name", "esd__name", "step", "event")
        }
        events = {(self._names[g.scenario], self._id(g.scenario, g.esd), g.step): g.event for g in gold}
        unknown, replaced = [], 0
        for (scenario, name, step), event in events.items():
            esd = self._planners[scenario].esds.get(name)
            if (scenario, name, step) in stored:
                self.plan.earlier_gold[scenario, name, step] = stored[scenario, name, step]
            if esd is None or all(one.number != step for one in esd.steps):
                unknown.append(f"step {step} of ESD {quoted(name)} of {quoted(scenario)}")
            elif stored.get((scenario, name, step)) == (event or ""):
                self.plan.known["gold"] += 1
            else:
                replaced += (scenario, name, step) in stored
                self.plan.gold.append(values.GoldStep(scenario, name, step, event))
        if unknown:
            self.plan.warnings.append(
                f"left out the gold events of {counted(len(unknown), 'unknown step')}, such as {unknown[0]}"
            )
        self._warn(replaced, "replaced the gold events of {}", "step")

    def _question(self, question: values.Question) -> values.Question:
        name = question.scenario
        source, target = self._id(name, question.source_esd), self._id(name, question.target_esd)
        return values.Question(self._names[name], source, question.source_step, target)

    def _id(self, scenario: str, esd: str) -> str:
        return self._ids.get((scenario, esd)) or self._planners[self._names[scenario]].stored_id(esd)

    def _warn(self, count: int, sentence: str, noun: str = "answer") -> None:
        if count:
            self.plan.warnings.append(sentence.format(counted(count, noun)))
