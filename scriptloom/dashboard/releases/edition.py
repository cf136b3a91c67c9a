"""All that the card, the methods paragraph and the offline page describe."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.utils.text import slugify

from scriptloom.dashboard.releases.dataset import Dataset
from scriptloom.dashboard.releases.details import Details
from scriptloom.dashboard.releases.fieldwork import Fieldwork
from scriptloom.dashboard.releases.figures import Figures, figures_of
from scriptloom.dashboard.releases.snapshot import Part
from scriptloom.engine.scripts.values import Script


@dataclass(frozen=True, slots=True)
class Chapter:
    """One scenario. `stem` starts the names of its pictures, and the ids of its part of the page."""

    stem: str
    part: Part
    script: Script
    figures: Figures


@dataclass(frozen=True)
class Edition:
    details: Details
    dataset: Dataset
    # In the order of the dataset's parts.
    scripts: list[Script]
    versions: dict[str, str]
    day: date

    @property
    def fieldwork(self) -> Fieldwork:
        return self.dataset.published.fieldwork

    @cached_property
    def figures(self) -> Figures:
        return figures_of(self.dataset.published, self.dataset.published.parts, self.scripts)

    @cached_property
    def chapters(self) -> list[Chapter]:
        published = self.dataset.published
        return [
            Chapter(
                # Only ASCII, since systems spell other file names differently, and checksums go by name.
                f"{number:03}-{slugify(part.name)[:60] or 'script'}",
                part,
                script,
                figures_of(published, [part], [script]),
            )
            for number, (part, script) in enumerate(zip(published.parts, self.scripts, strict=True), start=1)
        ]
