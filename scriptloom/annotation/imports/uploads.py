"""From files to a preview, and from a preview to the job that imports them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile as SentFile
from django.db import transaction
from django.db.models import Sum
from django.db.models.functions import Length

from scriptloom.annotation.imports.contents import Contents, read_contents
from scriptloom.annotation.imports.plan import plan_import
from scriptloom.annotation.imports.previews import describe_plan
from scriptloom.annotation.imports.remembered_names import remembered_names
from scriptloom.annotation.imports.tables import ANY_TABLE
from scriptloom.annotation.models import Upload, UploadedFile
from scriptloom.crowd.models.workers import IMPORTED
from scriptloom.engine.errors import InputError, ScriptloomError
from scriptloom.engine.files.limits import MAX_FILE_BYTES, MAX_NAME_LENGTH, MEGABYTE
from scriptloom.engine.files.personal_columns import without_personal_columns
from scriptloom.engine.files.records import clean_name, quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.xml_files import is_xml
from scriptloom.engine.scripts.formats import Columns
from scriptloom.engine.scripts.formats.esds import is_word_file
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job, Project

IMPORT_JOB = JobName("annotation.import")
PREVIEW_JOB = JobName("annotation.preview_upload")
# Up to here, a preview takes a fraction of a second.
LARGE_UPLOAD_BYTES = 250_000
MAX_FILES = 400
MAX_UPLOAD_BYTES = MAX_FILE_BYTES

_NOT_STARTED: dict[str, str] = {
    Upload.State.READING: "The files are still being read.",
    Upload.State.REFUSED: "The files were refused. Correct them, and upload them again.",
    Upload.State.UNDOING: "This import is being undone.",
    Upload.State.UNDONE: "This import was undone. Upload its files again.",
}


def source_files(sent: Sequence["SentFile[bytes]"]) -> list[SourceFile]:
    """The files of a request, read only if they are within the limits."""
    _check_size([file.size or 0 for file in sent])
    return [SourceFile(file.name or "upload", file.read()) for file in sent]


def create_upload(
    project: Project,
    files: Sequence[SourceFile],
    *,
    user: User | None = None,
    provider: str = IMPORTED,
    columns: Columns | None = None,
    on_change: str = "",
    background: bool = False,
    ask: bool = True,
) -> Upload:
    """Read the files and work out their preview. If any cannot be used, nothing is stored.

    With `background`, a job does that for a large upload. Without `ask`, a table whose columns would have
    to be chosen is refused.
    """
    _check_size([len(file.content) for file in files])
    title = files[0].name + (f" and {counted(len(files) - 1, 'more file')}" if files[1:] else "")
    upload = Upload(project=project, user=user, title=title, provider=provider, on_change=on_change)
    upload.columns = _remembered_columns(project) | ({ANY_TABLE: asdict(columns)} if columns else {})
    files, dropped, all_checked = _without_personal_data(files, project.pseudonym_key)
    upload.preview = {"dropped": dropped}
    if background and all_checked and sum(len(file.content) for file in files) > LARGE_UPLOAD_BYTES:
        upload.state = Upload.State.READING
    else:
        _preview(upload, read_contents(files, upload.columns))
        if not ask:
            _check_columns(upload)
    with transaction.atomic():
        upload.save()
        UploadedFile.objects.bulk_create(
            UploadedFile(upload=upload, name=file.name, content=file.content) for file in files
        )
        if upload.state == Upload.State.READING:
            _request_preview(upload)
    return upload


def work_out_preview(job: Job, upload_id: int) -> None:
    """The job for a large upload."""
    reading = job.project.uploads.filter(pk=upload_id, state=Upload.State.READING)
    upload = reading.first()
    if upload is None:
        return
    try:
        contents = contents_of(upload, lambda share, note: job.report(0.7 * share, note))
        job.report(0.7, "Comparing the files with the project")
        _preview(upload, contents)
    except ScriptloomError as error:
        with transaction.atomic():
            if "new" in upload.preview:
                # The files were fine before this change, so the researcher can try another.
                reading.update(state=Upload.State.PREVIEW, preview=upload.preview | {"error": str(error)})
            elif reading.update(state=Upload.State.REFUSED, preview={"error": str(error)}):
                upload.files.all().delete()
        return
    reading.update(
        state=Upload.State.PREVIEW, names=upload.names, columns=upload.columns, preview=upload.preview
    )


def choose_columns(upload: Upload, choices: Mapping[str, Columns], *, background: bool = False) -> None:
    """`choices` are by the signatures of the upload's tables."""
    upload.columns = upload.columns | {signature: asdict(choice) for signature, choice in choices.items()}
    _revise(upload, "its columns can no longer be changed", background=background)


def decide_changes(upload: Upload, on_change: str) -> None:
    """Say what becomes of ESDs that have the id of a stored one. The import's own counts will show it."""
    if on_change not in Upload.OnChange.values:
        raise RefusedError(f"Choose one of {', '.join(Upload.OnChange.values)} for the changed ESDs.")
    if Upload.objects.filter(pk=upload.pk, state=Upload.State.PREVIEW).update(on_change=on_change):
        upload.on_change = on_change


def rename_scenarios(
    upload: Upload, names: Mapping[str, str], *, background: bool = False, preview: bool = True
) -> None:
    """Give the files' scenarios these names in the project. Scenarios of one name are joined.

    An upload that is about to be imported needs no new `preview`.
    """
    found = {scenario["name"] for scenario in upload.preview.get("scenarios", ())}
    for name, target in names.items():
        if name not in found:
            raise RefusedError(f"The files have no scenario {quoted(name)}.")
        if len(target) > MAX_NAME_LENGTH or not clean_name(target):
            raise RefusedError(f"The name for {quoted(name)} needs 1 to {MAX_NAME_LENGTH} characters.")
    changed = {name: clean_name(target) for name, target in names.items() if clean_name(target) != name}
    if changed == upload.names:
        return
    upload.names = changed
    if preview:
        _revise(upload, "its scenarios can no longer be renamed", background=background)
    else:
        _store(upload, "its scenarios can no longer be renamed")


