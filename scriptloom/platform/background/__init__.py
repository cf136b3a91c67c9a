"""Jobs, the two queues and the scheduler."""
