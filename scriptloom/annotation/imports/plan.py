"""Working out what an upload would add to a project. Nothing is written here."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from scriptloom.annotation.imports.contents import Contents
from scriptloom.annotation.imports.workers import match_workers
from scriptloom.annotation.models import Answer, Esd, GoldStep, Question
from scriptloom.crowd.models import Worker
from scriptloom.crowd.models.workers import IMPORTED
from scriptloom.engine.files.records import quoted
from scriptloom.engine.scripts import formats, values
from scriptloom.engine.scripts.formats.joined_scenarios import free_id
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.engine.scripts.steps.table import check_size
from scriptloom.platform.models import Project

# The cells of a stored question that make its `values.Question`.
QUESTION_FIELDS = ("scenario__name", "source_esd__name", "source_step", "target_esd__name")


@dataclass(slots=True)
class Plan:
    """What is new or changed, under the project's names. An answer's worker is a key of `workers`."""

    esds: list[tuple[str, values.Esd]] = field(default_factory=list)
    answers: list[values.Answer] = field(default_factory=list)
    # Earlier imported answers that get another choice, by their id.
    changed_answers: dict[int, values.Answer] = field(default_factory=dict)
    gold: list[values.GoldStep] = field(default_factory=list)
    # By pseudonym. Those who are new to the project are not saved yet.
    workers: dict[str, Worker] = field(default_factory=dict)
    # How many ESDs, answers and gold steps the project has already.
    known: Counter[formats.Kind] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)

    @property
    def scenario_names(self) -> set[str]:
        """The scenarios that change."""
        answers = (*self.answers, *self.changed_answers.values())
        names = {name for name, _ in self.esds} | {step.scenario for step in self.gold}
        return names | {answer.question.scenario for answer in answers}


def plan_import(project: Project, contents: Contents, names: Mapping[str, str], provider: str) -> Plan:
    planner = _Planner(project, {name: names.get(name, name) for name in contents.scenario_names})
    planner.plan.warnings += contents.warnings
    # A scenario that keeps its name keeps its ESD ids too.
    for prefix, scenario in sorted(contents.parts, key=lambda part: part[1].name in names):
        planner.add_esds(prefix, scenario)
    planner.add_answers(contents.answers, provider)
    planner.add_gold(contents.gold)
    return planner.plan


class _Planner:
    def __init__(self, project: Project, names: Mapping[str, str]) -> None:
        self.plan = Plan()
        self._project, self._names = project, names
        self._scenarios = project.scenarios.filter(name__in=names.values())
        # Stored and planned ESDs, by scenario and id.
        self._esds: dict[str, dict[str, values.Esd]] = defaultdict(dict)
        self._excluded: set[tuple[str, str]] = set()
        # The project's id for each (scenario, id) of the files, so that their answers follow a prefix.
        self._ids: dict[tuple[str, str], str] = {}
        for esd in Esd.objects.filter(scenario__in=self._scenarios).select_related("scenario"):
            self._esds[esd.scenario.name][esd.name] = esd.as_value()
            if esd.excluded:
                self._excluded.add((esd.scenario.name, esd.name))

    def add_esds(self, prefix: str, scenario: values.Scenario) -> None:
        target = self._names[scenario.name]
        esds = self._esds[target]
        ids_by_steps = defaultdict(list)
        for esd in esds.values():
            ids_by_steps[esd.steps].append(esd.id)
        taken = {*esds, *(esd.id for esd in scenario.esds)}
        prefixed = []
        for esd in scenario.esds:
            # An earlier import may have given this very ESD a prefix.
            duplicates = (name for name in ids_by_steps[esd.steps] if f":{name}".endswith(f":{esd.id}"))
            if name := min(duplicates, key=len, default="") if esd.id in esds else "":
                self.plan.known["esds"] += 1
            else:
                name = free_id(esd.id, prefix, taken) if esd.id in esds else esd.id
                taken.add(name)
                esds[name] = replace(esd, id=name)
                self.plan.esds.append((target, esds[name]))
                if name != esd.id:
                    prefixed.append(f"{quoted(esd.id)} becomes {quoted(name)}")
            self._ids.setdefault((scenario.name, esd.id), name)
        in_use = (esd for esd in esds.values() if (target, esd.id) not in self._excluded)
        check_size(values.Scenario(target, tuple(in_use)))
        if prefixed:
            self.plan.warnings.append(
                f"in {quoted(target)}, gave a prefix to {counted(len(prefixed), 'ESD')} whose id was taken: "
                f"{prefixed[0]}{', and so on' if prefixed[1:] else ''}"
            )

    def add_answers(self, answers: list[values.Answer], provider: str) -> None:
        scenarios = [values.Scenario(name, tuple(esds.values())) for name, esds in self._esds.items()]
        moved = (values.Answer(self._question(one.question), one.worker, one.choice) for one in answers)
        usable = formats.known_answers(moved, scenarios)
        self.plan.warnings += usable.warnings
        if not usable.value:
            return
        workers = match_workers(self._project, provider, {answer.worker for answer in usable.value})
        self.plan.workers = {worker.pseudonym: worker for worker in workers.values()}
        last = {(one.question, workers[one.worker].pseudonym): one.choice for one in usable.value}
        self._warn(
            len(usable.value) - len(last), "left out {} that the same worker gave again; the last counts"
        )
        self._compare_answers(last)

    def _compare_answers(self, choices: Mapping[tuple[values.Question, str], str]) -> None:
        rows = Answer.objects.filter(question__scenario__in=self._scenarios).values_list(
            *(f"question__{name}" for name in QUESTION_FIELDS), "worker__pseudonym", "choice", "lease", "pk"
        )
        stored = {(values.Question(*row[:4]), row[4]): row[5:] for row in rows}
        asked = Question.objects.filter(scenario__in=self._scenarios, task__isnull=False)
        asked_here = {
            values.Question(*row[1:]): row[0] for row in asked.values_list("state", *QUESTION_FIELDS)
        }
        given_here = for_checks = 0
        for (question, worker), choice in choices.items():
            answer = values.Answer(question, worker, choice)
            earlier, lease, pk = stored.get((question, worker), (None, None, None))
            if earlier == choice:
                self.plan.known["answers"] += 1
            elif asked_here.get(question) == Question.State.CHECK:
                for_checks += 1
            # A worker of this site may still be given the question here. An imported answer in their name
            # would then block theirs, since a worker has one answer to a question.
            elif lease or (question in asked_here and self.plan.workers[worker].provider != IMPORTED):
                given_here += 1
            elif pk:
                self.plan.changed_answers[pk] = answer
            else:
                self.plan.answers.append(answer)
        self._warn(for_checks, "left out {} to questions that are checks here")
        self._warn(given_here, "left out {} by this site's workers to questions that it asks them itself")
        self._warn(len(self.plan.changed_answers), "replaced {} that an earlier file gave differently")

    def add_gold(self, gold: list[values.GoldStep]) -> None:
        rows = GoldStep.objects.filter(esd__scenario__in=self._scenarios)
        stored = {
            row[:3]: row[3] for row in rows.values_list("esd__scenario__name", "esd__name", "step", "event")
        }
        events = {(self._names[g.scenario], self._id(g.scenario, g.esd), g.step): g.event for g in gold}
        unknown, replaced = [], 0
        for (scenario, name, step), event in events.items():
            esd = self._esds.get(scenario, {}).get(name)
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
        return self._ids.get((scenario, esd), esd)

    def _warn(self, count: int, sentence: str, noun: str = "answer") -> None:
        if count:
            self.plan.warnings.append(sentence.format(counted(count, noun)))
