from django.apps import AppConfig


class ClusteringConfig(AppConfig):
    name = "scriptloom.clustering"

    def ready(self) -> None:
        from scriptloom.annotation import signals
        from scriptloom.clustering import job_requests, scenario_edits, withdrawal
        from scriptloom.crowd.signals import work_withdrawn

        work_withdrawn.connect(withdrawal.recluster_outdated)
        signals.next_round_needed.connect(job_requests.request_advance)
        signals.scenario_changed.connect(job_requests.request_run)
        signals.erasing_work.connect(withdrawal.erase_from_runs)
        signals.gold_changed.connect(job_requests.request_rescore)
        signals.esds_reworded.connect(scenario_edits.follow_rewording)
        signals.scenario_renamed.connect(scenario_edits.rename_runs)
        signals.scenarios_joined.connect(scenario_edits.move_to_target)
