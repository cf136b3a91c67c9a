from scriptloom.clustering.models.corrections import Correction, Dismissal
from scriptloom.clustering.models.gold import DraftStep, GoldDraft
from scriptloom.clustering.models.rehearsals import Rehearsal
from scriptloom.clustering.models.runs import Round, Run
from scriptloom.clustering.models.taggings import Tagging

__all__ = ["Correction", "Dismissal", "DraftStep", "GoldDraft", "Rehearsal", "Round", "Run", "Tagging"]
