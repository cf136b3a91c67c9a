"""Migrating the database, and backing up and restoring a SQLite one."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from scriptloom.engine.errors import InputError, ScriptloomError


def pending_migrations() -> int:
    """Raises `ScriptloomError` if the database cannot be reached, or is from a later release."""
    try:
        executor = MigrationExecutor(connection)
    except DatabaseError as error:
        raise ScriptloomError(f"The database cannot be used: {' '.join(str(error).split())}") from None
    if _unknown(executor.loader.applied_migrations):
        raise ScriptloomError("The database is from a later release. Upgrade Scriptloom to open it.")
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate(say: Callable[[str], None]) -> None:
    """Bring the database up to this release. A SQLite one that holds anything is backed up first."""
    if not pending_migrations():
        return
    if connection.vendor == "sqlite" and connection.introspection.table_names():
        say(f"Backed up the database to {back_up(occasion='before-migrating')}")
    say("Preparing the database…")
    call_command("migrate", verbosity=0, interactive=False)


def back_up(target: Path | None = None, *, occasion: str = "backup") -> Path:
    """Write one consistent snapshot, also while the site runs. It appears whole or not at all."""
    source = _sqlite_file()
    if not source.exists():
        raise ScriptloomError(f"There is no database at {source} to back up. Check SCRIPTLOOM_HOME.")
    if target is None or target.is_dir():
        target = _dated_file(occasion, target)
    if target.exists():
        raise ScriptloomError(f"{target} exists already. Name a new file.")
    try:
        _copy(source, target)
    except (OSError, sqlite3.Error) as error:
        raise ScriptloomError(f"Cannot back up to {target}: {getattr(error, 'strerror', error)}") from None
    return target


def restore(backup: Path) -> Path | None:
    """Put the backup in place of the database, and return where the old one was kept. No site may run."""
    database = _sqlite_file()
    _check_backup(backup)
    if database.exists() and database.samefile(backup):
        raise InputError("this is the site's own database, not a backup of it", file=str(backup))
    connection.close()
    ready = database.with_name(f"{database.name}.restored")
    try:
        _copy(backup, ready)
        kept = _move_away(database) if database.exists() else None
        ready.replace(database)
    except (OSError, sqlite3.Error) as error:
        raise ScriptloomError(f"Cannot restore {backup}: {getattr(error, 'strerror', error)}") from None
    return kept


def _sqlite_file() -> Path:
    if connection.vendor != "sqlite":
        raise ScriptloomError(
            "This site runs on PostgreSQL: use pg_dump and pg_restore (docs/deployment.md)."
        )
    return Path(connection.settings_dict["NAME"])


def _dated_file(occasion: str, folder: Path | None = None) -> Path:
    folder = folder or settings.HOME / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{occasion}-{timezone.now():%Y-%m-%d-%H%M%S-%f}.sqlite3"


def _copy(source: Path, target: Path) -> None:
    # The temporary file is for its owner's eyes only, as a copy of personal data should be.
    handle, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with closing(sqlite3.connect(source, timeout=30)) as old, closing(sqlite3.connect(name)) as new:
            old.backup(new)
            new.execute("PRAGMA journal_mode=DELETE")
        os.fsync(handle)
        Path(name).replace(target)
    finally:
        os.close(handle)
        Path(name).unlink(missing_ok=True)


def _move_away(database: Path) -> Path:
    """Move the file and its write-ahead log. A damaged database could not be copied through SQLite."""
    kept = _dated_file("before-restoring")
    for suffix in ("", "-wal", "-shm"):
        if (part := Path(f"{database}{suffix}")).exists():
            shutil.move(part, f"{kept}{suffix}")
    return kept


def _check_backup(backup: Path) -> None:
    if not backup.is_file():
        raise InputError("there is no such file", file=str(backup))
    try:
        with closing(sqlite3.connect(f"{backup.resolve().as_uri()}?mode=ro", uri=True)) as database:
            sound = database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            applied = database.execute("SELECT app, name FROM django_migrations").fetchall()
    except sqlite3.Error as error:
        raise InputError(f"this is no sound Scriptloom backup ({error})", file=str(backup)) from None
    if not sound or ("platform", "0001_initial") not in applied:
        raise InputError("this is no sound Scriptloom backup", file=str(backup))
    if _unknown(applied):
        raise InputError("this backup is from a later release; upgrade Scriptloom first", file=str(backup))


def _unknown(applied: Iterable[tuple[str, str]]) -> bool:
    loader = MigrationLoader(None)
    return any(key not in loader.disk_migrations for key in applied if key[0] in loader.migrated_apps)
