"""The site's settings, with Django's own SQLite backend in place of `platform/sqlite`. The options stay."""

from scriptloom.platform.settings import *  # noqa: F403
from scriptloom.platform.settings import DATABASES

DATABASES["default"]["ENGINE"] = "django.db.backends.sqlite3"
