from django.apps import AppConfig


class DashboardConfig(AppConfig):
    name = "scriptloom.dashboard"

    def ready(self) -> None:
        from scriptloom.crowd import signals
        from scriptloom.dashboard.releases import states

        signals.work_withdrawn.connect(states.discard_release)
