"""Building a release's file."""

from collections.abc import Callable, Iterator
from typing import TypedDict

from django.utils import timezone

from scriptloom.clustering.runs import package_versions
from scriptloom.dashboard.exports import tables
from scriptloom.dashboard.releases import references
from scriptloom.dashboard.releases.card import dataset_card
from scriptloom.dashboard.releases.citation import citation_file
from scriptloom.dashboard.releases.dataset import Dataset
from scriptloom.dashboard.releases.details import Details
from scriptloom.dashboard.releases.edition import Edition
from scriptloom.dashboard.releases.methods import methods_paragraph
from scriptloom.dashboard.releases.offline_page import offline_page
from scriptloom.engine.files.csv_output import csv_bytes, write_csv
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts import formats
from scriptloom.engine.scripts.picture import graph
from scriptloom.engine.scripts.releases import files
from scriptloom.engine.scripts.values import Script
from scriptloom.platform.downloads import archive
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Project


class Summary(TypedDict):
    card: str
    size: int
    steps_left_out: int
    answers_left_out: int
    # The scenarios whose released script is not the one that the site showed.
    other_scripts: list[str]


def build_package(
    project: Project, details: Details, dataset: Dataset, report: Callable[[float, str], None]
) -> tuple[bytes, Summary]:
    """The scripts are made afresh from the release's own files, so they hold nothing that those lack."""
    if not dataset.published.parts:
        raise RefusedError("No step is left to release. Leave fewer texts out.")
    versions = package_versions()
    packed = files.input_files([part.contents for part in dataset.published.parts], versions)
    recipes = files.read_recipes(lambda name: SourceFile(name, packed[name]))
    scripts = []
    for done, recipe in enumerate(recipes):
        report(0.7 * done / len(recipes), f"Making script {done + 1} of {len(recipes)}")
        scripts.append(recipe.induce())

    edition = Edition(details, dataset, scripts, versions, timezone.localdate())
    for done, chapter in enumerate(edition.chapters):
        report(0.7 + 0.25 * done / len(scripts), f"Drawing script {done + 1} of {len(scripts)}")
        packed[f"pictures/{chapter.stem}.svg"] = graph.to_svg(chapter.script, slide=True).encode()
        packed[f"pictures/{chapter.stem}.dot"] = graph.to_dot(chapter.script, slide=True).encode()
        packed[f"pictures/{chapter.stem}.png"] = graph.to_png(chapter.script)
    report(0.95, "Writing the card and the page")
    card = dataset_card(edition)
    packed |= {name: csv_bytes(text) for name, text in _tables(edition)}
    packed |= {name: text.encode() for name, text in _documents(edition, card).items()}
    content = archive(dict(sorted(packed.items())) | {files.CHECKSUMS: files.checksums(packed)})
    return content, Summary(
        card=card,
        size=len(content),
        steps_left_out=dataset.steps_left_out,
        answers_left_out=dataset.answers_left_out,
        other_scripts=list(_other_scripts(project, edition)),
    )


def _tables(edition: Edition) -> Iterator[tuple[str, str]]:
    parts = edition.dataset.published.parts
    origins = (
        (part.name, esd, origin.author, "imported" if origin.imported else "collected")
        for part in parts
        for esd, origin in part.origins.items()
    )
    yield "esd-origins.csv", write_csv(("scenario", "esd", "author", "origin"), origins)
    yield "scripts.csv", formats.scripts_to_csv(edition.scripts)
    if edition.figures.gold_steps:
        yield "gold.csv", formats.gold_to_csv(step for part in parts for step in part.contents.gold)


def _documents(edition: Edition, card: str) -> dict[str, str]:
    paragraph = methods_paragraph(edition)
    cited = references.cited(edition)
    credit = ["Imported data", edition.details.sources] if edition.details.sources else []
    return {
        files.SCRIPTS: formats.scripts_to_json(edition.scripts),
        "README.md": card,
        "index.html": offline_page(edition, card),
        "methods.txt": "\n\n".join([paragraph, *credit, "References", *map(str, cited)]) + "\n",
        "references.bib": "\n".join(work.bibtex for work in cited),
        "CITATION.cff": citation_file(edition),
    }


def _other_scripts(project: Project, edition: Edition) -> Iterator[str]:
    shown = {script.scenario: script for script in tables.scripts_of(project.scenarios.all())}
    for script in edition.scripts:
        name, ids = edition.dataset.project_names[script.scenario]
        if name in shown and _shape(shown[name], ids) != _shape(script, {new: new for new in ids.values()}):
            yield script.scenario


def _shape(script: Script, ids: dict[str, str]) -> object:
    """The events' labels and steps, and their order."""
    events = [
        (event.label, {(ids.get(step.esd), step.step) for step in event.descriptions})
        for event in script.events
    ]
    return events, script.precedes
