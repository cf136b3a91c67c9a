import pytest

from scriptloom.platform.models import Role
from tests.support.browser import sign_in
from tests.support.routes import ROUTES, full_project

# As long as a file's name or a worker's id can be, with nowhere to break.
LONG_WORD = "Kitchen_routines_pilot_2026_second_wave_final"
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.mark.slow
def test_no_page_scrolls_sideways_on_a_phone(new_page, live_server, mturk, client):
    full = full_project(mturk, LONG_WORD)
    client.force_login(full.members[Role.OWNER])
    page = new_page(viewport={"width": 360, "height": 740})
    sign_in(page, live_server.url, full.members[Role.OWNER])
    too_wide = {}

    for route in ROUTES:
        response = client.get(full.url(route))
        if response.status_code == 200 and b'name="viewport"' in getattr(response, "content", b""):
            page.goto(live_server.url + full.url(route))
            page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
            too_wide[route] = page.evaluate(OVERFLOW)

    assert len(too_wide) > 50
    assert {route: pixels for route, pixels in too_wide.items() if pixels > 0} == {}
