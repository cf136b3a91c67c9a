"""Jobs, the queues and the scheduler."""
