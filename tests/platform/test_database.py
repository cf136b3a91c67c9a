"""Backups and migrations, through the command, on a SQLite home of their own."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.site import ROOT, own_site

ADD_PROJECT = (
    "INSERT INTO platform_project (name, rehearsal, demo, currency, money_limit, pseudonym_key, created_at) "
    "VALUES (?, 0, 0, 'USD', 0, 'key', '2026-01-01')"
)


def run(home, *arguments, module="scriptloom", **variables):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    return subprocess.run(command, env=own_site(home) | variables, cwd=ROOT, capture_output=True, text=True)


def connect(path):
    return closing(sqlite3.connect(path, isolation_level=None))


def dump(path):
    with connect(path) as database:
        return list(database.iterdump())


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    home = tmp_path_factory.mktemp("migrated")
    assert run(home, "migrate").stdout.startswith("Sign in: http://127.0.0.1:8000/sign-in/")
    return home


@pytest.fixture
def home(migrated, tmp_path):
    return shutil.copytree(migrated, tmp_path / "home")


def test_backup_during_a_write_holds_what_was_committed_and_restores_it(home, tmp_path):
    live, backup = home / "scriptloom.sqlite3", tmp_path / "copy.sqlite3"
    with connect(live) as writer:
        writer.execute(ADD_PROJECT, ["committed"])
        committed = dump(live)
        writer.execute("BEGIN IMMEDIATE")
        writer.execute(ADD_PROJECT, ["under way"])
        assert run(home, "backup", backup).returncode == 0
        writer.execute("COMMIT")
    later = dump(live)

    assert run(home, "restore", backup).returncode == 0

    [kept] = (home / "backups").glob("before-restoring-*.sqlite3")
    assert dump(live) == committed != later == dump(kept)
    assert backup.stat().st_mode & 0o077 == 0


def test_restore_refuses_a_damaged_backup_and_keeps_the_database(home, tmp_path):
    live, backup = home / "scriptloom.sqlite3", tmp_path / "cut.sqlite3"
    before = live.read_bytes()
    backup.write_bytes(before[: len(before) // 2])

    result = run(home, "restore", backup)

    assert (result.returncode, live.read_bytes()) == (1, before)
    assert "cut.sqlite3: this is no sound Scriptloom backup" in result.stderr


def test_database_is_backed_up_before_it_is_migrated(home):
    live = home / "scriptloom.sqlite3"
    with connect(live) as database:
        database.executescript(
            "DROP TABLE django_admin_log; DELETE FROM django_migrations WHERE app = 'admin'"
        )
    before = dump(live)

    assert run(home, "migrate").returncode == 0

    [backup] = (home / "backups").glob("before-migrating-*")
    assert dump(backup) == before != dump(live)


def test_database_of_a_later_release_is_left_alone(home):
    with connect(home / "scriptloom.sqlite3") as database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('crowd', '9999_x', '2030-01-01')"
        )

    result = run(home, "migrate")

    assert (result.returncode, "from a later release" in result.stderr) == (1, True)


def test_doctor_says_what_is_wrong_and_how_to_fix_it(home, prolific):
    result = run(home, "doctor", SCRIPTLOOM_PROLIFIC_TOKEN="wrong")

    findings = {line[6:].partition(":")[0]: line for line in result.stdout.splitlines()}
    assert result.returncode == 1
    assert findings["Database"].startswith("ok")
    assert findings["Prolific"].startswith("FAIL")
    assert findings["Celery worker, heavy queue"].startswith("FAIL")
    assert "scriptloom serve" in findings["Broker"]


def test_production_settings_pass_djangos_deployment_checks_and_no_migration_is_missing(home):
    production = {"module": "django", "SCRIPTLOOM_URL": "https://scripts.example.org"}

    checked = run(home, "check", "--deploy", "--fail-level=WARNING", **production)
    missing = run(home, "makemigrations", "--check", "--dry-run", **production)

    assert (checked.returncode, missing.returncode) == (0, 0), checked.stderr + missing.stdout
