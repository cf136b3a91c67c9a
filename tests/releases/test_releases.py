"""What a release stored must open, whole, in every later one."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.site import ROOT, own_site

RELEASES = sorted(dump.parent for dump in Path(__file__).parent.glob("*/database.sql"))

MIGRATE_AND_OPEN = """
import sys
from scriptloom.platform.startup import start_django
start_django()
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from scriptloom.platform.database import migrate

migrate(lambda _: None)
with transaction.atomic():
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get(memberships__role="owner"))
    for page in sys.stdin.read().split():
        print(client.get(page, follow=True).status_code, page)
    transaction.set_rollback(True)
"""


def columns_of(database):
    """Those of Django's own bookkeeping aside."""
    names = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    ours = [name for name in names if not name.startswith(("django_", "sqlite_", "auth_permission"))]
    return {name: [column[1] for column in database.execute(f"PRAGMA table_info({name})")] for name in ours}


def rows_of(database, columns):
    return {
        table: set(database.execute(f"SELECT {', '.join(f'[{name}]' for name in names)} FROM {table}"))
        for table, names in columns.items()
    }


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_stored_database_keeps_every_value_and_its_pages_open(release, tmp_path):
    """A migration that moves or changes a value on purpose must say here where it went."""
    pages = (release / "pages.txt").read_text().split()
    with closing(sqlite3.connect(tmp_path / "scriptloom.sqlite3")) as database:
        database.executescript((release / "database.sql").read_text(encoding="utf-8"))
        columns = columns_of(database)
        stored = rows_of(database, columns)

        command = [sys.executable, "-c", MIGRATE_AND_OPEN]
        opened = subprocess.run(
            command, input="\n".join(pages), env=own_site(tmp_path), cwd=ROOT, capture_output=True, text=True
        )

        assert opened.stdout.splitlines() == [f"200 {page}" for page in pages], opened.stderr
        assert rows_of(database, columns) == stored
    assert stored["annotation_answer"]


def test_there_is_a_stored_release():
    assert RELEASES
