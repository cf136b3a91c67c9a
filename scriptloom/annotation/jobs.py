from scriptloom.annotation.alignment.rounds import close_due_rounds
from scriptloom.platform.background.registry import chore

chore("annotation.close_due_rounds", seconds=5)(close_due_rounds)
