"""What a reader should know before relying on a release."""

from collections.abc import Iterator

from scriptloom.dashboard.releases.details import lines_of
from scriptloom.dashboard.releases.edition import Edition
from scriptloom.dashboard.releases.figures import Agreement
from scriptloom.engine.language.english import scenario_warnings

FEW_ESDS = 10
# Krippendorff's lowest value for tentative conclusions.
LOW_ALPHA = 0.667


def known_limits(edition: Edition) -> Iterator[str]:
    figures, chapters = edition.figures, edition.chapters
    yield from lines_of(edition.details.limits)
    yield (
        "The scripts were made by clustering, and have errors. An event’s label is the wording of one of its "
        "steps, unless a researcher named it."
    )
    yield "The ESDs show how their writers describe an activity. People elsewhere may do it differently."
    if edition.fieldwork.unfinished:
        yield "A study had not finished when this version was made."
    among = f"of {figures.scenarios:,}"
    if few := sum(chapter.figures.esds < FEW_ESDS for chapter in chapters):
        yield f"Scenarios with fewer than {FEW_ESDS} ESDs ({few:,} {among}) have uncertain shares and orders."
    if unasked := sum(not chapter.figures.answers for chapter in chapters):
        yield (
            f"Scenarios with no workers’ answers ({unasked:,} {among}) were clustered from their texts alone."
        )
    if unscored := figures.scenarios - figures.scored:
        yield f"Scenarios with no gold events ({unscored:,} {among}) have scripts of unmeasured quality."
    yield from _agreement_limits(figures.agreement)
    if figures.scored:
        yield from _flattering_scores(edition)
    for warning in scenario_warnings(chapter.part.contents.scenario for chapter in chapters):
        yield f"{warning[0].upper()}{warning[1:]}."
    for chapter in chapters:
        yield from (
            f"On “{chapter.part.name}”, the clustering warned: {one}" for one in chapter.script.warnings
        )
    yield "The search for personal details can miss some, such as a name in lower case or a street address."


def _agreement_limits(agreement: Agreement) -> Iterator[str]:
    if 2 * agreement.compared < agreement.questions:
        yield (
            f"Most questions have one answer, so alpha rests on {agreement.compared:,} of "
            f"{agreement.questions:,}. Where those were asked again for being in doubt, it understates "
            "how far workers agree."
        )
    if agreement.alpha is not None and agreement.alpha < LOW_ALPHA:
        yield f"Agreement is low: alpha is below {LOW_ALPHA}. Do not take single answers for the truth."


def _flattering_scores(edition: Edition) -> Iterator[str]:
    figures = edition.figures
    if figures.simulated_answers:
        yield "Simulated workers answer from the gold events, so B-Cubed F is no independent test."
    if any("starting from run" in chapter.part.gold_origin for chapter in edition.chapters):
        yield "Some gold events were sorted starting from a script, which favours that script in B-Cubed F."
    if figures.imported_esds:
        yield (
            "If the imported data include DeScript’s gold events, B-Cubed F is too high for them, since the "
            "method’s weights were fitted on those."
        )
