"""What `doctor` checks, and how to fix each thing."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from django.conf import settings
from django.db import connection

from scriptloom.crowd.providers.base import ProviderError
from scriptloom.crowd.providers.registry import PROFILES, get_provider
from scriptloom.engine.errors import ScriptloomError
from scriptloom.engine.language.models import CACHE_VARIABLE, DEFAULT_MODELS, find_model
from scriptloom.platform.background.broker import app
from scriptloom.platform.background.heartbeat import is_served
from scriptloom.platform.background.registry import Queue
from scriptloom.platform.database import pending_migrations
from scriptloom.platform.template_filters import money


class Status(StrEnum):
    OK = "ok"
    NOTE = "note"
    FAIL = "FAIL"


@dataclass(frozen=True, slots=True)
class Finding:
    status: Status
    subject: str
    detail: str


def diagnose() -> Iterator[Finding]:
    yield (database := _database())
    yield _broker()
    if database.status == Status.OK:
        yield from map(_worker, Queue)
    yield from _models()
    yield from (_provider(name) for name in PROFILES if name != "link")


def _database() -> Finding:
    try:
        pending = pending_migrations()
    except ScriptloomError as error:
        advice = "Check DATABASE_URL and that its server runs; restore a backup if the file is damaged."
        return Finding(Status.FAIL, "Database", f"{error} {advice}")
    if pending:
        advice = "Run `scriptloom serve` or `scriptloom migrate`."
        return Finding(Status.FAIL, "Database", f"{pending} migrations are yet to run. {advice}")
    return Finding(Status.OK, "Database", f"{connection.display_name}, {connection.settings_dict['NAME']}")


def _broker() -> Finding:
    if settings.BROKER_URL.startswith("sqla+") and not settings.BROKER_FILE.exists():
        return Finding(Status.FAIL, "Broker", "It has no file yet. Run `scriptloom serve`, or set REDIS_URL.")
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            broker.default_channel.queue_declare(Queue.QUICK.value)
            return Finding(Status.OK, "Broker", broker.as_uri())
    except Exception as error:  # Each kind of broker raises its own exception classes.
        if "certificate verify failed" in str(error):
            advice = "Check the host in REDIS_URL; for an authority of your own, add ?ssl_ca_certs=FILE."
            return Finding(Status.FAIL, "Broker", f"Its certificate is not trusted. {advice}")
        advice = "Check REDIS_URL and that Redis runs; without it, restart `scriptloom serve`."
        return Finding(Status.FAIL, "Broker", f"It does not answer ({type(error).__name__}). {advice}")


def _worker(queue: Queue) -> Finding:
    subject = f"Celery worker, {queue} queue"
    if is_served(queue):
        return Finding(Status.OK, subject, "It takes work.")
    if queue == Queue.ROUNDS:
        advice = "Start one (docs/deployment.md), or rounds wait behind documents and imports."
        return Finding(Status.NOTE, subject, f"No sign of life in the last half minute. {advice}")
    advice = "Run `scriptloom serve`, or start this worker and the scheduler (docs/deployment.md)."
    return Finding(Status.FAIL, subject, f"No sign of life in the last half minute. {advice}")


def _models() -> Iterator[Finding]:
    for model in DEFAULT_MODELS:
        if folder := find_model(model):
            yield Finding(Status.OK, f"Model {model.name}", str(folder))
        else:
            advice = (
                f"Its {model.megabytes} MB download on first use; offline, set {CACHE_VARIABLE} to a copy."
            )
            yield Finding(Status.NOTE, f"Model {model.name}", f"Not here yet. {advice}")


def _provider(name: str) -> Finding:
    subject = PROFILES[name].label
    try:
        provider = get_provider(name)
    except ProviderError as error:
        return Finding(Status.NOTE, subject, f"{error} To recruit there, see docs/{name}.md.")
    try:
        balance = provider.balance()
    except ProviderError as error:
        return Finding(Status.FAIL, subject, f"{error} Check the settings in docs/{name}.md.")
    return Finding(Status.OK, subject, f"The balance is {money(balance.available, balance.currency)}.")
