import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.source import read_path
from scriptloom.engine.scripts.formats.check_grades import check_grades_to_csv, read_check_grades


def read(folder, text):
    (folder / "grades.csv").write_text(text, encoding="utf-8")
    return read_check_grades(read_path(folder / "grades.csv"))


def test_grades_come_back_as_they_were_written(tmp_path):
    grades = (("=w1", 3, 4), ("w, 2", 0, 0))

    assert read(tmp_path, check_grades_to_csv(grades)) == grades


@pytest.mark.parametrize(
    ("rows", "cause"), [("w,5,4", "more than"), ("w,1,2\nw,1,2", "a row already"), ("w,x,2", "whole number")]
)
def test_a_bad_row_is_refused(tmp_path, rows, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, f"worker,right,checks\n{rows}\n")
