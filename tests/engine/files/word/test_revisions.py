import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from scriptloom.engine.files.changes import Change
from scriptloom.engine.files.documents import obstacle
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.word.document import WordDocument
from tests.engine.files.office import pandoc, run, with_part, word_body

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
BODY = "word/document.xml"
SPLIT = "Ada sings. Ada lives in Leeds."
EQUATION = "<m:oMath><m:r><m:t>n</m:t></m:r></m:oMath>"
EMOJI = (
    '<w:r><mc:AlternateContent><mc:Choice Requires="se" xmlns:se="urn:symex"><se:symEx se:char="1F60A"/>'
    "</mc:Choice><mc:Fallback><w:t>😊</w:t></mc:Fallback></mc:AlternateContent></w:r>"
)


def link(text):
    return f'<w:hyperlink w:anchor="a">{run(text)}</w:hyperlink>'


def field(text):
    begin, separate, end = (f'<w:fldChar w:fldCharType="{kind}"/>' for kind in ("begin", "separate", "end"))
    return f"<w:r>{begin}<w:instrText>AUTHOR</w:instrText>{separate}</w:r>{run(text)}<w:r>{end}</w:r>"


def commented(text):
    return f'<w:commentRangeStart w:id="1"/>{run(text)}<w:commentRangeEnd w:id="1"/>'


def inserted(text):
    return f'<w:ins w:id="2" w:author="Ada">{run(text)}</w:ins>'


def control(content, properties=""):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def opened(content):
    return WordDocument(SourceFile("a.docx", content))


def paragraph(content):
    return opened(word_body(f"<w:p>{content}</w:p>"))


def whole(document, text):
    return Change(0, len(document.text) - 1, text)


def body_of(content):
    return etree.fromstring(zipfile.ZipFile(io.BytesIO(content)).read(BODY))


def found(content, path):
    return body_of(content).xpath(path, namespaces={"w": W})


def rejected(content):
    """The file without our changes."""
    body = body_of(content)
    for revision in body.xpath("//*[@w:author='Scriptloom']", namespaces={"w": W}):
        for text in revision.iter(f"{{{W}}}delText"):
            text.tag = f"{{{W}}}t"
        at, parent = revision.getparent().index(revision), revision.getparent()
        parent[at : at + 1] = list(revision) if revision.tag.endswith("del") else []
    return with_part(content, BODY, lambda _: etree.tostring(body))


@pytest.mark.parametrize(
    ("content", "text", "before", "after"),
    [
        (
            run("Ada, who lives in Le")
            + run("eds", "<w:i/>")
            + run(", ")
            + run("sings", "<w:b/>")
            + run("."),
            SPLIT,
            "Ada, who lives in Le*eds*, **sings**.",
            "Ada **sings**. Ada lives in Le*eds*.",
        ),
        (
            run("The ") + run("Argo", "<w:i/>") + run(", which is old, sank."),
            "The Argo sank. This Argo was ancient.",
            "The *Argo*, which is old, sank.",
            "The *Argo* sank. This *Argo* was ancient.",
        ),
        (
            run("We met ") + link("Ada") + run(", who sings."),
            "We met Ada. Ada sings.",
            "We met [Ada](#a), who sings.",
            "We met [Ada](#a). Ada sings.",
        ),
        (
            run("It, which took 10")
            + run("6", '<w:vertAlign w:val="superscript"/>')
            + run(" days, is ")
            + EQUATION
            + run("."),
            "It is [equation]. It took 10⁶ days.",
            "It, which took 10^6^ days, is $n$.",
            "It is $n$. It took 10^6^ days.",
        ),
    ],
)
def test_pandoc_finds_the_original_on_rejecting_and_the_split_on_accepting(content, text, before, after):
    document = paragraph(content)
    tracked, accepted = (document.file_with([whole(document, text)], tracked=each) for each in (True, False))

    assert pandoc(tracked, "reject") == before
    assert pandoc(tracked, "accept") == pandoc(accepted, "reject") == after


def test_only_what_changes_is_touched():
    original = word_body(f"<w:p>{run('We met Ada, who sings. It rained.')}</w:p>")

    tracked = opened(original).file_with([Change(0, 22, "We met Ada. She sings.")], tracked=True)

    assert (found(tracked, "//w:delText/text()"), found(tracked, "//w:ins//w:t/text()")) == (
        [", who"],
        [". She"],
    )
    old, new = (zipfile.ZipFile(io.BytesIO(each)) for each in (original, tracked))
    assert [name for name in old.namelist() if old.read(name) != new.read(name)] == [BODY]
    assert opened(original).file_with([], tracked=True) == original


@pytest.mark.parametrize(
    ("wrap", "what"),
    [(link, "a link"), (field, "a field"), (commented, "a comment's range"), (inserted, "a tracked change")],
)
def test_a_split_that_would_cut_something_is_refused_with_the_reason(wrap, what):
    document = paragraph(run("Ada, who lives in ") + wrap("Leeds, sings") + run("."))

    assert obstacle(document, whole(document, SPLIT)) == f"the split would cut or move {what}"


def test_a_heading_is_left_alone():
    document = paragraph(
        '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' + run("Ada, who lives in Leeds, sings.")
    )

    assert obstacle(document, whole(document, SPLIT)) == "the sentence is a heading"


