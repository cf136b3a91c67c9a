"""Shortcuts for tests that speak to a provider directly."""

from urllib.parse import parse_qsl, urlsplit

from scriptloom.crowd.providers.values import PartSpec

REASON = (
    "The steps that you wrote describe a different activity from the one that was asked for, in every line."
)


def make_spec(provider, **changes):
    values = {
        "key": "scriptloom-part-1",
        "title": "Describe an activity",
        "description": "Write <5> short steps & more.",
        "url": "http://127.0.0.1/enter/",
        "reward": 150,
        "places": 3,
        "minutes": 10,
        "minutes_allowed": 40,
        "code": "K7Q2M9",
        "exclusion_list": provider.exclusion_list("scriptloom-excluded"),
    }
    return PartSpec(**values | changes)


def publish(provider, **changes):
    part = provider.create(make_spec(provider, **changes))
    provider.open(part)
    return part


def submitted(fake, worker="AWORKER1", code="K7Q2M9"):
    submission, _ = fake.accept(worker)
    fake.submit(submission, code)
    return submission


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))
