from scriptloom.annotation.models.questions import Answer, Question
from scriptloom.annotation.models.scenarios import Esd, GoldStep, Scenario
from scriptloom.annotation.models.studies import Study, Track
from scriptloom.annotation.models.uploads import Upload, UploadedFile

__all__ = ["Answer", "Esd", "GoldStep", "Question", "Scenario", "Study", "Track", "Upload", "UploadedFile"]
