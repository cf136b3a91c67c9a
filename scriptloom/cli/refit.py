"""`scriptloom refit`: clause weights, from reviews."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from scriptloom.cli.streams import write_result, write_warning
from scriptloom.engine.clauses.values import DEFAULT_METHOD, Method
from scriptloom.engine.errors import InputError, ScriptloomError

if TYPE_CHECKING:
    from scriptloom.engine.clauses.refit import Refit, Review
    from scriptloom.platform.models import Project


def refit(
    files: Annotated[
        list[Path] | None, Argument(metavar="[REVIEWS]...", help="Settled reviews, as JSON Lines.")
    ] = None,
    project: Annotated[
        int | None, Option(metavar="ID", help="A project of the site. Its reviews serve if no file is given.")
    ] = None,
    method: Annotated[
        Method | None,
        Option(help="By default encoder, or with --project the site's; hybrid for an --output file."),
    ] = None,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Save the weights, for `simplify --weights`.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Analyse the project's new documents with these weights.")
    ] = False,
) -> None:
    """Refit the clause model on reviews, and report its figures on reviews that it held out."""
    if project is None and not files:
        raise InputError("name a file of reviews, or a project with --project")
    if project is None and replace:
        raise InputError("--replace needs --project; to save the weights in a file, use --output")
    from scriptloom.engine.clauses import refit as engine_refit
    from scriptloom.engine.language.english import text_warnings
    from scriptloom.engine.progress import share_progress

    reviews = [review for file in files or () for review in _read(file)]
    default = DEFAULT_METHOD
    if project is not None:
        found = _find(project)
        from scriptloom.simplification import refits as site

        if replace and method not in (None, *site.site_methods()):
            raise InputError(f"the site analyses with {site.best_method()}, so {method} cannot replace that")
        reviews, default = reviews if files else site.reviews_of(found), site.best_method()
    if output and not replace and default == "encoder":
        # Programs written for release 0.1.0 go on to use the file with `simplify --method hybrid`.
        default = "hybrid"
    for warning in text_warnings(" ".join(review.text for review in reviews)):
        write_warning(warning)
    with share_progress("Refitting") as progress:
        result = engine_refit.refit(reviews, method or default, progress=progress)
    write_result(_report(result))
    if output:
        _save(result, output)
    if replace:
        site.use_refit(site.store_refit(found, result))
        write_result(f"New documents of “{found.name}” are analysed with these weights.\n")
    elif not output:
        write_result(
            "Nothing was changed. Keep the weights with --output, or with --project and --replace.\n"
        )


def _read(path: Path) -> list["Review"]:
    from scriptloom.engine.clauses.refit import Review
    from scriptloom.engine.files.json_files import read_json_lines
    from scriptloom.engine.files.source import read_path

    file = read_path(path)
    return [
        Review.from_json(value, file=file.name, line=line)
        for line, value in read_json_lines(file)
        # The weights are for relative clauses alone. Reviews from release 0.1.0 name no kind.
        if not isinstance(value, dict) or value.get("kind", "relative") == "relative"
    ]


def _find(project_id: int) -> "Project":
    from scriptloom.platform.startup import start_django

    start_django()
    from django.db import DatabaseError

    from scriptloom.platform.models import Project

    try:
        projects = Project.objects.in_bulk()
    except DatabaseError as error:
        raise ScriptloomError(
            f"the site's database cannot be read ({error}); check SCRIPTLOOM_HOME"
        ) from None
    if project_id not in projects:
        known = ", ".join(f"{pk} ({project.name})" for pk, project in projects.items()) or "none"
        raise InputError(f"there is no project {project_id}; the site has: {known}")
    return projects[project_id]


def _report(result: "Refit") -> str:
    rows = [
        f"{title:<20}{figures.antecedent:>11.1%}{figures.boundary:>10.1%}{figures.both:>8.1%}"
        for title, figures in (("Shipped", result.before), ("Refitted, held out", result.after))
    ]
    counts = f"Refitted {result.weights.method} on {result.used:,} reviews"
    if result.left_out:
        counts += f"; left out {result.left_out:,} that were refused, reworded or unusable"
    return "\n".join([f"{counts}.", f"{'Antecedent':>31}{'Boundary':>10}{'Both':>8}", *rows, ""])


def _save(result: "Refit", path: Path) -> None:
    try:
        path.write_text(json.dumps(result.weights.to_json(), indent=1) + "\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"the file cannot be written ({error.strerror})", file=str(path)) from None
    write_result(f"Saved the weights in {path}.\n")
