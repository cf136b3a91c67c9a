"""Scripts of everyday activities from a crowd, and simpler sentences."""
