"""Setting the ESDs of an upload against those of the project: new, known or changed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from scriptloom.annotation.imports.contents import Part
from scriptloom.annotation.models import Esd, Upload
from scriptloom.engine.files.personal_columns import is_email_address, pseudonym
from scriptloom.engine.files.records import quoted
from scriptloom.engine.scripts import values
from scriptloom.engine.scripts.formats.esd_tables import Author
from scriptloom.engine.scripts.formats.joined_scenarios import free_id, look_alike_ids
from scriptloom.engine.scripts.formats.lists import read_line_by_line
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.engine.scripts.formats.step_lists import split_steps, split_whole_esd
from scriptloom.engine.scripts.formats.step_text import Tidier, tidy_step
from scriptloom.engine.scripts.steps.table import check_size

# A step that keeps this share of its letters is the same step, with a typing error corrected.
_SAME_STEP = 0.8

# Numbered steps or, for an ESD that was stored untidied, the texts that tidying makes of it.
_Key = tuple[values.Step, ...] | tuple[str, ...]


@dataclass(frozen=True, slots=True)
class NewEsd:
    """`displaces` is a stored ESD that gives up its id for this one."""

    scenario: str
    esd: values.Esd
    author: Author | None
    displaces: Esd | None = None


@dataclass(slots=True)
class EsdPlan:
    """Under the project's names for scenarios and ESDs."""

    new: list[NewEsd] = field(default_factory=list)
    known: list[Esd] = field(default_factory=list)
    # Those that an undo had withdrawn, and that come back with their answers.
    revived: list[Esd] = field(default_factory=list)
    # Those that keep their row, and so their answers, gold events and corrections.
    reworded: list[tuple[Esd, values.Esd]] = field(default_factory=list)
    # Stored ESDs to which the files give other steps, whatever is done about that.
    changed: list[tuple[Esd, values.Esd]] = field(default_factory=list)

    @property
    def displaced(self) -> set[int]:
        return {new.displaces.pk for new in self.new if new.displaces}

    @property
    def scenario_names(self) -> set[str]:
        rows = (*self.revived, *(row for row, _ in self.reworded))
        return {new.scenario for new in self.new} | {row.scenario.name for row in rows}


def is_rewording(stored: Esd, esd: values.Esd) -> bool:
    """Whether answers about the stored ESD hold for the other too."""
    return stored.numbers == [step.number for step in esd.steps] and all(
        SequenceMatcher(None, old.casefold(), step.text.casefold(), autojunk=False).ratio() >= _SAME_STEP
        for old, step in zip(stored.texts, esd.steps, strict=True)
        if old != step.text
    )


