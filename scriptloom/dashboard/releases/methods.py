"""The methods paragraph. A sentence appears only where the project did what it says."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from django.utils import dateformat

from scriptloom.crowd.models.workers import IMPORTED, LINK, SIMULATED
from scriptloom.crowd.providers.registry import PROFILES
from scriptloom.dashboard.releases import references
from scriptloom.dashboard.releases.edition import Edition
from scriptloom.dashboard.releases.figures import Figures
from scriptloom.dashboard.releases.markup import listed
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.engine.scripts.settings import Settings
from scriptloom.platform.template_filters import money

_VOTES = {
    "agreed": "as evidence only the answers that three workers, and three quarters, agreed on",
    "all": "all answers as evidence, agreed or not",
    "single": "single answers as evidence, each weighed by an estimate of its worker’s reliability",
}


def methods_paragraph(edition: Edition) -> str:
    figures = edition.figures
    sentences = [
        *_esds(figures),
        *_answers(figures),
        *_people(edition),
        *agreement_sentences(figures),
        *omission_sentences(edition),
        *_clustering(edition),
        *_results(figures),
    ]
    return " ".join(sentences)


def written_day(day: date) -> str:
    return dateformat.format(day, "j F Y")


def _esds(figures: Figures) -> Iterator[str]:
    yield (
        f"The dataset has {counted(figures.esds, 'event sequence description')} "
        f"(ESDs; {references.DESCRIPT.mention}) of {counted(figures.scenarios, 'everyday scenario')}, "
        f"with {counted(figures.steps, 'step')} in all."
    )
    written = figures.esds - figures.imported_esds
    if not written:
        yield "We imported the ESDs from the sources that the dataset card credits."
    elif figures.imported_esds:
        yield (
            f"We collected {written:,} of them from {counted(figures.authors, 'worker')}, and imported "
            f"{figures.imported_esds:,} from the sources that the dataset card credits."
        )
    else:
        yield f"We collected them from {counted(figures.authors, 'worker')}."


def _answers(figures: Figures) -> Iterator[str]:
    if not figures.answers:
        return
    yield (
        "To align steps, a worker was given one step and another ESD, and chose the step that describes the "
        "same event, a gap between steps, or none."
    )
    yield (
        f"The dataset has {counted(figures.answers, 'answer')} to "
        f"{counted(figures.agreement.questions, 'such question')}, by {counted(figures.answerers, 'worker')}."
    )
    if figures.simulated_answers:
        share = _some_of(figures.simulated_answers, figures.answers)
        yield f"{share} came from workers simulated from the gold events, and not from people."
    if figures.imported_answers:
        yield f"{_some_of(figures.imported_answers, figures.answers)} came from imported files."


def _some_of(part: int, whole: int) -> str:
    return "All these answers" if part == whole else f"Of these answers, {part:,}"


def _people(edition: Edition) -> Iterator[str]:
    fieldwork = edition.fieldwork
    ways = [
        f"{count:,} {'by an open link' if provider == LINK else f'through {PROFILES[provider].label}'}"
        for provider, count in sorted(edition.figures.providers.items())
        if provider not in (IMPORTED, SIMULATED)
    ]
    if ways and fieldwork.period:
        first, last = map(written_day, fieldwork.period)
        when = f"on {first}" if first == last else f"between {first} and {last}"
        yield f"The people whom we recruited ({listed(ways)}) gave their consent, and worked {when}."
    for pay in fieldwork.pay:
        rate = f"; the median reward came to {money(pay.hourly, fieldwork.currency)} an hour" * bool(
            pay.hourly
        )
        yield (
            f"For {pay.work[0].lower()}{pay.work[1:]} we paid workers "
            f"{money(pay.to_workers, fieldwork.currency)} for {counted(pay.visits, 'assignment')}, "
            f"including any bonuses{rate}."
        )


def agreement_sentences(figures: Figures) -> Iterator[str]:
    agreement = figures.agreement
    if agreement.decidable:
        yield (
            "At least three workers, and three quarters of those who answered, agreed on "
            f"{agreement.accepted:,} of the "
            f"{counted(agreement.decidable, 'question')} with three answers or more "
            f"({agreement.accepted / agreement.decidable:.0%})."
        )
    if agreement.alpha is not None:
        yield (
            "Krippendorff’s alpha (nominal, with gaps counted as none) was "
            f"{agreement.alpha:.2f} over the {counted(agreement.compared, 'question')} with several answers."
        )
    if figures.checks:
        yield (
            f"The workers whose answers we kept were right in {figures.right_checks / figures.checks:.0%} of "
            f"their {counted(figures.checks, 'answer')} to check questions, whose solutions were known."
        )


def omission_sentences(edition: Edition) -> Iterator[str]:
    fieldwork, dataset = edition.fieldwork, edition.dataset
    dependent = f" (with {counted(dataset.answers_left_out, 'dependent answer')})" * bool(
        dataset.answers_left_out
    )
    omissions = [
        (fieldwork.excluded_workers, "the answers of {}", "excluded worker"),
        (fieldwork.excluded_esds, "{} with any answers about them", "excluded ESD"),
        (fieldwork.unrehearsed_esds, "{} with no gold events, which a rehearsal does not use", "ESD"),
        (fieldwork.withdrawals, "all the work of {} who withdrew", "worker"),
        (dataset.steps_left_out, "{} that might identify someone" + dependent, "step"),
    ]
    if parts := [words.format(counted(number, noun)) for number, words, noun in omissions if number]:
        yield f"We left out {listed(parts)}."


def _clustering(edition: Edition) -> Iterator[str]:
    software = references.software(edition)
    yield (
        f"We clustered the steps into events with Scriptloom {edition.versions['scriptloom']} "
        f"({software.mention}), whose weights were fitted on the gold events of DeScript "
        f"({references.DESCRIPT.mention})."
    )
    contents = [chapter.part.contents for chapter in edition.chapters]
    methods = Counter(_method(one.settings) for one in contents)
    votes = Counter(_VOTES[one.settings.votes] if one.answers else "no workers’ answers" for one in contents)
    for choices in (methods, votes):
        for words, scenarios in choices.items():
            yield (
                f"It used {words}."
                if len(choices) == 1
                else f"For {counted(scenarios, 'scenario')} it used {words}."
            )
    yield "Events were ordered by the majority of the ESDs that mention both."


def _method(settings: Settings) -> str:
    if settings.method == "adaptive":
        return (
            f"its adaptive method, a form of semi-supervised clustering ({references.CLUSTERING.mention}) "
            "that estimates the chance that two steps are one event from all-MiniLM-L6-v2 sentence vectors, "
            "their words and their contexts, and joins steps by average linkage"
        )
    clustering = "affinity propagation" if settings.clustering == "affinity" else "spectral clustering"
    return (
        "its reproduction of a published method of semi-supervised clustering "
        f"({references.CLUSTERING.mention}), with {clustering}"
    )


def _results(figures: Figures) -> Iterator[str]:
    changes = [
        f"made {counted(figures.edits, 'correction')} to the scripts" * bool(figures.edits),
        f"decided {counted(figures.verdicts, 'question')} ourselves" * bool(figures.verdicts),
    ]
    if any(changes):
        yield f"We {listed(filter(None, changes))}."
    subject = "The script has" if figures.scenarios == 1 else "In all, the scripts have"
    rare = f", besides {counted(figures.rare_events, 'rare one')}" * bool(figures.rare_events)
    yield f"{subject} {counted(figures.events, 'event')}{rare}."
    if figures.b_cubed is not None:
        mean = f", as a mean over {figures.scored:,} scenarios" * (figures.scored > 1)
        yield (
            f"Against gold events for {counted(figures.scored_steps, 'step')}, B-Cubed F "
            f"is {figures.b_cubed:.2f}{mean}"
            f"{', after our corrections' * any(changes)}."
        )
