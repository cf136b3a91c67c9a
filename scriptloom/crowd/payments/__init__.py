"""What people decide about recruiting and pay. It is stored here, and carried out by `reconciliation`."""
