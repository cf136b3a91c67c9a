from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "scriptloom.annotation"

    def ready(self) -> None:
        from scriptloom.annotation.alignment import failed_checks, studies
        from scriptloom.annotation.collection import collections, flags
        from scriptloom.crowd.kinds import KINDS
        from scriptloom.crowd.workers import worker_excluded, worker_readmitted

        KINDS[studies.ALIGNMENT] = studies.ALIGNMENT_KIND
        KINDS[collections.COLLECTION] = collections.COLLECTION_KIND
        worker_excluded.connect(flags.flag_authors_esds)
        worker_readmitted.connect(flags.unflag_authors_esds)
        worker_excluded.connect(failed_checks.set_answers_aside)
        worker_readmitted.connect(failed_checks.restore_answers)
