"""A project as files for a data archive: what must stay out of them, and making their scripts again."""
