"""A study's progress and scores, read in a number of queries that does not grow with the project."""