def test_a_split_within_the_authors_insertion_leaves_that_theirs():
    document = paragraph(inserted("We met Ada, who sings."))

    tracked = document.file_with([whole(document, "We met Ada. She sings.")], tracked=True)

    assert "".join(found(tracked, "//w:ins[@w:author='Ada']//text()")) == "We met Ada, who sings."
    assert found(tracked, "//w:ins//w:ins") == []
    assert pandoc(tracked, "accept") == "We met Ada. She sings."


def test_both_copies_of_a_text_box_change():
    box = (
        f"<w:pict><w:txbxContent><w:p>{run('Ada, who lives in Leeds, sings.')}</w:p></w:txbxContent></w:pict>"
    )
    forms = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    document = paragraph(f"<w:r><mc:AlternateContent>{forms}</mc:AlternateContent></w:r>")

    accepted = document.file_with([whole(document, SPLIT)], tracked=False)

    assert ["".join(each.itertext()) for each in found(accepted, "//w:txbxContent")] == [SPLIT, SPLIT]


@pytest.mark.parametrize("properties", ['<w:dataBinding w:xpath="/a"/>', '<w:lock w:val="contentLocked"/>'])
def test_a_content_control_that_is_bound_or_locked_is_left_alone(properties):
    sentence = run("Ada, who lives in Leeds, sings.")
    plain = f"<w:p>{sentence}</w:p>"
    body = f"<w:p>{control(sentence, properties)}</w:p>{control(plain, properties)}{control(plain)}"
    document = opened(word_body(body))

    reasons = [obstacle(document, Change(start, start + 31, SPLIT)) for start in (0, 33, 66)]

    assert ["locked or filled in by Word" in (each or "") for each in reasons] == [True, True, False]
    assert not reasons[2]


def test_an_emoji_is_read_and_moves_with_its_words():
    document = paragraph(run("Ada, who likes ") + EMOJI + run(", sings in Leeds on most days."))
    text = "Ada sings in Leeds on most days. Ada likes 😊."

    accepted = document.file_with([whole(document, text)], tracked=False)

    assert (document.warnings(), opened(accepted).text) == ([], f"{text}\n")


def test_a_strict_file_stays_strict():
    strict = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
    content = word_body(f"<w:p>{run('Ada, who lives in Leeds, sings.')}</w:p>")
    document = opened(with_part(content, BODY, lambda xml: xml.replace(W.encode(), strict)))

    tracked = document.file_with([whole(document, SPLIT)], tracked=True)

    assert opened(tracked).text == f"{SPLIT}\n"
    assert W.encode() not in etree.tostring(body_of(tracked))


PARTS = [
    *(run(text) for text in ("Ada ", "who", ", ", "Le", "eds ", ". ")),
    run("sings ", "<w:b/>"),
    run("2", '<w:vertAlign w:val="subscript"/>'),
    run("Q", '<w:vertAlign w:val="superscript"/>'),
    run("hidden", "<w:vanish/>"),
    '<w:r><w:t>a</w:t><w:tab/><w:t>b</w:t><w:sym w:font="Symbol" w:char="F06D"/></w:r>',
    link("the map"),
    field("May"),
    commented("old"),
    inserted("new"),
    EQUATION,
    EMOJI,
    f'<w:proofErr w:type="spellStart"/>{run("Byr")}<w:proofErr w:type="spellEnd"/>',
    f'<w:smartTag w:element="place"><w:smartTagPr/>{run("York ")}</w:smartTag>',
    f'<w:bookmarkStart w:id="3" w:name="here"/>{run("there ")}<w:bookmarkEnd w:id="3"/>',
    '<w:del w:id="4" w:author="Ada"><w:r><w:delText>gone</w:delText></w:r></w:del>',
    '<w:r><w:footnoteReference w:id="1"/></w:r>',
    "<w:r><w:t>one </w:t><w:lastRenderedPageBreak/><w:t>two </w:t></w:r>",
    control(run("a name ")),
]
# Nearly all of the file is styles, which are slow to unpack.
EMPTY = word_body("<w:p/>")
for part in ("word/styles.xml", "word/stylesWithEffects.xml"):
    EMPTY = with_part(EMPTY, part, lambda _: b"<styles/>")


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=8), st.data())
def test_any_wording_is_refused_or_can_be_accepted_and_rejected(parts, data):
    content = f"<w:p>{''.join(parts)}{run(' end')}</w:p>".encode()
    document = opened(with_part(EMPTY, BODY, lambda xml: xml.replace(b"<w:p/>", content)))
    words = data.draw(st.permutations([*document.text.split(), "So"]))
    change = whole(document, " ".join(words))
    if obstacle(document, change):
        return

    tracked, accepted = (document.file_with([change], tracked=each) for each in (True, False))

    assert opened(tracked).text == opened(accepted).text == f"{change.text}\n"
    assert opened(rejected(tracked)).text == document.text
    ids = found(tracked, "//*[@w:author='Scriptloom']/@w:id")
    assert len(set(ids)) == len(ids)
    assert "".join(found(tracked, "//w:hyperlink//text()")) == "the map" * parts.count(link("the map"))


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u2009"])
@pytest.mark.parametrize("written", [run, link])
def test_an_unusual_space_between_words_that_stay_is_not_touched(written, space):
    name = f"Dr.{space}Patel"
    document = paragraph(written(name) + run(", who sings, left."))

    content = document.file_with([whole(document, f"{name} left. {name} sings.")], tracked=True)

    assert space not in "".join(found(content, "//w:delText/text()"))
    assert opened(content).text == f"{name} left. {name} sings.\n"
