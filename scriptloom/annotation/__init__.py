"""Scenarios, ESD collection, alignment questions and answers, quality checks."""
