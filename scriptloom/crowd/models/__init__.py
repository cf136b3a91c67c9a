from scriptloom.crowd.models.assignments import Assignment
from scriptloom.crowd.models.batches import Batch, LinkProblem
from scriptloom.crowd.models.consents import Consent, ConsentText
from scriptloom.crowd.models.leases import Lease
from scriptloom.crowd.models.parts import Erasure, ListedWorker, Part, ProviderTurn
from scriptloom.crowd.models.payments import Bonus, LedgerEntry
from scriptloom.crowd.models.questionnaires import (
    Debrief,
    Questionnaire,
    QuestionnaireReply,
    WorkerDemographics,
)
from scriptloom.crowd.models.submissions import Submission
from scriptloom.crowd.models.tasks import Pool, Task
from scriptloom.crowd.models.workers import Worker

__all__ = [
    "Assignment",
    "Batch",
    "Bonus",
    "Consent",
    "ConsentText",
    "Debrief",
    "Erasure",
    "Lease",
    "LedgerEntry",
    "LinkProblem",
    "ListedWorker",
    "Part",
    "Pool",
    "ProviderTurn",
    "Questionnaire",
    "QuestionnaireReply",
    "Submission",
    "Task",
    "Worker",
    "WorkerDemographics",
]
