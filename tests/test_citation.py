import tomllib

from tests.support.site import ROOT


def test_the_citation_file_names_this_version_and_licence():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

    lines = (ROOT / "CITATION.cff").read_text().splitlines()

    assert {f"version: {project['version']}", f"license: {project['license']}"} <= set(lines)
