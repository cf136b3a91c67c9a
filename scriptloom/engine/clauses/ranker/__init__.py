"""Small fitted models that rank the antecedents and the ends, for every method but `paper`."""
