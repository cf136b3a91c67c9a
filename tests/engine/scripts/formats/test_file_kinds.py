import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts.formats import detect_kind


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.csv", b"Scenario;ESD;Step;Text", "esds"),
        ("a.txt", b"Boil\nPour", "esds"),
        ("a.xml", b"<scripts><script/></scripts>", "esds"),
        ("a.xml", b"<scripts><label/></scripts>", "gold"),
        ("a.csv", b"scenario,esd,step,event", "gold"),
        ("a.csv", b"scenario,esd,step,text,event", "gold"),
        ("a.txt", b"scenario\tsource_esd\tsource_step\ttarget_esd\tworker\tanswer", "answers"),
        ("a.csv", b"Scenario,workerId,lhs_script,rhs_script,lhs_item,result", "answers"),
    ],
)
def test_the_content_tells_the_kind(name, content, kind):
    assert detect_kind(SourceFile(name, content)) == kind


def test_the_error_names_what_the_nearest_kind_lacks():
    with pytest.raises(InputError, match="the header has no column 'worker'"):
        detect_kind(SourceFile("a.csv", b"scenario,source_esd,source_step,target_esd,answer"))
