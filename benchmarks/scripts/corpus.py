"""DeScript, its simulated crowd and its scores, through the modules of the shared `bench` folder."""

import importlib
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from scriptloom.engine.scripts.formats import script_to_dict
from scriptloom.engine.scripts.steps.table import StepTable, tabulate_steps
from scriptloom.engine.scripts.values import Answer, Esd, GoldStep, Question, Scenario, Script, Step

ROOT = Path(__file__).resolve().parents[2]
GOLD_ESDS = 25


class Corpus:
    def __init__(self, shared: Path) -> None:
        if not (shared / "bench" / "score_scripts.py").is_file():
            sys.exit(f"{shared} has no bench/score_scripts.py; name the shared folder with --shared")
        sys.path.insert(0, str(shared / "bench"))
        sys.dont_write_bytecode = True
        self._descript, self._crowd, self._scorer = map(
            importlib.import_module, ("descript", "crowd", "score_scripts")
        )
        # Every crowd would read the corpus's answers again.
        self._crowd.real_patterns = cache(self._crowd.real_patterns)
        self.gold = self._descript.read_gold(self._descript.FIRST_GOLD)
        self.texts = {name: self._descript.read_texts(name) for name in self.gold}
        self._votes = self._descript.read_votes()

    def gold_steps(self) -> list[GoldStep]:
        return [GoldStep(name, *key, event) for name in self.gold for key, event in self.gold[name].items()]

    def scenario(self, name: str, size: int | None = GOLD_ESDS) -> Scenario:
        """The ESDs with gold events, and others up to `size`; `None` takes all."""
        steps: dict[str, list[Step]] = {}
        for key, text in sorted(self.texts[name].items()):
            steps.setdefault(key.esd, []).append(Step(key.slot, text))
        judged = {key.esd for key in self.gold[name]}
        ids = sorted(steps, key=lambda esd: esd not in judged)[:size]
        return Scenario(name, tuple(Esd(esd, tuple(steps[esd])) for esd in ids))

    def table(self, name: str, size: int | None = GOLD_ESDS) -> StepTable:
        return tabulate_steps(self.scenario(name, size))

    def real_answers(self, name: str) -> list[Answer]:
        return [
            Answer(Question(name, *question.source, question.target), worker, choice)
            for question, choices in self._votes[name].items()
            for worker, choice in choices.items()
        ]

    def crowd(self, name: str, seed: int, *, perfect: bool = False):
        """A function from a question to its answers."""
        crowd = self._crowd.Crowd(seed, perfect)
        gold = self.gold[name]
        texts = {key: text for key, text in self.texts[name].items() if key in gold}

        def answer(question: Question) -> list[Answer]:
            source = self._descript.Step(question.source_esd, question.source_step)
            choices = crowd.answer(self._descript.Question(source, question.target_esd), texts, gold)
            return [Answer(question, worker, choice) for worker, choice in choices.items()]

        return answer

    def shared_crowd(self, seed: int):
        """As `crowd`, for all scenarios. With `single`, each call gives the question's next answer."""
        crowd = self._crowd.Crowd(seed, False)
        texts = {name: {key: self.texts[name][key] for key in gold} for name, gold in self.gold.items()}
        waiting: dict[Question, list[tuple[str, str]]] = {}

        def answer(question: Question, *, single: bool) -> list[Answer]:
            source = self._descript.Step(question.source_esd, question.source_step)
            asked = self._descript.Question(source, question.target_esd)
            known = texts[question.scenario], self.gold[question.scenario]
            if not single:
                return [Answer(question, *vote) for vote in crowd.answer(asked, *known).items()]
            if question not in waiting:
                waiting[question] = crowd.one_by_one(asked, *known)
            return [Answer(question, *waiting[question].pop(0))]

        return answer

    def score(self, script: Script) -> tuple[float, float, Counter]:
        """B-Cubed F, order F and the counts for flexible F, exactly as `score_scripts.py` gives them."""
        keys = {
            self._descript.Step(*one.key): one.text for event in script.events for one in event.descriptions
        }
        return self._scorer.score(script_to_dict(script), keys, self.gold[script.scenario])
