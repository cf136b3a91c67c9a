"""What a process does before it touches the site: find its home folder and its settings."""

import fcntl
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO
from urllib.parse import parse_qsl, urlencode
from urllib.request import getproxies_environment
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from platformdirs import user_data_path

from scriptloom.engine.errors import ScriptloomError


def home_folder() -> Path:
    """Where the site keeps its state. It holds personal data, so only its owner may enter."""
    chosen = os.environ.get("SCRIPTLOOM_HOME")
    home = Path(chosen).expanduser().resolve() if chosen else user_data_path("scriptloom")
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ScriptloomError(f"SCRIPTLOOM_HOME cannot be {home}: {error.strerror}.") from None
    return home


def lock_home() -> IO[str]:
    """Keep other sites, and restores, out of the home folder while the returned file is open."""
    home = home_folder()
    lock = (home / "serve.lock").open("w")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        raise ScriptloomError(f"A site is already running on {home}. Stop it first.") from None
    return lock


def stored_secret_key(home: Path) -> str:
    path = home / "secret_key"
    if not path.exists():
        # Linking a finished file into place lets processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text().strip()


def use_settings() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "scriptloom.platform.settings")


def start_django() -> None:
    import django

    use_settings()
    django.setup()


def ignore_system_proxy() -> None:
    """For a forked process, which macOS may kill when it asks the system for its proxy.

    httpx, boto3 and huggingface_hub all ask through urllib, which asks only if no proxy variable is set.
    """
    if not getproxies_environment():
        os.environ["no_proxy"] = "*"


def positive_setting(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip() or str(default)
    if not text.isdecimal() or len(text) > 8 or int(text) < 1:
        raise ScriptloomError(f"{variable} must be a whole number from 1 to 99999999, not {text!r}.")
    return int(text)


def with_certificate_check(url: str) -> str:
    """Celery checks no certificate unless the address says so. What the operator wrote there stands."""
    if not url.lower().startswith("rediss://"):
        return url
    address, _, query = url.partition("?")
    options = {"ssl_cert_reqs": "required"} | dict(parse_qsl(query))
    if options["ssl_cert_reqs"] not in ("none", "CERT_NONE"):
        options.setdefault("ssl_check_hostname", "true")
    return f"{address}?{urlencode(options)}"


def time_zone_setting() -> str:
    name = os.environ.get("SCRIPTLOOM_TIME_ZONE", "").strip() or "UTC"
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ScriptloomError(f"SCRIPTLOOM_TIME_ZONE must be like Europe/Berlin, not {name!r}.") from None
    return name
