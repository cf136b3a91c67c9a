from django.apps import AppConfig


class SimplificationConfig(AppConfig):
    name = "scriptloom.simplification"

    def ready(self) -> None:
        from scriptloom.review.kinds import REVIEW_KINDS, ReviewKind
        from scriptloom.simplification.verdicts import CLAUSES, decide

        REVIEW_KINDS[CLAUSES] = ReviewKind(
            "clause", "clauses", decide, "simplification:review", "simplification:adjudicate"
        )
