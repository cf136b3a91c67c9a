"""From steps and answers to events, by the `adaptive` method or the published one."""
