"""Run once for each release, on SQLite: `pytest tests/releases/store_release.py`."""

import tomllib
from pathlib import Path

from django.db import connection

from scriptloom.platform.models import Role
from tests.support.routes import ROUTES, full_project, undone
from tests.support.site import ROOT


def test_store_this_releases_database_and_the_pages_that_it_opens(transactional_db, prolific, client):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    folder = Path(__file__).with_name(version)
    folder.mkdir()
    full = full_project(prolific, "Thé")
    (folder / "database.sql").write_text("\n".join(connection.connection.iterdump()) + "\n", encoding="utf-8")

    client.force_login(full.members[Role.OWNER])
    pages = []
    for route in (route for route, arguments in ROUTES.items() if "project_id" in arguments):
        with undone():
            if client.get(full.url(route)).status_code == 200:
                pages.append(full.url(route))
    (folder / "pages.txt").write_text("\n".join(sorted(pages)) + "\n")

    assert len(pages) > 40
