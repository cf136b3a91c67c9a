"""Alignment as a kind of paid work."""

from django.db.models import Exists, OuterRef, Q

from scriptloom.annotation.alignment.failed_checks import restore_answers, set_answers_aside
from scriptloom.annotation.alignment.practice import INSTRUCTIONS, PRACTICE
from scriptloom.annotation.alignment.question_layout import lay_out
from scriptloom.annotation.alignment.questions import budget_spent
from scriptloom.annotation.alignment.studies import ALIGNMENT
from scriptloom.annotation.alignment.tracks import has_open_question
from scriptloom.annotation.figures.checks import check_status
from scriptloom.annotation.models import Esd, Question, Study, Track
from scriptloom.annotation.withdrawal import erase_answers
from scriptloom.crowd.kinds import SamplePage, WorkKind
from scriptloom.crowd.models import Pool, Worker

SECONDS_FOR_AN_ANSWER = 20
# Three answers, and about every other question needs a fourth.
ANSWERS_FOR_A_QUESTION = 3.5


def answers_for_a_unit(study: Study) -> float:
    """What one unit of the study's budget buys."""
    return 1 if study.single_answers else ANSWERS_FOR_A_QUESTION


def _not_about_own_esd(worker: Worker) -> Q:
    own = Q(source_esd__author=worker) | Q(target_esd__author=worker)
    return Q(~Exists(Question.with_staged.filter(own, task=OuterRef("pk"))))


def _is_preparing(pool: Pool) -> bool:
    if pool.state == Pool.State.CLOSED:
        return False
    between_rounds = Q(state__in=[Track.State.WAITING, Track.State.CLUSTERING])
    about_to_close = Q(~has_open_question(), state=Track.State.ASKING)
    return Track.objects.filter(between_rounds | about_to_close, study__pool=pool).exists()


def _later_replies(pool: Pool) -> float:
    """What the budgets have left beyond the open rounds, with the checks that come on top."""
    tracks = pool.study.tracks.exclude(state=Track.State.FINISHED)
    left = sum(max(track.budget - budget_spent(track), 0) for track in tracks)
    return left * answers_for_a_unit(pool.study) / (1 - min(pool.study.check_share, 0.5))


def _warning(pool: Pool) -> str:
    if not (obstacle := check_status(pool.study).obstacle):
        return ""
    risk = " With single answers, no other worker outvotes them." if pool.study.single_answers else ""
    return f"Nobody can be stopped for careless work: {obstacle}.{risk} See to the study’s checks first."


def _sample_pages(pool: Pool) -> list[SamplePage]:
    """The latest questions. Before the first round, one on two ESDs of the study."""
    asked = Question.objects.filter(task__pool=pool, source_esd__excluded=False, target_esd__excluded=False)
    questions = list(asked.select_related("scenario", "source_esd", "target_esd").order_by("-pk")[:2])
    esds = Esd.objects.filter(scenario__tracks__study__pool=pool, excluded=False).order_by("scenario", "pk")
    if not questions and len(pair := list(esds[:2])) == 2 and pair[0].scenario_id == pair[1].scenario_id:
        source, target = pair
        questions = [
            Question(
                scenario=source.scenario, source_esd=source, source_step=source.numbers[0], target_esd=target
            )
        ]
    layouts = (
        lay_out(
            "answer-0", each.scenario.name, each.source_esd.steps, each.source_step, each.target_esd.steps
        )
        for each in questions
    )
    return [SamplePage("work/align.html", {"items": [(layout, None)]}) for layout in layouts]


ALIGNMENT_KIND = WorkKind(
    name=ALIGNMENT,
    label="alignments",
    noun="question",
    description="A short research task about everyday activities. It needs no special knowledge.",
    instructions=INSTRUCTIONS,
    practice=PRACTICE,
    assumed_seconds=SECONDS_FOR_AN_ANSWER,
    page="annotation:align",
    correction_page="annotation:previous_page",
    open_to=_not_about_own_esd,
    preparing=_is_preparing,
    later_replies=_later_replies,
    warning=_warning,
    on_exclusion=set_answers_aside,
    on_readmission=restore_answers,
    on_erasure=erase_answers,
    sample_pages=_sample_pages,
)
