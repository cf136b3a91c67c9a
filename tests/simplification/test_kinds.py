"""Splits of every kind, and analysing a document again. The examples are model-written."""

from django.urls import reverse

from scriptloom.engine.clauses.values import KINDS
from scriptloom.simplification.documents import request_reanalysis
from scriptloom.simplification.exports import every_review, settled_reviews, simplified_text
from scriptloom.simplification.figures import Tally, figures_of
from scriptloom.simplification.missed_clauses import mark_missed
from scriptloom.simplification.refits import reviews_of
from scriptloom.simplification.reviews import accept, next_split, refuse
from tests.support.documents import ADA, FERRY, RAIN, RAIN_SPLIT, held, make_document, split_in
from tests.support.jobs import run_jobs


def reanalysed(document, kinds):
    request_reanalysis(document, kinds)
    run_jobs()
    document.refresh_from_db()


def test_a_new_document_has_all_kinds_unless_some_are_unticked(project, owner_client):
    url, form = reverse("simplification:add", args=[project.pk]), {"reviews_wanted": 1, "sample_share": 20}
    assert owner_client.get(url).text.count(" checked") == len(KINDS)

    owner_client.post(url, {**form, "text": RAIN})
    owner_client.post(url, {**form, "text": ADA, "kinds_offered": True, "kinds": ["semicolon"]})
    none = owner_client.post(url, {**form, "text": FERRY, "kinds_offered": True})

    assert [each.kinds for each in project.documents.order_by("pk")] == [list(KINDS), ["semicolon"]]
    assert "Tick at least one kind" in none.text


def test_another_kind_is_reviewed_counted_and_exported_but_refits_nothing(project, owner_client):
    document = make_document(project, RAIN, kinds=KINDS)
    url = reverse("simplification:review", args=[project.pk, document.panel_id])
    screen = owner_client.get(url)
    split = screen.context["split"]

    owner_client.post(url, {"split": split.pk, "end": split.clause.span[1]})

    assert "Restrictive clause" not in screen.text
    assert simplified_text(document) == RAIN_SPLIT
    assert figures_of(document).kinds == {"Coordinated clauses": Tally(1, 1, 0, 0)}
    assert [(each["kind"], RAIN[slice(*each["pronoun"])]) for each in settled_reviews(document)] == [
        ("coordination", "but")
    ]
    assert reviews_of(project) == []


def test_analysing_again_adds_kinds_and_keeps_verdicts(project, reviewer):
    document = make_document(project, f"{ADA} {RAIN}\n\n{FERRY}\n\nWe met in the barn, where the owls nest.")
    accept(held(document, "who", reviewer), reviewer)
    refuse(held(document, "which", reviewer), reviewer, "meaning")
    last = document.paragraphs.get(number=3)
    accept(mark_missed(last, reviewer, last.text.index("where")), reviewer, text="We met. Owls nest there.")
    text, verdicts = simplified_text(document), [each["id"] for each in every_review(document)]

    reanalysed(document, KINDS)

    assert (simplified_text(document), [each["id"] for each in every_review(document)]) == (text, verdicts)
    accept(next_split(document, reviewer), reviewer)
    assert simplified_text(document) == text.replace(RAIN, RAIN_SPLIT)
    assert next_split(document, reviewer) is None

    reanalysed(document, ["relative"])
    assert (simplified_text(document), document.panel.cases.count()) == (text, 3)


def test_a_refusal_of_another_proposal_does_not_apply_to_the_new_one(project, reviewer):
    document = make_document(project, f"{ADA} {FERRY}")
    for words, reason in (("who", "meaning"), ("which", "restrictive")):
        split = held(document, words, reviewer)
        refuse(split, reviewer, reason)
        split.stored_clause["antecedent"] = None
        split.save()

    reanalysed(document, ["relative"])

    assert [split_in(document, words).status for words in ("who", "which")] == ["waiting", "refused"]


def test_the_form_warns_that_confidence_does_not_vouch_for_the_meaning(owner_client, project):
    page = owner_client.get(reverse("simplification:add", args=[project.pk])).text

    assert "even a split at 100% can change the meaning" in page
