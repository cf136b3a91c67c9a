"""Independent verdicts by members, their agreement, and adjudication."""
