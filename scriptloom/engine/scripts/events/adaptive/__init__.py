"""The default method: sentence vectors and context, with answers as evidence."""
