"""The works that a methods paragraph cites. An entry has only details that were checked against a source."""

from dataclasses import dataclass

from scriptloom.dashboard.releases.edition import Edition
from scriptloom.dashboard.releases.markup import listed


@dataclass(frozen=True, slots=True)
class Reference:
    """`mention` is how a paragraph names it."""

    key: str
    mention: str
    authors: tuple[str, ...]
    year: int
    title: str
    note: str = ""

    def __str__(self) -> str:
        parts = f"{listed(self.authors)} ({self.year})", self.title, self.note
        return " ".join(f"{part}." for part in parts if part)

    @property
    def bibtex(self) -> str:
        # Braces keep BibTeX from reading a group's name as a person's, and from changing capitals.
        authors = " and ".join(self.authors) if self.authors[1:] else f"{{{self.authors[0]}}}"
        fields = {"author": authors, "title": f"{{{self.title}}}", "note": self.note, "year": self.year}
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@misc{{{self.key},\n{lines}}}\n"


_WANZARE = ("Lilian Wanzare", "Alessandra Zarcone", "Stefan Thater", "Manfred Pinkal")
DESCRIPT = Reference("wanzare2016", "Wanzare et al., 2016", _WANZARE, 2016, "DeScript", "Corpus, LREC 2016")
CLUSTERING = Reference(
    "wanzare2017",
    "Wanzare et al., 2017",
    _WANZARE,
    2017,
    "Inducing Script Structure from Crowdsourced Event Descriptions via Semi-Supervised Clustering",
)


def software(edition: Edition) -> Reference:
    """As in the project's CITATION.cff."""
    return Reference(
        "scriptloom",
        "The Scriptloom maintainers, 2026",
        ("The Scriptloom maintainers",),
        2026,
        "Scriptloom",
        f"Software, version {edition.versions['scriptloom']}",
    )


def cited(edition: Edition) -> list[Reference]:
    return [software(edition), DESCRIPT, CLUSTERING]
