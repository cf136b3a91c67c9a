from django.apps import AppConfig


class CoverageConfig(AppConfig):
    name = "scriptloom.coverage"

    def ready(self) -> None:
        from scriptloom.coverage.verdicts import STORIES, decide
        from scriptloom.review.kinds import REVIEW_KINDS, ReviewKind

        REVIEW_KINDS[STORIES] = ReviewKind(
            "story", "stories", decide, "coverage:annotate", "coverage:adjudicate"
        )
