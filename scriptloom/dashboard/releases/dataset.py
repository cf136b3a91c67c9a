"""A snapshot as it is published: without the texts that were left out, and under harmless names."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import count

from scriptloom.annotation.redaction import Redaction
from scriptloom.dashboard.releases.fieldwork import Terms
from scriptloom.dashboard.releases.snapshot import Part, Snapshot
from scriptloom.engine.files.records import clean_name
from scriptloom.engine.scripts.releases.contents import renamed, without_texts
from scriptloom.engine.scripts.releases.phrases import Phrases

LEFT_OUT = "[left out]"
# A corpus's own numbering, such as DeScript's 2-17, or the number of a row.
_PLAIN_ID = re.compile(r"(row )?[0-9]{1,4}(-[0-9]{1,4})?")


@dataclass(frozen=True, slots=True)
class Dataset:
    published: Snapshot
    # For each published scenario, the project's name for it, and the new id of each of its ESDs.
    project_names: dict[str, tuple[str, dict[str, str]]]
    steps_left_out: int
    answers_left_out: int

    @property
    def renumbered(self) -> bool:
        return any(old != new for _, ids in self.project_names.values() for old, new in ids.items())


def prepare_dataset(
    snapshot: Snapshot, left_out: Iterable[str], is_worker_id: Callable[[str], bool]
) -> Dataset:
    """A text goes wherever it stands, also inside a longer one, whatever its case and punctuation."""
    phrases = Phrases(left_out)
    taken = {part.name for part in snapshot.parts}
    free_names = (name for number in count(1) if (name := f"scenario {number}") not in taken)
    parts, project_names = [], {}
    for part in snapshot.parts:
        cleaned = _cleaned(part, phrases)
        if cleaned.contents.scenario.esds:
            name = next(free_names) if phrases.found_in(part.name) else clean_name(part.name)
            ids = _public_ids(cleaned, lambda esd: is_worker_id(esd) or bool(phrases.found_in(esd)))
            parts.append(_renamed(cleaned, name, ids))
            project_names[name] = part.name, ids
    parts.sort(key=lambda part: part.name)

    terms = tuple(
        Terms(
            one.version,
            "\n".join(_shown(line, phrases) for line in one.text.splitlines()),
            tuple(_shown(statement, phrases) for statement in one.statements),
        )
        for one in snapshot.fieldwork.terms
    )
    questionnaire = [row for row in snapshot.questionnaire if not any(map(phrases.found_in, row))]
    before, after = ([part.contents for part in some] for some in (snapshot.parts, parts))
    return Dataset(
        published=Snapshot(parts, replace(snapshot.fieldwork, terms=terms), questionnaire),
        project_names=project_names,
        steps_left_out=sum(len(one.steps) for one in before) - sum(len(one.steps) for one in after),
        answers_left_out=sum(len(one.answers) for one in before) - sum(len(one.answers) for one in after),
    )


def _shown(text: str, left_out: Phrases) -> str:
    return LEFT_OUT if left_out.found_in(text) else text


def _cleaned(part: Part, left_out: Phrases) -> Part:
    texts = {step.text for esd in part.contents.scenario.esds for step in esd.steps}
    leaving = set(filter(left_out.found_in, texts))
    quotations = Redaction(leaving, texts - leaving)
    contents = without_texts(
        part.contents,
        step_is_out=leaving.__contains__,
        label_is_out=lambda label: bool(left_out.found_in(label)) or quotations.covers(label),
    )
    workers = {answer.worker for answer in contents.answers}
    grades = tuple(grade for grade in contents.settings.check_grades or () if grade[0] in workers)
    return replace(
        part,
        contents=replace(contents, settings=replace(contents.settings, check_grades=grades or None)),
        gold_origin=_shown(part.gold_origin, left_out),
    )


def _public_ids(part: Part, is_private: Callable[[str], bool]) -> dict[str, str]:
    """An id can be any text, such as a name or a file's, so all are replaced unless all are plainly harmless.

    The new ones sort as the old ones do, which keeps the script the same.
    """
    ids = sorted(esd.id for esd in part.contents.scenario.esds)
    if all(_is_harmless(one, part.origins[one].author) and not is_private(one) for one in ids):
        return {one: one for one in ids}
    return {one: f"esd-{number:0{len(str(len(ids)))}}" for number, one in enumerate(ids, start=1)}


def _is_harmless(esd: str, author: str) -> bool:
    return esd == author or bool(_PLAIN_ID.fullmatch(esd))


def _renamed(part: Part, name: str, ids: dict[str, str]) -> Part:
    contents = renamed(part.contents, name, ids)
    imported = set(part.imported_answers)
    pairs = zip(part.contents.answers, contents.answers, strict=True)
    return Part(
        contents=contents,
        origins={new: part.origins[old] for old, new in ids.items()},
        imported_answers=tuple(
            (new.question, new.worker) for old, new in pairs if (old.question, old.worker) in imported
        ),
        gold_origin=part.gold_origin,
    )
