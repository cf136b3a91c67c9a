"""Scripts applied to stories."""
