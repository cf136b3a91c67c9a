"""Whatever reviewers and researchers do, in any order, the figures, the page and the exports agree."""

import html
import json
import random
import re
from collections import Counter
from contextlib import suppress

import pytest
from django.urls import reverse

from scriptloom.engine.clauses.segmentation import segment
from scriptloom.engine.clauses.summary import count_words
from scriptloom.engine.clauses.values import KINDS
from scriptloom.engine.files.source import SourceFile
from scriptloom.platform.api_tokens import create_token
from scriptloom.platform.errors import RefusedError
from scriptloom.review.verdicts import last_review
from scriptloom.simplification.documents import Plan, add_document, change_passing, request_reanalysis
from scriptloom.simplification.missed_clauses import mark_missed, markable_words
from scriptloom.simplification.models import Sentence
from scriptloom.simplification.outcome import outcome_of
from scriptloom.simplification.previews import preview
from scriptloom.simplification.reviews import accept, next_split, refuse, reopen, undo
from tests.engine.files.office import pandoc, run, word_body
from tests.support.documents import ADA, CHEATS, FERRY, RAIN, make_reviewer
from tests.support.factories import owner_of
from tests.support.jobs import run_jobs

# Model-written.
PARAGRAPHS = [
    f"{ADA} {CHEATS} {RAIN}",
    "The ferry, which leaves at six, takes us to the island, which is small.",
    f"{FERRY} We met in the barn, where the owls nest.",
    "The mill, which stands on the hill, is old, but the roof is new.",
]
STEPS = 30


class Team:
    def __init__(self, document, seed):
        self.document, self.chance = document, random.Random(seed)
        self.owner = owner_of(document.project)
        self.members = [self.owner, make_reviewer(document.project)]

    def step(self):
        actions = [self.judge] * 6 + [self.rule] * 2 + [self.undo] * 2
        action = self.chance.choice([*actions, self.reopen, self.mark, self.let_pass, self.reanalyse])
        with suppress(RefusedError):
            action()
        run_jobs()

    def judge(self, *, ruling=False):
        member = self.owner if ruling else self.chance.choice(self.members)
        if not (split := next_split(self.document, member, ruling=ruling)):
            return
        shown, draw = preview(split, split.clause.decision), self.chance.random()
        if draw < 0.25:
            refuse(split, member, "meaning", ruling=ruling)
            promised = shown.if_refused
        elif draw < 0.5:
            promised = f"{shown.editable} Yes it is."
            accept(split, member, text=promised, ruling=ruling)
        else:
            accept(split, member, ruling=ruling)
            promised = shown.exported
        split = self.document.splits.get(pk=split.pk)
        if promised and split.settled_verdict:
            assert (split.sentence.simplified or split.sentence.analysis.text) == promised

    def rule(self):
        self.judge(ruling=True)

    def undo(self):
        member = self.chance.choice(self.members)
        if last := last_review(self.document.panel, member, ruling=self.chance.random() < 0.3):
            undo(self.document, member, last.pk)

    def reopen(self):
        reopen(self.chance.choice(list(self.document.splits.order_by("pk"))), self.owner)

    def mark(self):
        paragraph = self.document.paragraphs.get(number=self.chance.choice([1, 3]))
        for start, _ in markable_words(paragraph)[:1]:
            mark_missed(paragraph, self.owner, start)

    def let_pass(self):
        change_passing(self.document, self.chance.choice([None, 0, 0.8]), self.chance.choice([0.1, 0.5]))

    def reanalyse(self):
        request_reanalysis(self.document, self.chance.choice([KINDS, ["relative"], ["coordination"]]))


def check_agreement(document, client, token):
    arguments = [document.project_id, document.pk]
    page = client.get(document.get_absolute_url())
    text = client.get(reverse("simplification:simplified", args=arguments)).text
    api = "/api/projects/{}/documents/{}".format(*arguments)
    headers = {"Authorization": f"Bearer {token}"}
    records = client.get(f"{api}/splits", headers=headers).json()["items"]
    lines = client.get(reverse("simplification:reviews", args=arguments)).text.splitlines()
    figures = page.context["figures"]

    after = re.findall(r"After: </span>(.*?)</p>", page.text, re.DOTALL)
    assert html.unescape(re.sub("</?ins>", "", " ".join(after))).split() == text.split()
    assert client.get(api, headers=headers).json()["simplified"] == text
    assert figures.sentences_after == len(list(segment(text)))
    assert figures.length_after == pytest.approx(count_words(text) / figures.sentences_after)
    for sentence in Sentence.objects.all():
        assert sentence.simplified == getattr(outcome_of(sentence), "text", "")

    settled = {each["id"]: each["verdict"] for each in records if each["verdict"]}
    assert {each["id"]: each["verdict"] for each in map(json.loads, lines)} == settled
    assert page.context["progress"].settled == len(settled)
    proposed = Counter(each["status"] for each in records if each["route"] not in ("held back", "missed"))
    tally = figures.tally
    assert (tally.proposed, figures.passed) == (proposed.total(), proposed["passed"])
    assert [tally.accepted, tally.corrected, tally.refused] == [proposed[word] for word in tally.shares]
    if accuracy := figures.accuracy:
        least, most = tally.accepted, tally.proposed - tally.corrected - tally.refused
        assert least - 1e-9 <= accuracy.low * tally.proposed <= accuracy.high * tally.proposed <= most + 1e-9
    return text


@pytest.mark.parametrize(("seed", "reviews_wanted"), [(1, 1), (2, 1), (3, 2)])
def test_figures_page_and_exports_agree_after_every_step(project, owner_client, seed, reviews_wanted):
    file = SourceFile("a.docx", word_body("".join(f"<w:p>{run(each)}</w:p>" for each in PARAGRAPHS)))
    document = add_document(project, "Notes", "\n\n".join(PARAGRAPHS), Plan(reviews_wanted), file)
    run_jobs()
    document.refresh_from_db()
    team, token = Team(document, seed), create_token(owner_of(project), "tests")
    url = reverse("simplification:simplified", args=[project.pk, document.pk])
    texts = []

    for _ in range(STEPS):
        team.step()
        texts.append(check_agreement(document, owner_client, token))
        if texts[-2:-1] != texts[-1:]:
            word_file = owner_client.get(url, {"format": "docx"}).content
            assert pandoc(word_file, "accept").split() == texts[-1].split()

    assert len(set(texts)) > 2
