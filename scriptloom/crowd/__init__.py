"""Tasks and leases, workers, consent, batches, assignments and payments. It knows nothing of ESDs."""
