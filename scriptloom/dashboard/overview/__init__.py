"""What a project's overview shows, gathered from every app."""
