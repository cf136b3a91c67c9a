from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "scriptloom.annotation"

    def ready(self) -> None:
        from scriptloom.annotation.alignment import quality, studies
        from scriptloom.crowd.kinds import KINDS
        from scriptloom.crowd.workers import worker_excluded, worker_readmitted

        KINDS[studies.ALIGNMENT] = studies.ALIGNMENT_KIND
        worker_excluded.connect(quality.set_answers_aside)
        worker_readmitted.connect(quality.restore_answers)
