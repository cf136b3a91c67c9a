"""A run's frozen inputs, with the command that gives its script again."""

from scriptloom.clustering.esd_ids import give_original_ids
from scriptloom.clustering.inputs import inputs_of
from scriptloom.clustering.models import Run
from scriptloom.clustering.withdrawal import remove_work
from scriptloom.crowd.models import Worker
from scriptloom.engine.scripts import formats
from scriptloom.engine.scripts.formats.check_grades import check_grades_to_csv
from scriptloom.engine.scripts.formats.step_text import is_untidy
from scriptloom.platform.downloads import Download, archive, download

_FILES = "esds.csv --answers answers.csv --corrections corrections.json"
_GRADES = "check-grades.csv"
_README = """\
Run {number} of "{scenario}", with its inputs as of {frozen_at:%Y-%m-%d %H:%M} UTC.

In this folder, this command prints script.json again:

    {command}

It was made with {versions}.
Other versions, or another kind of processor, may give a slightly different script.
"""
_INCOMPLETE = """
This run can no longer be repeated: the work of someone who has withdrawn is left out of these files.
The command gives the script of the work that remains, which may differ from script.json.
"""


def induce_command(run: Run) -> str:
    """Every setting is spelt out, since a later release may have other defaults."""
    values = run.options | ({"check_grades": _GRADES} if run.options.get("check_grades") else {})
    options = (f"--{name.replace('_', '-')} {value}" for name, value in values.items() if value is not None)
    # Release 0.1.0 stored steps as they were typed, and reading would now tidy them.
    esds = [[text for _, text in steps] for _, steps in run.inputs["esds"]]
    verbatim = ["--verbatim"] * any(map(is_untidy, esds))
    return " ".join(["scriptloom induce", _FILES, *sorted(options), *verbatim, "--format json"])


def export_run(run: Run) -> Download:
    remove_work(run, Worker.objects.filter(project=run.scenario.project_id, withdrawn_at__isnull=False))
    give_original_ids(run)
    inputs = inputs_of(run)
    name = inputs.scenario.name
    versions = ", ".join(f"{package} {version}" for package, version in sorted(run.versions.items()))
    files = {
        "README.txt": _README.format(
            number=run.number,
            scenario=name,
            frozen_at=run.frozen_at,
            command=induce_command(run),
            versions=versions,
        )
        + (_INCOMPLETE if run.inputs.get("incomplete") else ""),
        "esds.csv": formats.esds_to_csv([inputs.scenario]),
        "answers.csv": formats.answers_to_csv(inputs.answers),
        "corrections.json": formats.corrections_to_json({name: inputs.corrections}),
        "script.json": formats.scripts_to_json([formats.script_from_dict(run.result)]),
    }
    if grades := inputs.settings.check_grades:
        files[_GRADES] = check_grades_to_csv(grades)
    return download(name, f"run-{run.number}.zip", archive(files))
