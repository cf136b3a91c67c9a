"""Word files: what they show, and tracked changes to it."""
