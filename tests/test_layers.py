"""import-linter sees imports only. These tests find what a string could reach in a higher app."""

import ast
import re
import tomllib

from scriptloom.platform.background.registry import JOBS
from tests.support.site import ROOT

PACKAGE = ROOT / "scriptloom"


def layers():
    """From the top down, each as the names of its apps."""
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
    return [layer.split(" | ") for layer in contracts[0]["layers"]]


def strings_in(app):
    for file in sorted((PACKAGE / app).rglob("*.py")):
        if file != PACKAGE / "platform" / "settings.py":
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield file.relative_to(PACKAGE).as_posix(), node.value


def test_no_app_names_a_route_template_module_or_job_of_an_app_that_it_may_not_import():
    found, above = [], []
    for layer in layers():
        above += layer
        for app in layer:
            if others := "|".join(other for other in above if other != app):
                reference = re.compile(rf"({others})(:\w*|/[\w/]+\.html)|scriptloom\.({others})\b[\w.]*")
                found += [
                    (file, text)
                    for file, text in strings_in(app)
                    if reference.fullmatch(text) or (text in JOBS and not text.startswith(f"{app}."))
                ]

    assert found == []
