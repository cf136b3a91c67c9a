import docx
import pytest

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.scripts.formats import read_esds
from tests.engine.files.office import saved

TEA = ["Boil the water", "Pour it", "Sip"]


def read(name, content):
    reading = read_esds([SourceFile(name, content.encode() if isinstance(content, str) else content)])
    return [[step.text for step in esd.steps] for esd in reading.value[0].esds], reading.warnings


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "---\ntitle: Tea\n---\n\n![Tea](t.png)\n\n1. Boil the water\n2. Pour it\n3. Sip ![](s.png)"),
        ("a.md", "1. Boil the\nwater\n1. *Pour* [it](http://example.org)\n1. ~~Gulp~~ Sip\n\n```\ncode\n```"),
        ("a.md", "**Step 1:** Boil the water\n\n**Step 2**: Pour it\n\n**Step 4:** Sip\n<!-- done -->"),
        ("a.md", "- Boil the water\n\n- [x] Pour it\n\n- Sip"),
        ("a.md", "Tea\n===\n\n    1. Boil the water\n    2. Pour it\n    3. Sip"),
        ("a.md", "Boil the water\nPour it\nSip\n---"),
        ("a.txt", "1. Boil the\n   water\n\n3. Pour it\n\n4.\tSip\n5. N/A"),
        ("a.md", "1. Boil the water\n2. Pour it\n\nNow wait.\n\n3. Sip"),
        ("a.md", "- Ann\n  1. Boil the water\n  2. Pour it\n  3. Sip"),
        ("a.txt", "Name: Ann\nTask: tea\nStep 1, Boil the water\nStep 2, Pour it\nStep 3, Sip"),
        ("a.md", "# Tea\n## Step 1: Boil the water\nUse a kettle.\n## Step 2\n\nPour it\n## Step 3: Sip"),
        ("a.md", "**Ingredients:**\n\n- tea\n- water\n\n1. Boil the water\n2. Pour it\n3. Sip"),
        ("a.md", "| Name | Description |\n|-|-|\n| tea | black |\n\n- Boil the water\n- Pour it\n- Sip"),
        ("a.md", "<ol>\n<li>Boil the water</li>\n<li><b>Pour</b> it\n<li>Sip</li>\n</ol>"),
        ("a.txt", "Step 1\nBoil the water\n\nStep 2:\nPour it\n\nStep 3\nSip"),
        ("a.txt", "---\ntitle: Tea\n---\nParticipant 1:\nBoil the water\nPour it\nSip"),
        ("a.txt", "Tea\n===\n1 Boil the water\n2 Pour it\n3 Sip"),
        ("a.txt", "i. Boil the water\nii. Pour it\niii. Sip"),
        ("a.txt", "1. Boil the water 2. Pour it 3. Sip"),
        ("a.txt", "1\tBoil the water\n2\tPour it\n3\tSip"),
    ],
)
def test_lists_as_people_write_them_read_alike(name, text):
    assert read(name, text)[0] == [TEA]


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_what_is_no_step_is_left_out_with_a_warning(name):
    text = "My way.\n\n## Ingredients\n- tea\n- water\n\n## Method\n"
    text += "1. Boil the water\n   - fresh\n2. Pour it\n3. Sip"

    assert read(name, text) == (
        [TEA],
        (
            f"{name}: left out 1 line around a list, as a title or remark: 'My way.'",
            f"{name}: left out 1 item nested within a step: 'fresh'",
            f"{name}: left out 2 lines under a heading for ingredients, equipment or notes: 'tea'",
        ),
    )


def test_bullets_with_blank_lines_between_them_are_one_list_under_each_heading():
    bullets = "".join(f"- {step}\n\n" for step in TEA)

    assert read("a.md", f"# Ann\n\n{bullets}# Bo\n\n{bullets}")[0] == [TEA, TEA]


@pytest.mark.parametrize("text", ["who  order  text\nann  1      Sip", '"who" "text"\n"ann" "Sip it"'])
def test_a_table_with_spaces_between_its_columns_is_no_list(text):
    with pytest.raises(InputError, match="only spaces between its columns"):
        read("a.txt", text)


def test_steps_with_commas_are_no_table():
    steps = ["Get a cup, a spoon, and tea", "Boil water, then wait", "Sip"]

    assert read("a.txt", "\n".join(steps))[0] == [steps]


def test_each_list_of_a_word_file_is_an_esd():
    document = docx.Document()
    document.add_heading("Tea")
    for title in ("Ann's way", "Bo's way"):
        document.add_paragraph(title)
        for step in TEA:
            document.add_paragraph(step, style="List Number")

    assert read("tea.docx", saved(document))[0] == [TEA, TEA]

    document.add_table(1, 2)
    with pytest.raises(InputError, match="the Word file has a table"):
        read("tea.docx", saved(document))
