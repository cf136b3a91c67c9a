import pytest
from playwright.sync_api import expect

from scriptloom.annotation.models import Question
from scriptloom.annotation.scenarios import gold_events
from scriptloom.clustering.inputs import inputs_of
from scriptloom.clustering.job_requests import request_run
from scriptloom.clustering.models import DraftStep
from scriptloom.clustering.runs import current_run
from tests.support.browser import sign_in
from tests.support.factories import TEA, make_asking_study, make_project, make_scenario, owner_of
from tests.support.jobs import run_jobs
from tests.support.runs import event_with, make_run


@pytest.fixture
def scenario(page, live_server):
    project = make_project()
    sign_in(page, live_server.url, owner_of(project))
    return make_scenario(project)


def press(page, *keys):
    for name in keys:
        page.keyboard.press(name)


def enter_on(page, control):
    """Reach the control by Tab alone, and press it."""
    for _ in range(60):
        if control.evaluate("node => node === document.activeElement"):
            with page.expect_navigation():
                return press(page, "Enter")
        press(page, "Tab")
    return pytest.fail("Tab does not reach the control.")


def test_corrections_are_kept_through_a_reclustering(page, live_server, scenario):
    make_run(scenario)
    page.goto(live_server.url + scenario.get_absolute_url())
    graph, panel = page.get_by_role("group", name="The script of"), page.locator("#panel")

    def open_event(label):
        graph.get_by_role("link", name=label).click()
        expect(panel.get_by_role("heading")).to_have_text(label)

    def submit(button, outcome):
        with page.expect_navigation():
            panel.get_by_role("button", name=button).click()
        expect(page.get_by_role("status")).to_contain_text(outcome)

    def use_tool(tool, field, other):
        panel.get_by_text(tool, exact=True).click()
        panel.get_by_label(field).select_option(label=other)

    open_event("drink the tea")
    panel.get_by_text("Rename").click()
    panel.get_by_label("New name").fill("savour")
    submit("Save the name", "Renamed “drink the tea” to “savour”.")
    use_tool("Order", "The other event", "boil water")
    submit("Set the order", "Put “savour” before “boil water”.")
    open_event("boil water")
    use_tool("Order", "The other event", "savour")
    submit("Set the order", "would form a cycle")
    open_event("stir in some milk")
    panel.get_by_label("Tick “add milk”").check()
    panel.get_by_label("Move to").select_option(label="savour")
    submit("Move there", "Moved “add milk”")
    page.get_by_label("Search").fill("sister")
    panel.get_by_role("link", name="call my sister").last.click()
    panel.get_by_text("Correct this step").click()
    submit("Mark as outside", "Marked “call my sister” as outside the script.")

    page.get_by_role("button", name="Recluster").click()
    expect(page.get_by_text("Waiting to be clustered")).to_be_visible()
    run_jobs()

    expect(page.get_by_role("link", name="Run 2")).to_be_visible()
    open_event("savour")
    expect(panel.get_by_role("link", name="add milk")).to_be_visible()
    script = current_run(scenario).script
    assert [edit.kind for edit in inputs_of(current_run(scenario)).corrections.edits] == [
        "rename",
        "order",
        "move",
        "outside",
    ]
    assert (event_with(scenario, "b4").id, event_with(scenario, "a2").id) in script.precedes
    assert [event.label for event in script.events if event.outside] == ["call my sister"]


def test_suggestions_are_decided_by_one_key_each(page, live_server, scenario):
    boiling_apart = {
        esd: {text: esd + event if event == "boil" else event for text, event in steps.items()}
        for esd, steps in TEA.items()
    }
    make_run(scenario, boiling_apart)
    page.goto(live_server.url + scenario.get_absolute_url())
    question = page.locator("#panel h3").first
    first = question.inner_text()

    with page.expect_navigation():
        press(page, "d")
    expect(page.get_by_text(first)).to_have_count(0)
    page.get_by_role("button", name="Undo the last dismissal").click()
    expect(question).to_have_text(first)
    page.wait_for_load_state()
    with page.expect_navigation():
        press(page, "a")

    expect(page.get_by_role("status")).to_contain_text("Merged “boil")
    assert (scenario.corrections.count(), scenario.dismissals.count()) == (1, 0)


