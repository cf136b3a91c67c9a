"""The `scriptloom` command."""
