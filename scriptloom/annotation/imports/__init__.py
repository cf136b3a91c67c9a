"""Bringing ESDs, answers and gold events from files into a project. `uploads` is the way in."""
