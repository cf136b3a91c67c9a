import json

import docx
import pytest
from typer.testing import CliRunner

from scriptloom import InputError
from scriptloom.cli.main import app
from scriptloom.engine.clauses.weights import Weights
from tests.engine.files.office import pandoc, word_file

ADA = "Ada, who lives in Leeds, sings."
SPLIT = "Ada sings. Ada lives in Leeds."


def run(content, *options, file="-"):
    arguments = ["simplify", str(file), *map(str, options)]
    return CliRunner().invoke(app, arguments, input=content, catch_exceptions=False).stdout_bytes


def objects(content, *options):
    return [json.loads(line) for line in run(content, "--format", "jsonl", *options).decode().splitlines()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_what_is_not_rewritten_keeps_its_bytes(encoding):
    around = "“Café”  \r\n\r\n{}\r\n\tStudents who cheat fail"

    assert run(around.format(ADA).encode(encoding)) == around.format(SPLIT).encode(encoding)


def test_empty_input_gives_empty_output():
    assert (run(b""), objects(b""), objects(b"", "--lines")) == (b"", [], [])


def test_jsonl_lists_each_clause():
    (result,) = objects(ADA)

    assert 0.9 < result["clauses"][0].pop("confidence") <= 1
    clause = {"pronoun": [5, 8], "antecedent": [0, 3], "span": [5, 23], "restrictive": False}
    assert result == {
        "text": ADA,
        "sentences": ["Ada sings.", "Ada lives in Leeds."],
        "clauses": [clause | {"split": True, "reason": None}],
    }


def test_other_kinds_are_split_on_request_and_listed_apart():
    text = "Ada sang, but Bob left; nobody minded."

    (result,) = objects(text, "--split", "relative, semicolon")

    assert run(text) == text.encode()
    assert (result["sentences"], result["clauses"]) == (["Ada sang, but Bob left.", "Nobody minded."], [])
    assert [(each["kind"], each["marker"]) for each in result["constructions"]] == [("semicolon", [22, 23])]


def test_lines_gives_exactly_one_object_for_each_line():
    lines = [f"Hi. {ADA}", "", "  ", "a\u2028b\x0cc", "- item"]

    results = objects("\r\n".join(lines).encode() + b"\r\n", "--lines")

    assert [result["text"] for result in results] == lines
    assert results[0]["clauses"][0]["pronoun"] == [9, 12]


def test_a_word_file_comes_out_as_text(tmp_path):
    document = docx.Document()
    document.add_paragraph(ADA)
    document.save(tmp_path / "ada.docx")

    assert run(None, file=tmp_path / "ada.docx") == f"{SPLIT}\n".encode()


def test_weights_from_a_file_are_used_with_their_own_method(tmp_path):
    (tmp_path / "weights.json").write_text(json.dumps(Weights("hybrid").to_json()))

    (result,) = objects(ADA, "--weights", tmp_path / "weights.json")

    assert result["clauses"][0]["confidence"] == 0.5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{\n,", "weights.json, line 2: this is not JSON"),
        ("[]", "weights.json: these are not weights for relative clauses"),
        ('{"method": "hybrid", "format": 9}', "have format 9, not 1"),
        (
            '{"method": "hybrid", "format": 1, "antecedent": {"a": NaN}}',
            "must give a number for each feature",
        ),
        (json.dumps(Weights("paper").to_json()), "are for the method paper, not hybrid"),
    ],
)
def test_bad_weights_are_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "weights.json").write_text(content)

    with pytest.raises(InputError, match=message):
        run(ADA, "--method", "hybrid", "--weights", tmp_path / "weights.json")


def said(content, *options):
    return CliRunner().invoke(app, ["simplify", "-", *options], input=content).stderr


def test_a_word_file_comes_back_with_tracked_or_accepted_changes():
    content, simplified = word_file(ADA), run(ADA).decode()

    tracked, accepted = run(content, "--format", "docx"), run(content, "--format", "docx", "--accept-changes")

    assert (pandoc(tracked, "reject"), pandoc(tracked, "accept")) == (ADA, simplified)
    assert pandoc(accepted, "reject") == simplified != ADA


def test_only_a_word_file_can_be_written_as_one():
    with pytest.raises(InputError, match="--format docx changes a Word file"):
        run(ADA, "--format", "docx")


def test_piped_markdown_is_recognised():
    around = f"---\ntitle: {ADA}\n---\n\n{{}}\n"

    assert run(around.format(ADA)).decode() == around.format(run(ADA).decode())


def test_diff_shows_just_the_changed_sentences():
    assert run(f"It rained. {ADA}", "--format", "diff").decode() == f"- {ADA}\n+ {run(ADA).decode()}\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (
            f"It rained. {ADA}",
            "Split 1 of 2 sentences; mean length 4.0 words before, 2.7 after; 0 held back.",
        ),
        (f"# {ADA}", "1 held back (1 because the sentence is a heading)."),
        ("It rained.", "of a kind that is split. --split all looks for more than relative clauses."),
        ("", "Nothing was split: there is no prose to read."),
    ],
)
def test_the_command_ends_with_one_line_on_what_was_done(text, line):
    (summary,) = said(text).splitlines()

    assert summary.endswith(line)


def test_more_kinds_are_not_suggested_to_one_who_chose_them():
    assert said("It rained.", "--split", "all").endswith("a kind that is split.\n")
