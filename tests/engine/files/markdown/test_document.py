import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scriptloom.engine.files.changes import Change
from scriptloom.engine.files.documents import obstacle
from scriptloom.engine.files.markdown.document import MarkdownDocument
from scriptloom.engine.files.markdown.parser import markdown_parser

ADA = "Ada, who lives in Leeds, sings."
SPLIT = "Ada sings. Ada lives in Leeds."


def whole(document, text):
    return Change(0, document.text.index("\n\n") if "\n\n" in document.text else len(document.text) - 1, text)


@pytest.mark.parametrize(
    "block",
    [
        "---\ntitle: {}\n---",
        "+++\n\na = '{}'\n+++",
        "    {}",
        "````\n```\n{}\n````",
        "<p>{}</p>",
        "a|b\n-|-\n{}|c",
        "$$\n{}\n$$",
    ],
)
def test_what_is_not_prose_is_not_read(block):
    assert MarkdownDocument(block.format(ADA) + "\n\n![A map, which is old](a.png)").text == "[picture]\n"


@pytest.mark.parametrize(
    ("source", "text", "written"),
    [
        ("Run `a.b()`, which ends.", "Run `a.b()`. A.b ends.", "Run `a.b()`. `a.b()` ends."),
        (
            "The __old__ *map*, which tore, is lost.",
            "The old map is lost. This map tore.",
            "The __old__ *map* is lost. This *map* tore.",
        ),
        (
            'See [Ada](a_(b) "t"), who sings.',
            "See Ada. Ada sings.",
            'See [Ada](a_(b) "t"). [Ada](a_(b) "t") sings.',
        ),
        (
            "See [Ada Quill][a], who sings.\n\n[a]: b",
            "See Ada Quill. Quill sings.",
            "See [Ada Quill][a]. Quill sings.\n\n[a]: b",
        ),
        (f"***{ADA}***", SPLIT, f"***{SPLIT}***"),
        ("Ada, who lives in <b>Leeds</b>, sings.", SPLIT, "Ada sings. Ada lives in <b>Leeds</b>."),
        (
            "> 1. [x] Ada, who\r\n>    lives in Leeds, sings.",
            SPLIT,
            "> 1. [x] Ada sings.\r\n>    Ada lives in Leeds.",
        ),
        (
            "A &amp; B, which \\*won, left.",
            "A & B left. It *won *all*.",
            "A &amp; B left. It \\*won \\*all\\*.",
        ),
        (f"[^1]: {ADA}", SPLIT, f"[^1]: {SPLIT}"),
    ],
)
def test_words_keep_their_markup(source, text, written):
    document = MarkdownDocument(source)

    assert "".join(document.text_with([whole(document, text)])) == written


@pytest.mark.parametrize(
    ("source", "text", "reason"),
    [
        ("Ada, who lives in [Leeds, sings](a).", SPLIT, "the split would cut a link"),
        ("Ada, *who lives in Leeds*, sings.", SPLIT, "the split would cut emphasis"),
        ("Ada, who lives in Leeds, sings.[^1]", SPLIT, "the split would cut or lose a note"),
        (f"{ADA}\n===", SPLIT, "the sentence is a heading"),
        ("Ada, who won, got 1.", "1. Ada won.", "the split would change what the Markdown means"),
    ],
)
def test_a_split_that_would_do_damage_is_refused_with_the_reason(source, text, reason):
    document = MarkdownDocument(source)

    assert obstacle(document, whole(document, text)) == reason


WORDS = [
    "Ada",
    "sings,",
    "*a map*",
    "**b**",
    "`c  d`",
    "[e *f*](g)",
    "![h](i)",
    "<j>",
    "<u>k</u>",
    "&lt;",
    "\\*",
    "*",
    "_",
]
WORDS += [
    "[",
    "[](l)",
    "<http://m.n>",
    "$o$",
    "[^p]",
    "^[q]",
    "~~r~~",
    "1.",
    "-",
    "#",
    "|",
    "\t",
    "\n",
    "  \n",
    "\r\n> ",
]
BLOCKS = st.tuples(
    st.sampled_from(["", "> ", "- ", "1.\t", "  - > ", "# ", "    ", "[^n]: "]),
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=7).map(" ".join),
).map("".join)


def tree_of(source):
    return [(token.type, token.level) for token in markdown_parser().parse(source)]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(BLOCKS, min_size=1, max_size=3).map("\n\n".join), st.data())
def test_the_tree_of_blocks_survives_any_wording(source, data):
    document = MarkdownDocument(source)
    assert "".join(document.text_with([])) == source
    old = document.text.partition("\n")[0].rstrip()
    if not old or old[0].isspace():
        return
    change = Change(0, len(old), " ".join(data.draw(st.permutations([*old.split(), "So"]))))
    if obstacle(document, change):
        return

    written = "".join(document.text_with([change]))

    assert tree_of(written) == tree_of(source)
    assert MarkdownDocument(written).text.split() == (change.text + document.text[len(old) :]).split()


@pytest.mark.parametrize("before", ["\u00a0\n", "# Title\r\n\r\n\u3000\r\n\u00a0\r\n", "> \u00a0\n> "])
def test_a_line_of_unusual_spaces_above_a_paragraph_does_not_shift_the_change(before):
    document = MarkdownDocument(f"{before}We met Ada, who sings.\n")
    start = document.text.index("We met")

    written = document.text_with([Change(start, start + 22, "We met Ada. Ada sings.")])

    assert "".join(written) == f"{before}We met Ada. Ada sings.\n"
