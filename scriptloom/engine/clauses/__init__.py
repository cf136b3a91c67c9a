"""From a relative clause to a sentence of its own."""
