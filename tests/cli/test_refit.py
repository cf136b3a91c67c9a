import json

import pytest
from typer.testing import CliRunner

from scriptloom.cli.main import app
from scriptloom.engine.clauses.weights import read_weights, shipped_weights
from scriptloom.simplification.exports import json_lines, settled_reviews
from scriptloom.simplification.previews import choose
from scriptloom.simplification.refits import best_method, use_shipped_weights, weights_in_use
from scriptloom.simplification.reviews import accept, next_split
from tests.support.documents import ADA, SINGERS, make_document, make_reviewer


def refit(*arguments):
    return CliRunner().invoke(app, ["refit", *map(str, arguments)])


@pytest.fixture
def reviewed(project):
    document, reviewer = make_document(project, SINGERS), make_reviewer(project)
    while split := next_split(document, reviewer):
        accept(split, reviewer, choose(split, 0, split.clause.span[1]))
    return document


def test_exported_reviews_give_weights_that_simplify_reads(reviewed, tmp_path):
    reviews, weights = tmp_path / "reviews.jsonl", tmp_path / "weights.json"
    reviews.write_text(json_lines(settled_reviews(reviewed)), encoding="utf-8-sig", newline="\r\n")

    lines = refit(reviews, "--method", "encoder", "--output", weights).stdout.splitlines()

    assert lines[0] == "Refitted encoder on 12 reviews."
    assert lines[3].split() == ["Refitted,", "held", "out", "100.0%", "100.0%", "100.0%"]
    assert read_weights(weights).method == "encoder"
    assert read_weights(weights) != shipped_weights("encoder")


def test_a_file_of_weights_is_for_hybrid_as_in_the_first_release(project, reviewed, tmp_path):
    refit("--project", project.pk, "--output", tmp_path / "weights.json")

    assert read_weights(tmp_path / "weights.json").method == "hybrid"


def test_the_site_queues_a_refit_once_there_are_enough_reviews(project, owner_client, request):
    page = f"/projects/{project.pk}/documents/model/"
    refits = project.jobs.filter(name="simplification.refit")

    assert "in 10 sentences, and this project has 0." in owner_client.post(page, follow=True).text
    assert not refits.exists()

    request.getfixturevalue("reviewed")
    owner_client.post(page)
    assert refits.count() == 1


def test_the_projects_model_is_replaced_only_when_asked(project, reviewed):
    assert "Nothing was changed" in refit("--project", project.pk).stdout
    assert weights_in_use(project, best_method()) is None

    refit("--project", project.pk, "--replace")
    assert make_document(project, ADA, title="With").refitted

    use_shipped_weights(project)
    assert not make_document(project, ADA, title="Without").refitted


def test_a_project_keeps_its_hybrid_weights_until_others_are_chosen(project, reviewed, monkeypatch):
    monkeypatch.setattr("scriptloom.simplification.refits.accurate_is_installed", lambda: False)

    refit("--project", project.pk, "--method", "hybrid", "--replace")
    before = make_document(project, ADA, title="Before")
    refit("--project", project.pk, "--replace")
    after = make_document(project, ADA, title="After")

    assert [(each.method, each.refitted) for each in (before, after)] == [("hybrid", True), ("encoder", True)]
    assert project.refits.filter(in_use=True).count() == 1


def test_bad_requests_name_their_cause(project, tmp_path):
    path = tmp_path / "reviews.jsonl"
    path.write_text("\n" + json.dumps({"text": ADA, "verdict": "fine"}))

    assert [str(refit(*each).exception) for each in ([], [path, "--replace"], [path], ["--project", 0])] == [
        "name a file of reviews, or a project with --project",
        "--replace needs --project; to save the weights in a file, use --output",
        f'{path}, line 2: "verdict" must be accepted, mended or refused',
        f"there is no project 0; the site has: {project.pk} (Kitchen scripts)",
    ]
