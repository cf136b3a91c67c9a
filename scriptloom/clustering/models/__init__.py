from scriptloom.clustering.models.corrections import Correction, Dismissal, Rewording
from scriptloom.clustering.models.gold import DraftStep, GoldDraft
from scriptloom.clustering.models.rehearsals import Rehearsal
from scriptloom.clustering.models.resamplings import Resampling
from scriptloom.clustering.models.runs import Round, Run
from scriptloom.clustering.models.taggings import Tagging

__all__ = [
    "Correction",
    "Dismissal",
    "DraftStep",
    "GoldDraft",
    "Rehearsal",
    "Resampling",
    "Rewording",
    "Round",
    "Run",
    "Tagging",
]
