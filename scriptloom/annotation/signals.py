"""What this app tells the apps above it.

Each signal is sent inside the transaction of the change, so a job that a receiver queues commits with it.
"""

from django.dispatch import Signal

# With `track`, which has entered the state `clustering` and stays there until `tracks.open_round` is called.
next_round_needed = Signal()
# With `scenario`, whose ESDs or counted answers have changed outside a round.
scenario_changed = Signal()
# With `scenario`, whose gold events have changed.
gold_changed = Signal()
# With `scenario`, which has its new name already.
scenario_renamed = Signal()
# With `source`, which is about to be deleted, `target`, which has its ESDs, and the `ids` that some of those
# got, by their old ones. A receiver may refuse.
scenarios_joined = Signal()
# With `scenario`, and some of its ESDs `before` and `after` typing errors were corrected.
esds_reworded = Signal()
# With `worker`, whose ESDs and answers are about to be erased, and the `redaction` of their words.
erasing_work = Signal()