@transaction.atomic
def start_import(upload: Upload) -> Job:
    """Calling this again changes nothing, unless the import has failed: then it is tried anew."""
    upload.refresh_from_db(from_queryset=Upload.objects.select_for_update(no_key=True))
    if upload.state == Upload.State.READING and upload.failed:
        return _request_preview(upload)
    if upload.state in _NOT_STARTED:
        raise RefusedError(_NOT_STARTED[upload.state])
    if upload.partly_imported and not upload.files.exists():
        raise RefusedError("The files are no longer here. Upload them again to import the rest.")
    if upload.state == Upload.State.PREVIEW:
        _check_columns(upload)
        upload.state, upload.job = Upload.State.IMPORTING, None
    if upload.job is None or upload.failed:
        upload.job = enqueue(IMPORT_JOB, upload.project_id, f"Import {upload.title}")
        upload.save(update_fields=["job", "state"])
    return upload.job


@transaction.atomic
def discard_upload(upload: Upload) -> None:
    upload.refresh_from_db(from_queryset=Upload.objects.select_for_update())
    if upload.partly_imported:
        raise RefusedError("Some of its scenarios are in the project. Undo the import, or try it again.")
    unconfirmed = upload.state in (Upload.State.READING, Upload.State.REFUSED, Upload.State.PREVIEW)
    if not unconfirmed and not (upload.state == Upload.State.IMPORTING and upload.failed):
        raise RefusedError("The import has started, so it can no longer be discarded.")
    upload.delete()


def contents_of(upload: Upload, report: Callable[[float, str], None] | None = None) -> Contents:
    files = [SourceFile(file.name, bytes(file.content)) for file in upload.files.order_by("pk")]
    return read_contents(files, upload.columns, report)


def _without_personal_data(files: Sequence[SourceFile], key: str) -> tuple[list[SourceFile], list[str], bool]:
    """The files to store, the headings of the columns that they have lost, and whether all could be read."""
    kept, dropped, all_checked = [], dict[str, None](), True
    for file in files:
        try:
            is_table = not (is_xml(file) or is_word_file(file))
            stripped, headings = without_personal_columns(file, key) if is_table else (file, [])
        except InputError:
            # Its own reader will name the cause, together with those of the other files.
            stripped, headings, all_checked = file, [], False
        kept.append(stripped)
        dropped |= dict.fromkeys(headings)
    return kept, list(dropped), all_checked


def _preview(upload: Upload, contents: Contents) -> None:
    earlier = {scenario["name"] for scenario in upload.preview.get("scenarios", ())}
    found = set(contents.scenario_names)
    names = remembered_names(upload.project, contents, found - earlier) | upload.names
    upload.names = {old: new for old, new in names.items() if old in found}
    upload.columns = {key: table["choice"] for key, table in contents.tables.items() if table["chosen"]}
    described = describe_plan(upload, contents, plan_import(upload, contents))
    remembered = _remembered_columns(upload.project)
    described["remembered"] = [
        table["file"]
        for key, table in contents.tables.items()
        if table["chosen"] and key in remembered and Columns(**remembered[key]) == Columns(**table["choice"])
    ]
    upload.preview = described | {"dropped": upload.preview.get("dropped", [])}


def _revise(upload: Upload, refusal: str, *, background: bool) -> None:
    """Store the upload's new names or columns, with the preview that follows from them."""
    size = upload.files.aggregate(size=Sum(Length("content")))["size"] or 0
    by_job = background and size > LARGE_UPLOAD_BYTES
    if upload.state == Upload.State.PREVIEW and not by_job:
        _preview(upload, contents_of(upload))
    with transaction.atomic():
        _store(upload, refusal)
        if by_job:
            _request_preview(upload)


def _store(upload: Upload, refusal: str) -> None:
    waiting = Upload.objects.filter(pk=upload.pk, state=Upload.State.PREVIEW)
    if not waiting.update(names=upload.names, columns=upload.columns, preview=upload.preview):
        raise RefusedError(_NOT_STARTED.get(upload.state) or f"The import has started, so {refusal}.")


def _request_preview(upload: Upload) -> Job:
    upload.state = Upload.State.READING
    upload.job = job = enqueue(PREVIEW_JOB, upload.project_id, f"Read {upload.title}", upload_id=upload.pk)
    upload.save(update_fields=["state", "job"])
    return job


def _check_columns(upload: Upload) -> None:
    if tables := upload.open_tables:
        raise RefusedError("\n".join(table["refusal"] for table in tables))


def _remembered_columns(project: Project) -> dict[str, Any]:
    """The latest choice for each set of headings. One that was undone may well have been the mistake."""
    earlier = project.uploads.filter(state=Upload.State.DONE).order_by("pk").values_list("columns", flat=True)
    return {signature: choice for choices in earlier for signature, choice in choices.items()}


def _check_size(sizes: Sequence[int]) -> None:
    if not sizes:
        raise RefusedError("Choose at least one file.")
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_UPLOAD_BYTES:
        limit = f"{MAX_FILES} files and {MAX_UPLOAD_BYTES // MEGABYTE} MB"
        raise RefusedError(f"The limit for one upload is {limit}. Upload the files in parts.")
