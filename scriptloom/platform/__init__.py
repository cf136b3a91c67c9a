"""Settings, Celery, accounts, projects and roles, background jobs."""
