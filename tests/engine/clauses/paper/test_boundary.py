import pytest

from scriptloom.engine.clauses.paper.boundary import find_end
from tests.engine.clauses.marked import first_clause


@pytest.mark.parametrize(
    ("text", "last", "rule"),
    [
        ("We met Ada, who lives in Leeds.", "Leeds", "no comma"),
        ("Ada, who knows Bob, a baker, has left.", "baker", "end"),
        ("Ada, who left early, taking the keys, was rude.", "keys", "end"),
        ("Ada, who owns a big, old house that leaks, was here.", "leaks", "end"),
        ("Ada, who lives in Leeds, and who sings, was here.", "Leeds", "end"),
        ("We met Ada, who lives in Leeds, where it rains.", "rains", "go on"),
        ("We met Ada, who owns a farm, which is large.", "large", "go on"),
        ("We met Ada, who owns a farm, but we left early.", "farm", "undecided"),
    ],
)
def test_each_comma_is_judged_by_what_follows_it(text, last, rule):
    words, opening = first_clause(text)

    boundary = find_end(words, opening)

    assert (words[boundary.last].text, boundary.rule) == (last, rule)
