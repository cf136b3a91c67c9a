"""What the dashboard shows, read in a number of queries that does not grow with the project."""
