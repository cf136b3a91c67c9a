"""The scenarios of the project that the names in an upload stand for."""

import re
from pathlib import PurePath

from scriptloom.annotation.imports.contents import Contents
from scriptloom.annotation.models import Upload
from scriptloom.engine.files.records import clean_name
from scriptloom.platform.models import Project

# What browsers, file managers, Microsoft Forms and Qualtrics add to the name of another download or copy.
_COPY = re.compile(
    r"^copy of |( ?\(\d+(-\d+)?\)|( -)? (copy|kopie)( \d+)?| \w+ \d{1,2}, \d{4} \d\d\.\d\d)+$", re.IGNORECASE
)


def remembered_names(project: Project, contents: Contents, found: set[str]) -> dict[str, str]:
    """Earlier renamings, so that the same files land in the same scenarios again, also as `tea (1).csv`."""
    scenarios = dict(project.scenarios.order_by("pk").values_list("name", "former_names"))
    today = {old: name for name, former in scenarios.items() for old in former} | {n: n for n in scenarios}
    earlier = project.uploads.filter(state=Upload.State.DONE).order_by("pk").values_list("names", flat=True)
    names = {old: today[new] for renamed in earlier for old, new in renamed.items() if new in today} | today
    originals = {_COPY.sub("", old): new for old, new in names.items()} | names
    for file, _, _ in contents.files:
        name = clean_name(PurePath(file).stem.replace("_", " "))
        if original := originals.get(_COPY.sub("", name)):
            names.setdefault(name, original)
    return {old: new for old, new in names.items() if old in found and old != new}
