"""Places to split other than relative clauses: one module for each kind, read off the tree."""
