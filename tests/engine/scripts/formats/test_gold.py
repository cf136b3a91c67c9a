import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts.formats import gold_to_csv, read_gold, read_pairs
from scriptloom.engine.scripts.values import GoldStep, LabelledPair, StepKey

GOLD = [GoldStep("tea", "1-4", 2, "boil"), GoldStep("tea", "2-4", 1, None)]
PAIRS = b"scenario,first_esd,first_step,second_esd,second_step,relation,holds\n"


@pytest.mark.parametrize("outside", ["other_sing", "UnRelEv", "UnrelEv", "RelNScrEv"])
def test_descript_marks_steps_outside_the_script_by_their_label(outside):
    xml = (
        '<scripts><label event="boil"><item source="1" script="4" slot="2"/></label>'
        f'<label event="{outside}"><item source="2" script="4" slot="1"/></label></scripts>'
    )

    assert read_gold([SourceFile("tea.new.xml", xml.encode())]).value == GOLD


def test_exported_gold_comes_back_unchanged():
    assert read_gold([SourceFile("g.csv", gold_to_csv(GOLD).encode())]).value == GOLD


def test_a_step_in_two_events_is_refused():
    with pytest.raises(InputError, match="line 3: step 1 of ESD 'a' is placed twice: 'boil' and outside"):
        read_gold([SourceFile("g.csv", b"scenario,esd,step,event\ntea,a,1,boil\ntea,a,1,\n")])


@pytest.mark.parametrize(
    ("cell", "holds"), [(b"Yes", True), (b"no", False), (b"TRUE", True), (b"0.0", False)]
)
def test_pairs_are_read(cell, holds):
    assert read_pairs([SourceFile("p.csv", PAIRS + b"tea,a,1,b,2,Precedes," + cell)]).value == [
        LabelledPair("tea", StepKey("a", 1), StepKey("b", 2), "precedes", holds)
    ]


@pytest.mark.parametrize(
    ("cells", "cause"), [(b"follows,yes", "relation must be"), (b"precedes,maybe", "holds must be")]
)
def test_a_pair_of_no_known_form_is_refused(cells, cause):
    with pytest.raises(InputError, match=f"line 2: {cause}"):
        read_pairs([SourceFile("p.csv", PAIRS + b"tea,a,1,b,2," + cells)])
