"""Written ESDs, made through the product's services. The examples are model-written."""

from datetime import timedelta

from django.utils import timezone

from scriptloom.annotation.collection.written_esds import current_writing, save_draft, submit_draft
from tests.support.factories import visit

CAR = ["fill a bucket", "hose down the car", "sponge the doors", "rinse off the soap", "dry the windows"]
OTHER_CAR = ["get the hose", "wet the car", "scrub with soap", "clean the wheels", "wax the paint"]


def write_esd(collection, worker_id, steps=CAR, *, seconds=90, pasted=0):
    assignment = visit(collection.pool, worker_id)
    writing = current_writing(assignment)
    writing.started_at = timezone.now() - timedelta(seconds=seconds)
    save_draft(writing, "\n".join(steps), pasted=pasted)
    submit_draft(assignment, writing)
    return writing.esd
