"""`serve`, `demo`, `migrate`, `backup`, `restore` and `doctor`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from scriptloom.platform.startup import lock_home, start_django

Host = Annotated[str, Option(help="The address to listen on; 0.0.0.0 opens the site to the network.")]
Port = Annotated[int, Option(min=1, max=65535, help="The port to listen on.")]


def serve(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Run the site and its background work. State lives in SCRIPTLOOM_HOME."""
    from scriptloom.cli.site.server import run_site

    run_site(host, port)


def demo(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Run the site with an example project."""
    from scriptloom.cli.site.server import run_site

    def prepare() -> list[str]:
        from scriptloom.dashboard.demo.project import demo_link

        return [f"Worker link: {demo_link()}"]

    run_site(host, port, prepare=prepare)


def migrate() -> None:
    """Bring the database up to this release, and print a sign-in link. `serve` does both by itself."""
    from scriptloom.cli.site.server import migrate_site

    start_django()
    print(migrate_site())


def backup(
    file: Annotated[
        Path | None, Argument(help="A new file or a folder; by default in SCRIPTLOOM_HOME.")
    ] = None,
) -> None:
    """Copy the site's SQLite database, also while the site runs."""
    start_django()
    from scriptloom.platform import database

    print(database.back_up(file))


def restore(file: Annotated[Path, Argument(help="A file written by `scriptloom backup`.")]) -> None:
    """Put a backup in place of the site's SQLite database, which is kept beside the backups."""
    start_django()
    from scriptloom.platform import database

    with lock_home():
        kept = database.restore(file)
    print(f"Restored {file}." + (f" The database that it replaces is now {kept}" if kept else ""))


def doctor() -> None:
    """Check the database, the broker, the workers, the models and the providers."""
    start_django()
    from scriptloom.cli.site.doctor import Status, diagnose

    failed = False
    for finding in diagnose():
        print(f"{finding.status:<5} {finding.subject}: {finding.detail}", flush=True)
        failed |= finding.status == Status.FAIL
    raise Exit(int(failed))