class ScenarioPlanner:
    """For one scenario of the project. `esds` are those that it will have, by id."""

    def __init__(self, name: str, stored: Iterable[Esd], plan: EsdPlan, upload: Upload) -> None:
        self._name, self._plan, self._on_change = name, plan, upload.on_change
        self._key = upload.project.pseudonym_key
        # The stored ESDs that nothing in the upload has been matched with yet.
        self._unmatched = {row.name: row for row in stored}
        self._excluded = {name for name, row in self._unmatched.items() if row.excluded}
        self.esds = {name: row.as_value() for name, row in self._unmatched.items()}
        self.warnings: list[str] = []
        self._ids_by_key: dict[_Key, list[str]] = defaultdict(list)
        for name, row in self._unmatched.items():
            for key in _keys(row):
                self._ids_by_key[key].append(name)

    def add(self, part: Part, pseudonyms: Mapping[Author, str]) -> dict[str, str]:
        """The project's id for each id of the part."""
        if self._has_earlier_reading(part):
            return {}
        earlier = list(self.esds)
        taken = {*self.esds, *(esd.id for esd in part.scenario.esds)}
        ids, prefixed = {}, []
        for written in part.scenario.esds:
            esd, author = replace(written, id=self.stored_id(written.id)), part.authors.get(written.id)
            if author and written.id.partition(" (")[0] == author.id and written.id not in self.esds:
                # An ESD's id appears in exports, where a worker's must not.
                esd = replace(written, id=pseudonyms[author] + written.id.removeprefix(author.id))
            name = self._match(esd) or self._take_over(esd, author)
            if not name:
                name = free_id(esd.id, part.prefix, taken) if esd.id in self.esds else esd.id
                taken.add(name)
                self._add(replace(esd, id=name), author)
                # The preview has its own words for a changed ESD.
                if name != esd.id and esd.id not in self._unmatched:
                    prefixed.append(f"{quoted(esd.id)} becomes {quoted(name)}")
            ids[written.id] = name
        check_size(
            values.Scenario(self._name, tuple(e for e in self.esds.values() if e.id not in self._excluded))
        )
        if prefixed:
            self.warnings.append(
                f"in {quoted(self._name)}, gave a prefix to {counted(len(prefixed), 'ESD')} whose id was "
                f"taken: {prefixed[0]}{', and so on' if prefixed[1:] else ''}"
            )
        self.warnings += look_alike_ids(self._name, list(self.esds)[len(earlier) :], earlier=earlier)
        return ids

    def stored_id(self, written: str) -> str:
        """An e-mail address is never an id, unless release 0.1.0 has stored it as one."""
        is_personal = is_email_address(written) and written not in self.esds
        return pseudonym(written, self._key) if is_personal else written

    def _add(self, esd: values.Esd, author: Author | None, displaces: Esd | None = None) -> None:
        self._plan.new.append(NewEsd(self._name, esd, author, displaces))
        self._put(esd)
        self._excluded.discard(esd.id)

    def _put(self, esd: values.Esd) -> None:
        if esd.id in self.esds:
            row = self._unmatched.pop(esd.id)
            for key in _keys(row):
                self._ids_by_key[key].remove(esd.id)
        self.esds[esd.id] = esd
        self._ids_by_key[esd.steps].append(esd.id)

    def _match(self, esd: values.Esd) -> str:
        """The id under which the scenario has this very ESD, which an earlier import may have prefixed."""
        alike = self._ids_by_key[esd.steps] + self._ids_by_key[tuple(step.text for step in esd.steps)]
        name = min((name for name in alike if f":{name}".endswith(f":{esd.id}")), key=len, default="")
        if row := self._unmatched.pop(name, None):
            (self._plan.revived if row.withdrawn else self._plan.known).append(row)
            if row.withdrawn:
                self._excluded.discard(name)
        return name

    def _take_over(self, esd: values.Esd, author: Author | None) -> str:
        """Deal with a stored ESD that has this id and other steps. "" leaves the new one to be added."""
        row = self._unmatched.get(esd.id)
        if row is None:
            return ""
        if not row.withdrawn:
            self._plan.changed.append((row, esd))
            if self._on_change == Upload.OnChange.SKIP:
                # No ESD has this id, so the upload's answers about the skipped steps are left out too.
                return f"{esd.id} (skipped)"
            if self._on_change != Upload.OnChange.REPLACE:
                return ""
        if not row.withdrawn and is_rewording(row, esd):
            self._plan.reworded.append((row, esd))
            self._put(esd)
        else:
            self._add(esd, author, row)
        return esd.id

    def _has_earlier_reading(self, part: Part) -> bool:
        """Release 0.1.0 read a list line by line, so the same file gave other ESDs than it does now."""
        in_use = {
            _tidied(row.texts): row for row in self._unmatched.values() if part.list_file and not row.excluded
        }
        if not (in_use and part.list_file):
            return False
        earlier = [texts for texts in map(_tidied, read_line_by_line(part.list_file)) if texts]
        today = [tuple(step.text for step in esd.steps) for esd in part.scenario.esds]
        if not earlier or earlier == today or not in_use.keys() >= set(earlier):
            return False
        rows = {in_use[texts].name for texts in earlier}
        self._plan.known += (self._unmatched.pop(name) for name in sorted(rows))
        self.warnings.append(
            f"{part.list_file.name} was imported when lists were read line by line; "
            "to have it read anew, exclude its ESDs first"
        )
        return True


def _keys(row: Esd) -> set[_Key]:
    keys: set[_Key] = set()
    for steps in filter(None, (row.steps, row.uncorrected)):
        keys.add(tuple(values.Step(number, text) for number, text in steps))
        texts = tuple(text for _, text in steps)
        # A numbered table tidies each step alone. Other files also lose counters, and have a cell split.
        whole = split_whole_esd(texts[0]) if len(texts) == 1 else texts
        keys |= {_tidied(texts), tuple(step.text for step in Tidier().steps(whole))} - {texts}
    return keys


def _tidied(texts: Sequence[str]) -> tuple[str, ...]:
    parts = split_steps(texts[0]) if len(texts) == 1 else texts
    return tuple(filter(None, map(tidy_step, parts)))
