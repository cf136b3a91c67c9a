import pytest

from scriptloom.annotation.imports import contents, uploads
from scriptloom.annotation.models import Answer, Esd, Question, Scenario, Upload, UploadedFile
from scriptloom.annotation.scenarios import gold_events
from scriptloom.crowd.models import Worker
from scriptloom.engine.errors import InputError
from scriptloom.platform.errors import RefusedError
from scriptloom.platform.models import Job
from tests.support.factories import make_asking_study, make_project, vote
from tests.support.uploads import ANSWER_HEADER, ANSWERS, ESDS, FILES, GOLD, import_files, preview_of

NOTHING = {"scenarios": 0, "esds": 0, "answers": 0, "gold": 0}


def esd_texts():
    return {(esd.scenario.name, esd.name): esd.steps[0][1] for esd in Esd.objects.all()}


def outcomes():
    return list(Question.objects.order_by("source_step").values_list("state", "accepted"))


def test_a_preview_counts_what_would_be_added_and_adds_nothing(project):
    upload = preview_of(project, FILES)

    assert upload.preview["new"] == {"scenarios": 1, "esds": 2, "answers": 4, "gold": 3}
    assert [file["kind"] for file in upload.preview["files"]] == ["esds", "answers", "gold"]
    assert (Scenario.with_staged.count(), Worker.objects.count()) == (0, 0)


def test_an_import_stores_esds_settled_questions_and_gold_and_forgets_the_files(project):
    import_files(project, FILES)

    scenario = project.scenarios.get()
    assert scenario.esds.get(name="b").steps == [[1, "Heat water"], [2, "Sip the thé"]]
    assert outcomes() == [("accepted", "1"), ("unsettled", "")]
    assert gold_events(scenario) == {("a", 1): "boil", ("b", 1): "boil", ("b", 2): None}
    assert scenario.gold_origin == "Uploaded"
    assert Job.objects.get(state="waiting").arguments == {"scenario_id": scenario.pk}
    assert not UploadedFile.objects.exists()


def test_importing_again_adds_nothing_whatever_the_order_of_the_files(project):
    files = FILES | {"more.csv": ESDS.replace("water", "milk"), "tae.txt": "Stir"}
    import_files(project, files, {"tae": "tea"})
    before = esd_texts()

    again = import_files(project, {name: files[name] for name in ("tae.txt", "more.csv", "esds.csv")})
    once_more = import_files(project, files)

    assert again.preview["new"] == once_more.preview["new"] == NOTHING
    assert once_more.preview["known"] == {"esds": 5, "answers": 4, "gold": 3}
    assert (esd_texts(), Answer.objects.count()) == (before, 4)


def test_every_bad_file_is_named_with_line_and_cause_and_nothing_is_stored(project):
    with pytest.raises(InputError) as refusal:
        preview_of(project, FILES | {"b.csv": ESDS + "tea,c,x,Stir\n", "c.csv": "", "d.csv": ANSWER_HEADER})

    assert str(refusal.value).splitlines() == [
        "b.csv, line 6: step must be a whole number from 0 to 999999, not 'x'",
        "c.csv, line 1: the file is empty",
        "d.csv, line 1: the file has no answers",
    ]
    assert not Upload.objects.exists()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "Choose at least one file"),
        ({f"{number}.txt": "Boil" for number in range(uploads.MAX_FILES + 1)}, "limit for one upload"),
        ({"a.csv": ESDS + "".join(f"s{n},a,1,x\n" for n in range(contents.MAX_SCENARIOS))}, "501 scenarios"),
        ({"novel.txt": "A line\n" * 201}, "201 steps"),
        (FILES | {"other.csv": GOLD.replace("boil", "heat")}, "other.csv, line 2: .* placed twice"),
    ],
)
def test_an_upload_that_cannot_be_used_as_a_whole_is_refused(project, files, message):
    with pytest.raises((InputError, RefusedError), match=message):
        preview_of(project, files)


def test_joined_scenarios_keep_the_ids_of_the_one_that_keeps_its_name(project):
    import_files(project, {"tae.txt": "Stir", "tea.txt": "Boil"}, {"tae": " tea "})

    assert esd_texts() == {("tea", "1"): "Boil", ("tea", "tae:1"): "Stir"}


def test_a_misspelt_name_gets_a_suggestion(project):
    files = {
        "brewnig some tea.txt": "Stir",
        "brewing some tea.txt": "Boil\n\nSip",
        "brewing some teas.txt": "Wait",
    }

    rows = preview_of(project, files).preview["scenarios"]

    assert [row["similar"] for row in rows] == ["", "", "brewing some tea"]


@pytest.mark.parametrize("names", [{"tea": " "}, {"tea": "a" * 201}, {"jam": "tea"}])
def test_an_unusable_name_is_refused(project, names):
    with pytest.raises(RefusedError):
        uploads.rename_scenarios(preview_of(project, FILES), names)


def test_answers_and_gold_follow_their_esds_through_a_renaming_and_a_prefix(project):
    import_files(project, {"first.csv": ESDS.replace("tea", "chai").replace("water", "milk")})

    import_files(project, FILES, {"tea": "chai"})

    assert set(Question.objects.values_list("source_esd__name", "target_esd__name")) == {("esds:a", "esds:b")}
    assert gold_events(project.scenarios.get())["esds:a", 1] == "boil"


