from scriptloom.coverage.models import Sample
from scriptloom.coverage.samples import MATCH
from scriptloom.coverage.suggestions import suggest_scenarios
from scriptloom.platform.background.registry import Queue, job
from scriptloom.platform.models import Job


@job(MATCH, Queue.HEAVY, memory_advice="Use a sample of fewer stories.")
def match(job: Job, sample_id: int) -> None:
    if sample := Sample.objects.filter(pk=sample_id, state=Sample.State.MATCHING).first():
        suggest_scenarios(sample, job.report)
