"""The site's settings, with a throw-away home. `DATABASE_URL` runs the tests on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["SCRIPTLOOM_HOME"] = tempfile.mkdtemp(prefix="scriptloom-test-")
os.environ.pop("SCRIPTLOOM_URL", None)
atexit.register(shutil.rmtree, os.environ["SCRIPTLOOM_HOME"], ignore_errors=True)

from scriptloom.platform.settings import *  # noqa: E402, F403
from scriptloom.platform.settings import DATABASES, HOME  # noqa: E402

# A file, not memory, so that other processes can share the test database.
if DATABASES["default"]["ENGINE"].endswith("sqlite"):
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF"

# Tests either run the waiting jobs themselves or start the real site, which has a real broker.
BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
