"""Importing files as the site does, but without the runs that follow, which would load a model."""

from scriptloom.annotation.imports.undo import start_undo
from scriptloom.annotation.imports.uploads import (
    create_upload,
    decide_changes,
    rename_scenarios,
    start_import,
)
from scriptloom.engine.files.source import SourceFile
from scriptloom.platform.background.runner import run_job

ESDS = (
    "scenario,esd,step,text\ntea,a,1,Boil water\ntea,a,2,Pour it\ntea,b,1,Heat water\ntea,b,2,Sip the thé\n"
)
ANSWER_HEADER = "scenario,source_esd,source_step,target_esd,worker,answer\n"
ANSWERS = ANSWER_HEADER + "tea,a,1,b,w1,1\ntea,a,1,b,w2,1\ntea,a,1,b,w3,1\ntea,a,2,b,w1,none\n"
GOLD = "scenario,esd,step,event\ntea,a,1,boil\ntea,b,1,boil\ntea,b,2,\n"
FILES = {"esds.csv": ESDS, "answers.csv": ANSWERS, "gold.csv": GOLD}


def preview_of(project, files):
    contents = {name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()}
    return create_upload(project, [SourceFile(name, content) for name, content in contents.items()])


def import_files(project, files, names=None, on_change=None):
    upload = preview_of(project, files)
    if names:
        rename_scenarios(upload, names)
    if on_change:
        decide_changes(upload, on_change)
    run_job(start_import(upload).pk)
    upload.refresh_from_db()
    assert upload.state == "done", upload.job.error
    return upload


def undo(upload):
    start_undo(upload)
    run_job(upload.job_id)
    upload.refresh_from_db()
    assert upload.state == "undone", upload.job.error
