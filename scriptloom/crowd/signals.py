"""What this app tells the apps above it. Each signal is sent inside the transaction of the change."""

from django.dispatch import Signal

# With `worker`, who has just withdrawn, or whose work has just been erased.
work_withdrawn = Signal()
