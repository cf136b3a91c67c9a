"""Bringing a provider and our records into line. A process may die at any point, and the next carries on."""
