"""The conventions of the DeScript, SMILE and OMICS corpora: file names, XML and answer files."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from xml.etree import ElementTree

from scriptloom.engine.files.limits import MAX_NAME_LENGTH
from scriptloom.engine.files.records import Record, clean_name, quoted, without_controls
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.xml_files import Element
from scriptloom.engine.scripts.answers.choices import NONE
from scriptloom.engine.scripts.values import Question, Scenario

MAIN_COLUMNS = ("workerId", "lhs_script", "rhs_script", "lhs_item", "result")
PILOT_COLUMNS = (*MAIN_COLUMNS[:4], "rhs_item", "before_item", "after_item", "noLinkingPossible")

_SUFFIXES = re.compile(
    r"(\.(new|pilot|csv|xml|txt|text|md|markdown|docx|tsv|xlsx|jsonl?|ndjson)|_(GOOD|filtered|flitered))+$",
    re.IGNORECASE,
)
_OUTSIDE = re.compile("other_|unrelev|relnscrev", re.IGNORECASE)
_SOURCE_AND_ID = re.compile(r"([0-9]+)-([0-9]+)")


def scenario_of(file: SourceFile, root: Element | None = None) -> str:
    """The file's name less its suffixes, unless the file is one of ours and states the scenario."""
    if root and root.record.has("scenario"):
        return root.record.name("scenario")
    name = clean_name(_SUFFIXES.sub("", PurePath(file.name).name[:1000]).replace("_", " "))
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise file.error(f"the file's name gives the scenario, so it needs 1 to {MAX_NAME_LENGTH} characters")
    return name


def children(parent: Element, tag: str) -> Iterator[Element]:
    for child in parent.children:
        if child.tag != tag:
            raise child.record.error(f"expected <{tag}> within <{parent.tag[:60]}>, not {quoted(child.tag)}")
        yield child


def esd_id(record: Record, attribute: str) -> str:
    """`source-id` where there is a source: the pilot and the main collection both count from the start."""
    number = record.name(attribute)
    name = f"{record.name('source')}-{number}" if record.has("source") else number
    if len(name) > MAX_NAME_LENGTH:
        raise record.error(f"the ESD's id is longer than the limit of {MAX_NAME_LENGTH} characters")
    return name


def gold_event(label: Record) -> str | None:
    event = label.name("event")
    return None if _OUTSIDE.match(event) else event


def question(record: Record, *, pilot: bool) -> Question:
    # Phase 2 has a scenario's name where the heading of its first column should be.
    column = "scenario" if record.has("scenario") else next(iter(record.cells))
    if column != "scenario" and not column.endswith("xml"):
        raise record.error("the header has no column 'scenario'")
    source = 1 if pilot else 2
    return Question(
        _SUFFIXES.sub("", record.name(column)) or record.name(column),
        f"{source}-{record.number('lhs_script')}",
        record.number("lhs_item"),
        f"{source}-{record.number('rhs_script')}",
    )


def pilot_choice(record: Record) -> str:
    """The pilot spreads an answer over four columns."""
    step, before, after = (
        record.number(column) if record.optional(column) else None
        for column in ("rhs_item", "before_item", "after_item")
    )
    none = record.optional("noLinkingPossible").lower() in ("t", "true")
    if (step is not None) + (before is not None or after is not None) + none != 1:
        raise record.error("the row must give just one of a step, a gap and noLinkingPossible")
    if none:
        return NONE
    if step is not None:
        return str(step)
    if before is not None and after is not None:
        return f"between_{after}_{before}"
    return f"after_{after}" if before is None else f"before_{before}"


def esds_to_xml(scenario: Scenario) -> str:
    """One scenario as DeScript's XML. The root names the scenario, since a file's name cannot always."""
    root = ElementTree.Element("scripts", scenario=without_controls(scenario.name))
    for esd in scenario.esds:
        parts = _SOURCE_AND_ID.fullmatch(esd.id)
        names = {"id": parts[2], "source": parts[1]} if parts else {"id": without_controls(esd.id)}
        script = ElementTree.SubElement(root, "script", names)
        for step in esd.steps:
            ElementTree.SubElement(
                script, "item", slot=str(step.number), original=without_controls(step.text)
            )
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'
