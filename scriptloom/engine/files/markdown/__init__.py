"""Markdown files: their blocks, their prose, and changes to it."""
