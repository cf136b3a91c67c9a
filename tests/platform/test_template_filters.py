import re
from datetime import UTC, datetime

import pytest
from django.conf import settings
from django.utils import timezone
from django.utils.html import strip_tags

from scriptloom.platform.template_filters import day, moment

LATE = datetime(2026, 7, 1, 23, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("zone", "shown"),
    [
        ("UTC", "1 Jul 2026, 23:30 UTC"),
        ("Europe/Berlin", "2 Jul 2026, 01:30 CEST"),
        ("Asia/Dubai", "2 Jul 2026, 03:30 UTC+04"),
    ],
)
def test_without_javascript_a_time_names_the_sites_zone(zone, shown):
    with timezone.override(zone):
        assert strip_tags(moment(LATE)) == shown
        assert strip_tags(day(LATE)) == shown.partition(",")[0]


def test_no_page_shows_a_time_without_its_zone():
    templates = (settings.PACKAGE / "templates").rglob("*.html")
    unnamed = re.compile(r"_at(\|(date|time)\b| }})")
    assert [path.name for path in templates if unnamed.search(path.read_text())] == []
