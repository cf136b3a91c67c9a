"""The works that a methods paragraph cites, and how to cite the dataset itself."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from scriptloom.dashboard.releases.details import LICENCES, lines_of
from scriptloom.dashboard.releases.edition import Edition

_VENUE_FIELDS = {"inproceedings": "booktitle", "article": "journal", "book": "publisher", "misc": "note"}


@dataclass(frozen=True, slots=True)
class Reference:
    """`mention` is how a paragraph names it, and `kind` is BibTeX's."""

    key: str
    mention: str
    kind: str
    authors: tuple[str, ...]
    year: int
    title: str
    venue: str

    def __str__(self) -> str:
        return f"{listed(self.authors)} ({self.year}). {self.title}. {self.venue}."

    @property
    def bibtex(self) -> str:
        # Braces keep BibTeX from reading a group's name as a person's, and from changing capitals.
        authors = f"{{{self.authors[0]}}}" if self.kind == "misc" else " and ".join(self.authors)
        fields = {
            "author": authors,
            "title": f"{{{self.title}}}",
            _VENUE_FIELDS[self.kind]: self.venue,
            "year": self.year,
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
        return f"@{self.kind}{{{self.key},\n{lines}}}\n"


_WANZARE = ("Lilian D. A. Wanzare", "Alessandra Zarcone", "Stefan Thater", "Manfred Pinkal")
DESCRIPT = Reference(
    "wanzare2016",
    "Wanzare et al., 2016",
    "inproceedings",
    _WANZARE,
    2016,
    "A Crowdsourced Database of Event Sequence Descriptions for the Acquisition of High-quality Script "
    "Knowledge",
    "Proceedings of the Tenth International Conference on Language Resources and Evaluation (LREC)",
)
CLUSTERING = Reference(
    "wanzare2017",
    "Wanzare et al., 2017",
    "inproceedings",
    _WANZARE,
    2017,
    "Inducing Script Structure from Crowdsourced Event Descriptions via Semi-Supervised Clustering",
    "Proceedings of the 2nd Workshop on Linking Models of Lexical, Sentential and Discourse-level Semantics",
)
SENTENCE_VECTORS = Reference(
    "reimers2019",
    "Reimers and Gurevych, 2019",
    "inproceedings",
    ("Nils Reimers", "Iryna Gurevych"),
    2019,
    "Sentence-BERT: Sentence Embeddings using Siamese BERT-Networks",
    "Proceedings of EMNLP-IJCNLP",
)
AFFINITY_PROPAGATION = Reference(
    "frey2007",
    "Frey and Dueck, 2007",
    "article",
    ("Brendan J. Frey", "Delbert Dueck"),
    2007,
    "Clustering by Passing Messages Between Data Points",
    "Science",
)
ALPHA = Reference(
    "krippendorff2004",
    "Krippendorff, 2004",
    "book",
    ("Klaus Krippendorff",),
    2004,
    "Content Analysis: An Introduction to Its Methodology",
    "Sage",
)
B_CUBED = Reference(
    "bagga1998",
    "Bagga and Baldwin, 1998",
    "inproceedings",
    ("Amit Bagga", "Breck Baldwin"),
    1998,
    "Entity-Based Cross-Document Coreferencing Using the Vector Space Model",
    "Proceedings of COLING-ACL",
)


def cited_in(paragraph: str, edition: Edition) -> list[Reference]:
    works = (B_CUBED, AFFINITY_PROPAGATION, ALPHA, SENTENCE_VECTORS, software(edition), DESCRIPT, CLUSTERING)
    return [work for work in works if work.mention in paragraph]


def software(edition: Edition) -> Reference:
    """As in the project's CITATION.cff."""
    return Reference(
        "scriptloom",
        "The Scriptloom maintainers, 2026",
        "misc",
        ("The Scriptloom maintainers",),
        2026,
        "Scriptloom",
        f"Software, version {edition.versions['scriptloom']}",
    )


def dataset_citation(edition: Edition) -> str:
    details = edition.details
    creators = "; ".join(lines_of(details.creators))
    return f"{creators} ({edition.day.year}). {details.title}. Version {details.version}. Dataset."


def citation_file(edition: Edition) -> str:
    """In the Citation File Format, which is YAML. A JSON string is a YAML string, whatever it holds."""
    details = edition.details

    def quote(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    lines = [
        "cff-version: 1.2.0",
        "message: If you use this dataset, please cite it, and the sources that its README.md credits.",
        "type: dataset",
        f"title: {quote(details.title)}",
        "authors:",
        *(f"  - name: {quote(name)}" for name in dict.fromkeys(lines_of(details.creators))),
        f"version: {quote(details.version)}",
        f"date-released: {quote(edition.day.isoformat())}",
        *([f"license: {details.licence}"] if details.licence in LICENCES else []),
    ]
    return "\n".join(lines) + "\n"


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
