"""Documents that the real engine has analysed. The examples are model-written."""

from scriptloom.platform.models import Membership, Role
from scriptloom.review.verdicts import hold_case
from scriptloom.simplification.documents import Plan, add_document
from tests.support.factories import make_user
from tests.support.jobs import run_jobs

ADA = "Ada, who lives in Leeds, sings."
FERRY = "The ferry, which leaves at six, is full."
LETTER = "The letter from Ada Byrne, who chairs the board, came late."
RAIN = "The rain fell all night, but the river stayed low."
RAIN_SPLIT = "The rain fell all night. But the river stayed low."
CHEATS = "Students who cheat fail."
TEXT = f"{ADA} {CHEATS}\n\n{FERRY}\n\nWe met in the barn, where the owls nest.\n"

_NAMES = ["Ada", "Ben", "Cora", "Dan", "Eva", "Finn", "Gail", "Hugo", "Ines", "Jack", "Kate", "Liam"]
SINGERS = "\n\n".join(f"{name}, who lives in Leeds, sings well." for name in _NAMES)


def make_document(project, text=TEXT, title="Notes", kinds=("relative",), **plan):
    document = add_document(project, title, text, Plan(kinds=kinds, **plan))
    run_jobs()
    document.refresh_from_db()
    return document


def make_reviewer(project):
    return Membership.objects.create(project=project, user=make_user(), role=Role.REVIEWER).user


def split_in(document, words):
    """The split whose clause starts with these words."""
    [split] = (
        each
        for each in document.splits.all()
        if each.sentence.analysis.text[each.clause.span[0] :].startswith(words)
    )
    return split


def held(document, words, member, *, ruling=False):
    split = split_in(document, words)
    assert hold_case(split.case, member, ruling=ruling)
    return split
