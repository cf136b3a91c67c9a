"""Asking the crowd about steps: studies, their questions, answers and checks."""
