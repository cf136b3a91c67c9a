import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.stories import read_stories


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Ann sat, and read.\r\n\r\nBo ran.\r\n"),
        ("a.csv", 'story,Text\n1,"Ann sat, and read."\n2,Bo ran.\n'),
        ("a.csv", 'Story\n"Ann sat, and read."\nBo ran.\n'),
        ("a.csv", "text\nAnn sat, and read.\nBo ran.\n"),
        ("a.jsonl", '{"id": 1, "text": "Ann sat, and read."}\n{"id": 2, "text": "Bo ran."}\n'),
        ("standard input", '{"text": "Ann sat, and read."}\n{"text": "Bo ran."}\n'),
    ],
)
def test_stories_read_alike_in_every_format(name, text):
    assert read_stories(SourceFile(name, text.encode())) == ["Ann sat, and read.", "Bo ran."]


def test_a_table_of_no_stories_is_refused():
    with pytest.raises(InputError, match="the file has no stories"):
        read_stories(SourceFile("a.csv", b"text\n"))
