"""Making a project's release, as its page does."""

import io
import zipfile

from scriptloom.dashboard.releases import states
from scriptloom.dashboard.releases.findings import list_token
from tests.support.jobs import run_jobs

DETAILS = {
    "title": "Tea",
    "creators": "The kitchen lab",
    "version": "1.0",
    "licence": "CC-BY-4.0",
    "sources": "Model-written examples.",
}


def searched(project, **details):
    """The texts on its list."""
    states.request_search(project, DETAILS | details)
    run_jobs()
    return [finding["text"] for finding in states.release_of(project).findings]


def decide(project, *left_out):
    findings = states.release_of(project).findings
    keys = [finding["key"] for finding in findings if finding["text"] in left_out]
    assert len(keys) == len(left_out)
    states.request_build(project, token=list_token(findings), left_out=keys)


def built(project, *left_out):
    decide(project, *left_out)
    run_jobs()
    return zipfile.ZipFile(io.BytesIO(states.stored_file(project).content))


def text_in(archive, name=None):
    """Of one file, or of all the names and of all files but the PNG pictures."""
    names = [name] if name else [one for one in archive.namelist() if not one.endswith(".png")]
    return "\n".join([*(() if name else names), *(archive.read(one).decode("utf-8-sig") for one in names)])
