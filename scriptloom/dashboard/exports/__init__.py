"""Everything that leaves a project as a file. Workers appear only under their pseudonyms."""

from scriptloom.dashboard.exports.catalogue import EXPORTS, export
from scriptloom.dashboard.exports.report import export_report, study_report
from scriptloom.dashboard.exports.runs import export_run

__all__ = ["EXPORTS", "export", "export_report", "export_run", "study_report"]
