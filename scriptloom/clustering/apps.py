from django.apps import AppConfig


class ClusteringConfig(AppConfig):
    name = "scriptloom.clustering"

    def ready(self) -> None:
        from scriptloom.annotation import signals
        from scriptloom.clustering import job_requests

        signals.next_round_needed.connect(job_requests.request_advance)
        signals.scenario_changed.connect(job_requests.request_run)
        signals.gold_changed.connect(job_requests.request_rescore)
