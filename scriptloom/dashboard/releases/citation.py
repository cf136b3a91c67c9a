"""How to cite the dataset itself."""

import json

from scriptloom.dashboard.releases.details import LICENCES, lines_of
from scriptloom.dashboard.releases.edition import Edition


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
