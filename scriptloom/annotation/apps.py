from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "scriptloom.annotation"

    def ready(self) -> None:
        from scriptloom.annotation.alignment.kind import ALIGNMENT_KIND
        from scriptloom.annotation.collection.kind import COLLECTION_KIND
        from scriptloom.crowd.kinds import register_kind

        register_kind(COLLECTION_KIND)
        register_kind(ALIGNMENT_KIND)
