"""From events to their order."""
