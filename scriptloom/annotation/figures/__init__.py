"""Figures for researchers' pages, read in a number of queries that does not grow with the project."""
