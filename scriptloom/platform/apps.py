from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class PlatformConfig(AppConfig):
    name = "scriptloom.platform"

    def ready(self) -> None:
        # Jobs are started by name, so every process must know every app's jobs.
        autodiscover_modules("jobs")
