from scriptloom.clustering.models.rehearsals import Rehearsal
from scriptloom.clustering.models.runs import Round, Run

__all__ = ["Rehearsal", "Round", "Run"]
