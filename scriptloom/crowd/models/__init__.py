from scriptloom.crowd.models.assignments import Assignment
from scriptloom.crowd.models.batches import Batch
from scriptloom.crowd.models.leases import Lease
from scriptloom.crowd.models.tasks import Pool, Task
from scriptloom.crowd.models.workers import Worker

__all__ = ["Assignment", "Batch", "Lease", "Pool", "Task", "Worker"]
