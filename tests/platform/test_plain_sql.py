import pytest

from scriptloom.annotation.models import Esd, Question, Scenario, Study
from scriptloom.crowd.models import Assignment, Batch, Lease, Pool, Task, Worker
from scriptloom.platform.models import Project
from scriptloom.platform.plain_sql import columns, fetch_models
from tests.support.factories import make_asking_study, vote


def typed_values(row):
    return [(value, type(value)) for value in (getattr(row, field.attname) for field in row._meta.fields)]


@pytest.mark.parametrize(
    "model", [Assignment, Batch, Esd, Lease, Pool, Project, Question, Scenario, Study, Task, Worker]
)
def test_a_row_is_read_as_the_orm_reads_it(scenario, model):
    vote(make_asking_study(scenario), "2")
    sql = f"SELECT {columns(found=model)}, 7 FROM {model._meta.db_table} found ORDER BY id LIMIT 1"

    [(row, further)] = fetch_models(sql, [], model)

    assert (typed_values(row), further) == (typed_values(model.objects.earliest("pk")), 7)
