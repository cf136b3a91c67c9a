"""Amazon Mechanical Turk, and endpoints that speak its API."""
