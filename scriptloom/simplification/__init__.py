"""Documents, their splits, and the review of those."""
