"""Stories: one a line in plain text, or one a row in a table."""

from scriptloom.engine.files.archives import is_archive
from scriptloom.engine.files.limits import MAX_STORY_LENGTH
from scriptloom.engine.files.records import Record
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.tables import TABLE_SUFFIXES, read_table
from scriptloom.engine.files.text import read_text


def read_stories(file: SourceFile) -> list[str]:
    """The stories in the file's order. A table has them in a column `text`, or else `story`."""
    if _is_table(file):
        table = read_table(file, ["text"], ["story"])
        stories = [record.text(table.layout[0], limit=MAX_STORY_LENGTH) for record in table.records]
    else:
        lines = enumerate(read_text(file).split("\n"), 1)
        records = (Record(file.name, number, {"story": line}) for number, line in lines)
        stories = [story for record in records if (story := record.optional("story", limit=MAX_STORY_LENGTH))]
    if not stories:
        raise file.error("the file has no stories", 1)
    return stories


def _is_table(file: SourceFile) -> bool:
    if file.suffix in TABLE_SUFFIXES or is_archive(file):
        return True
    return not file.suffix and read_text(file).lstrip().startswith('{"')
