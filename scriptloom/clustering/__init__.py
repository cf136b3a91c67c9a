"""Runs, rounds, reclustering jobs, script pages and editing."""
