import pytest

from scriptloom.annotation import scenario_edits
from scriptloom.annotation.imports.undo_effects import undo_effects
from scriptloom.annotation.models import Answer, Esd, Upload
from scriptloom.clustering.corrections import move_steps, rename_event
from scriptloom.clustering.current_script import shown_script
from scriptloom.clustering.inputs import inputs_of
from scriptloom.clustering.runs import restore_run
from scriptloom.platform.errors import RefusedError
from tests.support.factories import TEA, make_asking_study, make_scenario, owner_of
from tests.support.runs import event_with, key, make_run
from tests.support.uploads import FILES, import_files


def test_files_still_land_in_a_renamed_or_joined_or_corrected_scenario(project):
    import_files(project, FILES)
    chai = make_scenario(project, "chai", {"a": ["Stir"]})

    scenario_edits.correct_step(Esd.objects.get(name="b"), 2, "Sip the tea")
    scenario_edits.rename_scenario(project.scenarios.get(name="tea"), "thé")
    scenario_edits.join_scenarios(project.scenarios.get(name="thé"), chai)
    again = import_files(project, FILES)

    assert not any(again.preview["new"].values())
    assert sorted(project.scenarios.get().esds.values_list("name", flat=True)) == ["a", "b", "thé:a"]
    assert Answer.objects.filter(question__scenario=chai).count() == 4


def test_a_renamed_scenarios_script_has_its_name(scenario):
    make_run(scenario)

    scenario_edits.rename_scenario(scenario, " brewing  tea ")

    assert shown_script(scenario).scenario == inputs_of(scenario.runs.get()).scenario.name == "brewing tea"


def test_a_corrected_step_keeps_its_corrections_and_earlier_runs_keep_its_old_text(scenario):
    first = make_run(scenario)
    rename_event(scenario, owner_of(scenario.project), key("a2"), "bubble")

    scenario_edits.correct_step(scenario.esds.get(name="a"), 2, "boil the waters")
    # The model puts it on its own, so only the correction can hold it in its event.
    make_run(scenario, TEA | {"a": TEA["a"] | {"boil the waters": None}})

    first.refresh_from_db()
    assert event_with(scenario, "a2").label == "bubble"
    assert inputs_of(first).scenario.esds[0].steps[1].text == "boil the water"


@pytest.mark.parametrize("text", ["boil the waters", "heat it"])
@pytest.mark.parametrize("made_on", ["old wording", "new wording"])
def test_a_correction_made_after_a_step_was_corrected_holds_in_runs_of_either_wording(
    scenario, made_on, text
):
    runs = {"old wording": make_run(scenario)}
    scenario_edits.correct_step(scenario.esds.get(name="a"), 2, text)
    runs["new wording"] = make_run(scenario, TEA | {"a": TEA["a"] | {text: "boil"}})
    restore_run(runs[made_on])

    move_steps(scenario, owner_of(scenario.project), [key("a3")], key("b5"))

    for run in runs.values():
        restore_run(run)
        assert event_with(scenario, "a3") == event_with(scenario, "b5")


def test_a_correction_holds_in_a_run_from_before_an_import_reworded_its_esd(scenario):
    first = make_run(scenario)
    rows = "".join(f"making tea,a,{number},{text}s\n" for number, text in enumerate(TEA["a"], start=1))
    import_files(scenario.project, {"esds.csv": "scenario,esd,step,text\n" + rows}, on_change="replace")
    make_run(scenario, TEA | {"a": {f"{text}s": event for text, event in TEA["a"].items()}})
    move_steps(scenario, owner_of(scenario.project), [key("a3")], key("b5"))

    restore_run(first)

    assert event_with(scenario, "a3") == event_with(scenario, "b5")


def test_joining_moves_runs_and_corrections_with_the_new_ids(scenario):
    source = make_scenario(scenario.project, "tae")
    for each in (scenario, source):
        make_run(each)
    rename_event(source, owner_of(scenario.project), key("a2"), "bubble")

    scenario_edits.join_scenarios(source, scenario)
    make_run(scenario, TEA | {f"tae:{name}": steps for name, steps in TEA.items()})

    [named] = [event for event in shown_script(scenario).events if event.label == "bubble"]
    assert ("tae:a", 2) in {step.key for step in named.descriptions}
    assert sorted(scenario.runs.values_list("number", flat=True)) == [1, 2, 3]
    restore_run(scenario.runs.get(number=2))
    [named] = [event for event in shown_script(scenario).events if event.label == "bubble"]
    assert {step.esd for step in named.descriptions} == {"tae:a", "tae:b", "tae:c", "tae:d"}


def test_a_scenario_is_deleted_unless_workers_were_put_to_it(scenario):
    import_files(scenario.project, FILES)
    imported = scenario.project.scenarios.get(name="tea")
    make_asking_study(scenario)

    for refused in (
        lambda: scenario_edits.delete_scenario(scenario),
        lambda: scenario_edits.join_scenarios(scenario, imported),
    ):
        with pytest.raises(RefusedError, match="belongs to a study"):
            refused()
    scenario_edits.delete_scenario(imported)

    assert (scenario.project.scenarios.get(), Answer.objects.count()) == (scenario, 0)


def test_an_import_whose_scenario_was_deleted_says_why_there_is_nothing_to_undo(project):
    import_files(project, FILES)
    scenario_edits.delete_scenario(project.scenarios.get())

    [effect] = undo_effects(Upload.objects.get())

    assert effect.endswith("or has been deleted since.")
