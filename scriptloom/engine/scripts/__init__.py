"""From ESDs and answers to events and their order."""
