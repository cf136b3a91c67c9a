"""Which stories the scenarios cover, and what to collect next."""
