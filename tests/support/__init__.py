"""Factories and fixtures that tests of several apps share."""
