import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts.formats import esds_to_csv, esds_to_xml, read_esds
from scriptloom.engine.scripts.values import Esd, Scenario, Step

HEADER = "scenario,esd,step,text\n"


def esd(name, *texts):
    return Esd(name, tuple(Step(number, text) for number, text in enumerate(texts, 1)))


def read(name, text):
    return read_esds([SourceFile(name, text.encode())])


TEA = Scenario("making tea", (esd("1", "Boil water", "Pour"), esd("2", "Find a café", "Order")))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.csv",
            HEADER + "making tea,1,2,Pour\nmaking  tea,2.0,1,Find a café\nmaking tea,1,1,Boil water\n"
            "making tea,2,2,Order\nmaking tea,1,2,Pour\n",
        ),
        ("a.txt", esds_to_csv([TEA]).replace(",", "\t")),
        ("folder/making_tea.txt", "\nBoil water\r\nPour\r\n \r\n\r\nFind a café\r\nOrder"),
        ("making tea.txt", "1. Boil water\n2) Pour\n\n• Find a café\n- Order\n"),
        ("making tea.txt", "1.Boil water\n2.\tPour\nStep 1: Find a café\n(2) Order\n"),
        ("making tea.md", "# Tea\n1. Boil water\n\n2. Pour\n\n---\n* Find a café\n* Order\n"),
        ("making tea.txt", "Ann's way\n1. Boil water\n2. Pour\n\nBo's way\na) Find a café\nb) Order\n"),
        (
            "making_tea_GOOD.xml",
            '<scripts><script id="1"><item slot="1" text="Boil water "/>'
            '<item slot="2" text="Pour"/></script>'
            '<script id="2"><item slot="1" text="Find a café"/><item slot="2" text="Order"/>'
            "</script></scripts>",
        ),
    ],
    ids=range(8),
)
def test_every_format_gives_the_same_scenario(name, text):
    assert read(name, text).value == [TEA]


@pytest.mark.parametrize(
    "text", ["2 eggs go in", "1.5 cups", "2-3 minutes", "10:30 leave", "-5 is cold", "911", "*gently* stir"]
)
def test_a_step_that_only_looks_like_a_list_item_stays_whole(text):
    assert read("a.txt", text).value[0].esds == (esd("1", text),)


def test_double_spaced_text_gets_a_warning():
    assert read("a.txt", "Boil\n\nPour\n").warnings == (
        "a.txt: every ESD has just one step, because a blank line starts a new ESD",
    )


def test_descript_ids_hold_the_source_and_slots_keep_their_gaps():
    xml = '<scripts><script id="0" source="2"><item slot="2" original="Boil"/>'
    xml += '<item slot="5" original="Pour"/></script></scripts>'

    assert read("tea.pilot.xml", xml).value == [
        Scenario("tea", (Esd("2-0", (Step(2, "Boil"), Step(5, "Pour"))),))
    ]


def test_a_repeated_slot_is_renumbered_with_a_warning():
    xml = '<scripts>\n<script id="a">'
    xml += '<item slot="4" text="Boil"/><item slot="4" text="Pour"/></script></scripts>'

    reading = read("tea.xml", xml)

    assert reading.value[0].esds == (esd("a", "Boil", "Pour"),)
    assert reading.warnings == (
        "tea.xml, line 2: ESD 'a' repeats a slot or has one out of order; its steps were renumbered from 1",
    )


def test_files_of_one_scenario_are_joined_and_clashing_ids_get_a_prefix():
    files = [
        SourceFile("tea.txt", b"Boil"),
        SourceFile("more.csv", f"{HEADER}tea,1,1,Pour\ntea,2,1,Sip".encode()),
    ]

    reading = read_esds(files)

    assert reading.value == [Scenario("tea", (esd("1", "Boil"), esd("more:1", "Pour"), esd("2", "Sip")))]
    assert reading.warnings == (
        "tea: 1 ESD from 'more' got a prefix because the id was taken: '1' is now 'more:1'",
    )


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", HEADER, "line 1: the file has no steps"),
        (
            "a.csv",
            HEADER + "tea,a,1,Boil\ntea,a,1,Pour",
            "line 3: step 1 of ESD 'a' has two texts: 'Pour' here and 'Boil' on line 2",
        ),
        ("a.txt", "scenario\tesd\tstep\ttxt\ntea\ta\t1\tBoil", "line 1: the header has no column 'text'"),
        ("a.xml", "<scripts>\n<script id='1'>\n</scripts>", "line 3: this is not valid XML"),
        ("a.xml", "<scripts>\n<script id='1'><item slot='1'/></script></scripts>", "line 2: text is empty"),
        ("a.xml", "<scripts><label event='a'/></scripts>", "line 1: this file holds gold events"),
        ("a.xml", "<html><body/></html>", "line 1: expected <script> within <html>"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_line_and_cause(name, text, message):
    with pytest.raises(InputError, match=f"^{name}, {message}"):
        read(name, text)


@pytest.mark.parametrize(("name", "write"), [("x.csv", lambda s: esds_to_csv([s])), ("x.xml", esds_to_xml)])
def test_exported_esds_come_back_unchanged(name, write):
    scenario = Scenario(
        "=a_b/<é>", (esd("2-13", '=SUM(1) & "<b>"', "お茶 🍵"), esd("-x", "two\nlines", "'=1"))
    )

    assert read(name, write(scenario)).value == [scenario]
