from scriptloom.platform.background.queueing import recover_lost_jobs
from scriptloom.platform.background.registry import chore

chore("platform.recover_lost_jobs", seconds=5)(recover_lost_jobs)
