"""Having workers write ESDs: targets, writing, flags and replacing."""