def test_new_runs_appear_by_themselves_and_spare_what_is_being_typed(page, live_server, scenario):
    request_run(scenario)
    page.goto(live_server.url + scenario.get_absolute_url())
    expect(page.get_by_text("The first script is on its way")).to_be_visible()
    make_run(scenario)
    graph = page.get_by_role("group", name="The script of")

    graph.get_by_role("link", name="boil water").click()
    page.get_by_text("Rename").click()
    page.get_by_label("New name").fill("half a na")
    scenario.esds.filter(name="c").update(excluded=True)
    make_run(scenario)

    expect(graph.get_by_role("link", name="stir in some milk")).to_have_count(0)
    expect(page.get_by_label("New name")).to_have_value("half a na")


def test_questions_are_adjudicated_by_keyboard(page, live_server, scenario):
    make_asking_study(scenario, [("a", 2, "b"), ("a", 3, "b"), ("a", 5, "c")])
    Question.objects.update(state="unsettled")
    page.goto(f"{live_server.url}{scenario.get_absolute_url()}questions/")
    enter_on(page, page.get_by_role("link", name="Adjudicate 3"))

    for keys, next_heading in [
        (["s"], "put a tea bag in a mug"),
        (["4", "Enter"], "drink the tea"),
        (["u"], "put a tea bag in a mug"),
        (["n", "Enter"], "drink the tea"),
        (["ArrowUp", "Enter"], "boil the water"),
        (["1", "ArrowDown", "Enter"], "No question is unsettled"),
    ]:
        with page.expect_navigation():
            press(page, *keys)
        expect(page.get_by_role("heading", name=next_heading)).to_be_visible()

    assert list(Question.objects.order_by("pk").values_list("verdict", flat=True)) == ["2", "none", "5"]


def test_gold_is_sorted_by_keyboard_and_survives_leaving(page, live_server, scenario):
    scenario.esds.filter(name__in=["b", "c"]).delete()
    gold_page = f"{live_server.url}{scenario.get_absolute_url()}gold/"
    page.goto(gold_page)
    enter_on(page, page.get_by_role("button", name="Start sorting"))

    expect(page.get_by_role("combobox")).to_be_focused()
    page.keyboard.type("fill\nboil\n\n")
    expect(page.get_by_text("Draft saved.")).to_be_visible()
    page.goto(gold_page)
    enter_on(page, page.get_by_role("link", name="Go on sorting"))
    expect(page.get_by_role("combobox", name="pour the water")).to_be_focused()
    page.keyboard.type("pour\ndrink\nfi\n")
    press(page, "ArrowDown", "Enter", "Control+z", "ArrowDown", "ArrowDown")
    page.once("dialog", lambda dialog: dialog.accept("heat"))
    press(page, "F2")
    page.keyboard.type("heat\ntea bag\n-dri\n")
    enter_on(page, page.get_by_role("button", name="Save 2 finished ESDs as gold"))

    expect(page.get_by_text("starting from nothing")).to_be_visible()
    bag = "put a tea bag in a mug"
    assert list(gold_events(scenario).values()) == [
        *["fill", "heat", bag, "pour", "drink"],
        *["fill", "heat", bag, None, "drink"],
    ]


def test_sorting_goes_on_while_the_site_is_unreachable(page, live_server, scenario):
    make_run(scenario)
    page.goto(f"{live_server.url}{scenario.get_absolute_url()}gold/")
    page.get_by_label("Run 1").check()
    with page.expect_navigation():
        page.get_by_role("button", name="Start sorting").click()

    page.context.set_offline(True)
    press(page, "Enter", "Enter")
    expect(page.get_by_text("Not saved.")).to_be_visible()
    page.context.set_offline(False)
    press(page, "Enter")

    expect(page.get_by_text("Draft saved.")).to_be_visible()
    placed = DraftStep.objects.filter(placed=True).order_by("pk")
    labels = [event_with(scenario, name).label for name in ("a1", "a2", "a3")]
    assert [step.event for step in placed] == labels
