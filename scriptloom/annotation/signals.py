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
