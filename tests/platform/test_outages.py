"""A database that cannot take an answer must never look as if it had."""

from threading import Thread

import pytest
from django.db import connection, connections, transaction
from django.test import Client

from scriptloom.annotation.alignment.next_page import current_page
from scriptloom.annotation.models import Answer
from scriptloom.platform.models import Project
from scriptloom.platform.sqlite import base as sqlite
from tests.support.factories import make_asking_study, make_project, make_scenario, visit
from tests.support.site import PATIENCE_SECONDS, free_port

# Every insert of an answer then needs more room than there is.
FILL_DISK = {
    "sqlite": [
        "CREATE TEMP TRIGGER no_room AFTER INSERT ON annotation_answer "
        "BEGIN UPDATE annotation_answer SET choice = zeroblob(50000000); END",
        "PRAGMA max_page_count = 1",
    ],
    "postgresql": [
        "CREATE FUNCTION pg_temp.no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'",
        "CREATE TRIGGER no_room AFTER INSERT ON annotation_answer EXECUTE FUNCTION pg_temp.no_room()",
    ],
}


@pytest.fixture
def send_answer(transactional_db):
    assignment = visit(make_asking_study(make_scenario(make_project())).pool, "W")
    [lease] = current_page(assignment)
    client = Client(raise_request_exception=False)
    return lambda: client.post(f"/visit/{assignment.token}/align/", {f"answer-{lease.pk}": "2"})


def assert_refused_then_stored_once(refused, send_answer):
    assert refused.status_code == 500
    assert "may not have been saved" in refused.text
    assert not Answer.objects.exists()
    assert (send_answer().status_code, Answer.objects.count()) == (302, 1)


def test_full_disk_gives_an_error_page_and_no_acknowledgement(send_answer):
    with connection.cursor() as cursor:
        for statement in FILL_DISK[connection.vendor]:
            cursor.execute(statement)

    refused = send_answer()

    # The trigger and the limit end with their connection.
    connection.close()
    assert "full" in str(refused.exc_info[1])
    assert_refused_then_stored_once(refused, send_answer)


def test_unreachable_database_gives_an_error_page_and_no_acknowledgement(send_answer, client, tmp_path):
    connection.close()
    with pytest.MonkeyPatch.context() as patch:
        if connection.vendor == "sqlite":
            patch.setitem(connection.settings_dict, "NAME", str(tmp_path / "unmounted" / "database"))
        else:
            patch.setitem(connection.settings_dict, "PORT", free_port())
        refused, health = send_answer(), client.get("/healthz")

    assert health.status_code == 503
    assert_refused_then_stored_once(refused, send_answer)


@pytest.mark.parametrize("ending", ["commit", "rollback", "lost connection"])
def test_another_writer_gets_its_turn_however_a_transaction_ends(transactional_db, ending, monkeypatch):
    monkeypatch.setattr(sqlite, "PATIENCE_SECONDS", 3600)
    with transaction.atomic():
        make_project("first")
        if ending == "lost connection":
            connection.close()
        transaction.set_rollback(ending != "commit")

    writer = Thread(target=lambda: (make_project("second"), connections.close_all()), daemon=True)
    writer.start()
    writer.join(PATIENCE_SECONDS)

    kept = {"first", "second"} if ending == "commit" else {"second"}
    assert set(Project.objects.values_list("name", flat=True)) == kept
