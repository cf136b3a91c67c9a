import pytest

from scriptloom.annotation.models import Esd
from scriptloom.crowd.workers import recognise_worker
from tests.support.batch_results import results_file
from tests.support.factories import make_scenario
from tests.support.uploads import ESDS, import_files, preview_of

MTURK_LIST = results_file({"Input.scenario": "tea", "Answer.taskAnswers": '[{"steps": ["Boil", "Sip"]}]'})


@pytest.mark.parametrize(
    ("name", "content", "stored"),
    [
        ("a.csv", "scenario,esd,step,text\ntea,a,1,1. Boil\ntea,a,2,N/A", {"a": ["1. Boil", "N/A"]}),
        ("a.csv", 'scenario,esd,step,text\ntea,a,1,"Boil\nSip"', {"a": ["Boil\nSip"]}),
        ("a.csv", MTURK_LIST.content, {"3A1": ["['Boil', 'Sip']"]}),
        ("tea.md", "**Step 1:** Boil\n**Step 2:** Sip", {"1": ["**Step 1:** Boil", "**Step 2:** Sip"]}),
        ("tea.md", "---\na: b\n---\n1. Boil\n   it\n2. Sip", {"1": ["a: b"], "2": ["Boil", "it", "Sip"]}),
        ("tea.txt", "1. Boil\n\n3. Sip", {"1": ["Boil"], "2": ["Sip"]}),
    ],
    ids=range(6),
)
def test_a_file_that_an_earlier_release_read_differently_still_adds_nothing(project, name, content, stored):
    make_scenario(project, "tea", stored)

    import_files(project, {name: content})

    assert {esd.name: esd.texts for esd in Esd.objects.all()} == stored


def test_mturks_file_keeps_each_author_as_the_worker_who_would_come_from_there(project):
    import_files(project, {"batch.csv": MTURK_LIST.content})

    assert Esd.objects.get().author == recognise_worker(project, "mturk", "AWORKER1")


def test_a_providers_id_does_not_become_an_esds_id(project):
    for _ in range(2):
        import_files(project, {"tea.csv": "PROLIFIC_PID,Step 1,Step 2\n5f3a,Boil,Sip"})

    assert Esd.objects.get().name == recognise_worker(project, "prolific", "5f3a").pseudonym


def test_an_id_that_looks_like_a_stored_one_gets_a_warning(project):
    import_files(project, {"a.csv": ESDS})

    [warning] = preview_of(project, {"b.csv": "scenario,esd,step,text\ntea,A.,1,Stir"}).preview["warnings"]

    assert "the ids 'a' and 'A.' make two ESDs" in warning
