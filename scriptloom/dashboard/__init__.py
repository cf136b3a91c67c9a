"""The root URLs, a project's overview, the API's root and the demo."""
