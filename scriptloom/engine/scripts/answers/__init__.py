"""What workers say about steps: their choices, their agreement, and a simulated worker."""
