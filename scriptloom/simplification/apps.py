from django.apps import AppConfig


class SimplificationConfig(AppConfig):
    name = "scriptloom.simplification"

    def ready(self) -> None:
        from scriptloom.crowd.kinds import register_kind
        from scriptloom.review.kinds import REVIEW_KINDS, ReviewKind
        from scriptloom.simplification.verdicts import CLAUSES, decide
        from scriptloom.simplification.worker_review.kind import SPLIT_REVIEW_KIND

        register_kind(SPLIT_REVIEW_KIND)
        REVIEW_KINDS[CLAUSES] = ReviewKind(
            "split", "splits", decide, "simplification:review", "simplification:adjudicate"
        )
