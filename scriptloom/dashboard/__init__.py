"""What spans the apps: the root URLs, a project's overview and deletion, exports, the API and the demo."""
