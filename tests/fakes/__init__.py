"""Stand-ins for the outside services, spoken to over HTTP on loopback by the real clients."""
