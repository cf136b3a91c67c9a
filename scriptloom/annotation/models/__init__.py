from scriptloom.annotation.models.collections import Collection, Flag, Target, Writing
from scriptloom.annotation.models.questions import Answer, Question
from scriptloom.annotation.models.scenarios import Esd, GoldStep, Scenario
from scriptloom.annotation.models.studies import Study, Track
from scriptloom.annotation.models.uploads import ImportRecord, Upload, UploadedFile

__all__ = [
    "Answer",
    "Collection",
    "Esd",
    "Flag",
    "GoldStep",
    "ImportRecord",
    "Question",
    "Scenario",
    "Study",
    "Target",
    "Track",
    "Upload",
    "UploadedFile",
    "Writing",
]
