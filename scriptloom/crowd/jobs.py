from scriptloom.crowd.assignments import expire_assignments
from scriptloom.crowd.leasing import expire_leases
from scriptloom.platform.background.registry import chore

chore("crowd.expire_leases", seconds=5)(expire_leases)
chore("crowd.expire_assignments", seconds=15)(expire_assignments)