def test_rows_that_name_what_is_unknown_are_left_out_and_counted(project):
    files = FILES | {"answers.csv": ANSWERS + "tea,a,1,z,w1,1\n", "gold.csv": GOLD + "tea,a,9,boil\n"}

    assert import_files(project, files).preview["warnings"] == [
        "left out 1 answer with an unknown ESD or step, such as ESD 'z' of 'tea'",
        "left out the gold events of 1 unknown step, such as step 9 of ESD 'a' of 'tea'",
    ]


def test_a_workers_last_answer_counts_within_a_file_and_across_uploads(project):
    import_files(project, FILES)

    later = "tea,a,1,b,w3,2\ntea,a,2,b,w2,1\ntea,a,2,b,w2,none\ntea,a,2,b,w3,after_2\n"
    import_files(project, {"later.csv": ANSWER_HEADER + later})

    assert outcomes() == [("unsettled", ""), ("accepted", "none")]


def test_imported_answers_settle_a_question_that_is_being_asked(scenario):
    study = make_asking_study(scenario, [("a", 2, "b")])
    vote(study, "2")

    import_files(scenario.project, {"a.csv": ANSWER_HEADER + "making tea,a,2,b,x,2\nmaking tea,a,2,b,y,2\n"})

    question = Question.objects.get()
    assert (question.state, question.accepted, question.task.open) == ("accepted", "2", False)


def test_an_answer_given_on_the_site_is_never_overwritten(scenario):
    vote(make_asking_study(scenario, [("a", 2, "b")]), "2")
    pseudonym = Worker.objects.get().pseudonym

    upload = import_files(scenario.project, {"a.csv": f"{ANSWER_HEADER}making tea,a,2,b,{pseudonym},3\n"})

    assert Answer.objects.get().choice == "2"
    assert len(upload.preview["warnings"]) == 1


def test_an_excluded_workers_answers_are_set_aside(project):
    import_files(project, {"e.csv": ESDS, "a.csv": ANSWER_HEADER + "tea,b,1,a,w1,1\n"})
    Worker.objects.update(exclusion="researcher")

    import_files(project, {"a.csv": ANSWERS})

    assert Answer.objects.filter(state="set aside").count() == 2
    assert not Question.objects.filter(state="accepted").exists()


def test_simulated_answers_come_only_into_a_rehearsal_and_stay_labelled(project):
    files = {"e.csv": ESDS, "a.csv": ANSWER_HEADER + "tea,a,1,b,simulated-0123456789,1\n"}

    with pytest.raises(RefusedError, match="marked as a rehearsal"):
        preview_of(project, files)
    import_files(make_project(rehearsal=True), files)

    assert Worker.objects.get().simulated


def test_confirming_twice_starts_one_job_and_ends_renaming_and_discarding(project):
    upload = preview_of(project, FILES)

    assert uploads.start_import(upload) == uploads.start_import(Upload.objects.get())
    with pytest.raises(RefusedError, match="no longer be renamed"):
        uploads.rename_scenarios(upload, {"tea": "chai"})
    with pytest.raises(RefusedError, match="no longer be discarded"):
        uploads.discard_upload(upload)


@pytest.mark.parametrize(
    "name", ["tea (1).txt", "tea - Copy.txt", "tea(1-12).txt", "tea_May 3, 2024_10.15.txt"]
)
def test_another_download_of_a_file_is_a_corrected_file(project, name):
    import_files(project, {"tea.txt": "Boil\nSip"}, names={"tea": "making tea"})

    preview = preview_of(project, {name: "Heat\nPour\nDrink"}).preview

    assert (preview["scenarios"][0]["target"], preview["changed"]["count"]) == ("making tea", 1)


def test_an_address_as_an_id_is_stored_as_a_pseudonym_that_later_files_find(project):
    files = {"e.csv": "scenario,esd,step,text\ntea,ann@example.org,1,Boil\ntea,b,1,Heat\n"}
    import_files(project, files)

    later = import_files(project, files | {"g.csv": "scenario,esd,step,event\ntea,ann@example.org,1,boil\n"})
    alone = preview_of(project, {"g.csv": "scenario,esd,step,event\ntea,ann@example.org,1,boil\n"})

    assert (later.preview["new"]["esds"], later.preview["new"]["gold"], alone.preview["known"]["gold"]) == (
        0,
        1,
        1,
    )
    assert project.scenarios.get().esds.exclude(name="b").get().name.startswith("person-")


def test_an_address_within_a_packed_answer_is_never_stored(project):
    packed = '"[{""steps"":[""Boil"",""Sip""],""email"":""ann@example.org"",""ip"":""192.0.2.1""}]"'
    header = "AssignmentId,WorkerId,AssignmentStatus,Input.scenario,Answer.taskAnswers"

    upload = preview_of(project, {"batch.csv": f"{header}\nA1,W1,Submitted,tea,{packed}\n"})

    stored = str((bytes(upload.files.get().content), upload.preview))
    assert upload.preview["scenarios"][0]["sample"] == ["Boil", "Sip"]
    assert "example.org" not in stored
    assert "192.0.2" not in stored
