"""From files to a preview, and from a preview to the job that imports them."""

from collections.abc import Mapping, Sequence

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile as SentFile
from django.db import transaction

from scriptloom.annotation.imports.contents import Contents, read_contents
from scriptloom.annotation.imports.plan import plan_import
from scriptloom.annotation.imports.previews import describe_plan
from scriptloom.annotation.models import Upload, UploadedFile
from scriptloom.crowd.models.workers import IMPORTED
from scriptloom.engine.files.limits import MAX_FILE_BYTES, MAX_NAME_LENGTH, MEGABYTE
from scriptloom.engine.files.records import clean_name, quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.platform.background.queue import enqueue
from scriptloom.platform.background.registry import JobName
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job, Project

IMPORT_JOB = JobName("annotation.import")
MAX_FILES = 400
MAX_UPLOAD_BYTES = MAX_FILE_BYTES


def source_files(sent: Sequence["SentFile[bytes]"]) -> list[SourceFile]:
    """The files of a request, read only if they are within the limits."""
    _check_size([file.size or 0 for file in sent])
    return [SourceFile(file.name or "upload", file.read()) for file in sent]


def create_upload(
    project: Project, files: Sequence[SourceFile], *, user: User | None = None, provider: str = IMPORTED
) -> Upload:
    """Read the files and work out their preview. If any cannot be used, nothing is stored."""
    _check_size([len(file.content) for file in files])
    contents = read_contents(files)
    title = files[0].name + (f" and {counted(len(files) - 1, 'more file')}" if files[1:] else "")
    upload = Upload(project=project, user=user, title=title, provider=provider)
    _preview(upload, contents, _remembered_names(project, contents))
    with transaction.atomic():
        upload.save()
        UploadedFile.objects.bulk_create(
            UploadedFile(upload=upload, name=file.name, content=file.content) for file in files
        )
    return upload


def rename_scenarios(upload: Upload, names: Mapping[str, str]) -> None:
    """Give the files' scenarios these names in the project. Scenarios of one name are joined."""
    found = {scenario["name"] for scenario in upload.preview["scenarios"]}
    for name, target in names.items():
        if name not in found:
            raise RefusedError(f"The files have no scenario {quoted(name)}.")
        if len(target) > MAX_NAME_LENGTH or not clean_name(target):
            raise RefusedError(f"The name for {quoted(name)} needs 1 to {MAX_NAME_LENGTH} characters.")
    changed = {name: clean_name(target) for name, target in names.items() if clean_name(target) != name}
    if changed == upload.names:
        return
    _preview(upload, contents_of(upload), changed)
    waiting = Upload.objects.filter(pk=upload.pk, state=Upload.State.PREVIEW)
    if not waiting.update(names=upload.names, preview=upload.preview):
        raise RefusedError("The import has started, so its scenarios can no longer be renamed.")


@transaction.atomic
def start_import(upload: Upload) -> Job:
    """Calling this again changes nothing, unless the import has failed: then it is tried anew."""
    upload.refresh_from_db(from_queryset=Upload.objects.select_for_update(no_key=True))
    if upload.job is None or upload.failed:
        upload.job = enqueue(IMPORT_JOB, upload.project_id, f"Import {upload.title}")
        if upload.state == Upload.State.PREVIEW:
            upload.state = Upload.State.IMPORTING
        upload.save(update_fields=["job", "state"])
    return upload.job


@transaction.atomic
def discard_upload(upload: Upload) -> None:
    upload.refresh_from_db(from_queryset=Upload.objects.select_for_update())
    if upload.state != Upload.State.PREVIEW and not upload.failed:
        raise RefusedError("The import has started, so it can no longer be discarded.")
    upload.delete()


def contents_of(upload: Upload) -> Contents:
    return read_contents([SourceFile(file.name, bytes(file.content)) for file in upload.files.order_by("pk")])


def _preview(upload: Upload, contents: Contents, names: dict[str, str]) -> None:
    plan = plan_import(upload.project, contents, names, upload.provider)
    upload.names, upload.preview = names, describe_plan(upload.project, contents, names, plan)


def _remembered_names(project: Project, contents: Contents) -> dict[str, str]:
    """The renamings of earlier imports, so that the same files land in the same scenarios again."""
    existing = set(project.scenarios.values_list("name", flat=True))
    wanted = set(contents.scenario_names) - existing
    earlier = project.uploads.filter(state=Upload.State.DONE).order_by("pk").values_list("names", flat=True)
    return {old: new for names in earlier for old, new in names.items() if old in wanted and new in existing}


def _check_size(sizes: Sequence[int]) -> None:
    if not sizes:
        raise RefusedError("Choose at least one file.")
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_UPLOAD_BYTES:
        limit = f"{MAX_FILES} files and {MAX_UPLOAD_BYTES // MEGABYTE} MB"
        raise RefusedError(f"The limit for one upload is {limit}. Upload the files in parts.")
