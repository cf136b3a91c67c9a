"""The dataset card, in Markdown. Each function gives the blocks of one section."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from scriptloom.crowd.models.workers import IMPORTED, SIMULATED
from scriptloom.dashboard.releases import references
from scriptloom.dashboard.releases.citation import dataset_citation
from scriptloom.dashboard.releases.details import LICENCES
from scriptloom.dashboard.releases.edition import Edition
from scriptloom.dashboard.releases.figures import Figures
from scriptloom.dashboard.releases.known_limits import known_limits
from scriptloom.dashboard.releases.markup import bullets, listed, paragraphs, plain, quotation, table
from scriptloom.dashboard.releases.methods import (
    agreement_sentences,
    methods_paragraph,
    omission_sentences,
    written_day,
)
from scriptloom.engine.scripts.formats.read_result import counted
from scriptloom.platform.template_filters import money

COMMAND = "scriptloom reproduce . > scripts-again.json"

_FILES = {
    "index.html": "The scripts and this card, for a browser. It needs no network",
    "esds.csv": (
        "A row for each step: `scenario`, `esd` (an id within the scenario), `step` (its number) and `text`"
    ),
    "esd-origins.csv": (
        "A row for each ESD: its `author`’s pseudonym, if known, and its `origin`, collected or imported"
    ),
    "answers.csv": "A row for each answer, by a `worker`, on which step of `target_esd` is the same event as "
    "`source_step` of `source_esd`. The `answer` is a step’s number, a gap such as `before_1`, "
    "`between_3_4` or `after_9`, or `none`",
    "gold.csv": "A row for each step that has a gold `event`. An empty one puts the step outside the script",
    "scripts.json": (
        "Each scenario’s `events`, with their steps, their `share` of the ESDs, a `confidence` from 0 to "
        "1, and whether they are `rare` or were put `outside` the script. By event id, `precedes` is the "
        "usual order, `flexible` has the pairs that come in either order, `any_order` the groups on which "
        "the ESDs are tied, and `corrected_pairs` any orders that a researcher set. `order_counts` says "
        "how many ESDs have one event before another"
    ),
    "scripts.csv": "A row for each step, with its event and that event’s label. It has no order",
    "pictures/": "Each script as SVG, PNG and Graphviz DOT",
    "corrections.json": "The researchers’ `edits` of the scripts, and their `verdicts` on questions",
    "settings.json": "Each scenario’s clustering settings, and the versions of the software",
    "methods.txt": "The methods paragraph, with its credits and references",
    "references.bib": "Those references for BibTeX",
    "CITATION.cff": "How to cite this dataset, for archives and reference managers",
    "SHA256SUMS": "A checksum of every other file",
}


def dataset_card(edition: Edition) -> str:
    sections = {
        "Counts": _counts,
        "Files": _files,
        "Licence and credit": _licence,
        "Methods": lambda edition: iter([plain(methods_paragraph(edition))]),
        "Consent": _consent,
        "Pay": _pay,
        "Agreement": _agreement,
        "Participants": _participants,
        "Privacy, and what was left out": _privacy,
        "Known limits": lambda edition: iter([bullets(map(plain, known_limits(edition)))]),
        "Making the scripts again": _reproduction,
        "How to cite": _citation,
    }
    blocks = list(_opening(edition))
    for heading, write in sections.items():
        if body := list(write(edition)):
            blocks += [f"## {heading}", *body]
    return "\n\n".join(blocks) + "\n"


def licence_name(edition: Edition) -> str:
    licence = edition.details.licence
    return LICENCES[licence][0] if licence in LICENCES else "Terms of its own"


def _opening(edition: Edition) -> Iterator[str]:
    details = edition.details
    yield f"# {plain(details.title)}"
    if edition.figures.simulated_answers:
        yield (
            "**This is a rehearsal: it has answers by simulated workers, which are no evidence about "
            "people.**"
        )
    facts = {
        "Creators": "; ".join(paragraphs(details.creators)),
        "Contact": plain(details.contact),
        "Version": f"{plain(details.version)}, of {written_day(edition.day)}",
        "Licence": licence_name(edition) + ". Imported data keep their own terms" * bool(details.sources),
    }
    yield bullets(f"**{name}:** {value}" for name, value in facts.items() if value)
    yield from paragraphs(details.description)
    yield (
        "This dataset describes everyday activities, or *scenarios*. An *event sequence description* (ESD) "
        "is one list of the *steps* of a scenario. Steps that say the same thing form an *event*, and a "
        "*script* is a scenario’s events with their order. *Gold events* are a reference grouping, to "
        "score the scripts by."
    )


def _counts(edition: Edition) -> Iterator[str]:
    def row(name: str, figures: Figures) -> list[str]:
        counts = (figures.esds, figures.steps, figures.agreement.questions, figures.answers, figures.events)
        scores = (figures.agreement.alpha, figures.b_cubed)
        return [
            name,
            *(f"{count:,}" for count in (*counts, figures.gold_steps)),
            *("–" if score is None else f"{score:.2f}" for score in scores),
        ]

    rows = [row(plain(chapter.part.name), chapter.figures) for chapter in edition.chapters]
    if len(rows) > 1:
        rows.append(row("**All**", edition.figures))
    header = [
        "Scenario",
        "ESDs",
        "Steps",
        "Questions",
        "Answers",
        "Events",
        "Gold steps",
        "Alpha",
        "B-Cubed F",
    ]
    yield table(header, rows, numbers=True)
    yield (
        "Rare events are not counted. Alpha is the workers’ agreement on the questions with several answers, "
        "and B-Cubed F that of the script with the gold events; both are 1 at best, and a dash means that "
        "there is nothing to compare."
    )


def _files(edition: Edition) -> Iterator[str]:
    names = [name for name in _FILES if name != "gold.csv" or edition.figures.gold_steps]
    yield table(["File", "Holds"], ([f"`{name}`", _FILES[name]] for name in names))
    yield (
        "Text is UTF-8, and a CSV file with more than ASCII starts with a byte-order mark. A cell that "
        "starts with `=`, `+`, `-` or `@` has an apostrophe before it, so that no spreadsheet runs it."
    )


def _licence(edition: Edition) -> Iterator[str]:
    details = edition.details
    if details.licence in LICENCES:
        name, address = LICENCES[details.licence]
        yield f"The creators release their work under {name} (`{details.licence}`): <{address}>."
    else:
        yield "The creators release their work under these terms:"
        yield quotation(paragraphs(details.other_licence))
    if details.sources:
        yield (
            "Imported data remain their makers’ work, under their own terms. The creators credit them as "
            "follows:"
        )
        yield quotation(paragraphs(details.sources))
    origins = defaultdict(list)
    for chapter in edition.chapters:
        if chapter.figures.gold_steps:
            origins[chapter.part.gold_origin or "Not recorded"].append(plain(chapter.part.name))
    if origins:
        yield "The gold events came about as follows:"
        yield bullets(f"{plain(origin)}: {', '.join(names)}" for origin, names in origins.items())


def _consent(edition: Edition) -> Iterator[str]:
    fieldwork, figures = edition.fieldwork, edition.figures
    people = [one for one in fieldwork.among(edition.dataset.published.workers) if one.provider != SIMULATED]
    agreed = Counter(version for one in people for version in one.consents)
    if figures.imported_esds or figures.imported_answers:
        yield "The project holds no record of consent for imported work."
    for terms in [one for one in fieldwork.terms if agreed[one.version]] or fieldwork.terms[-1:]:
        if agreed:
            workers = counted(agreed[terms.version], "worker")
            yield f"Version {terms.version} of the consent text, to which {workers} in this dataset agreed:"
        else:
            yield "No work in this dataset was given under the project’s consent text, which reads:"
        yield quotation(paragraphs(terms.text))
        if terms.statements:
            yield "To agree, a worker had to tick each of these statements:"
            yield bullets(map(plain, terms.statements))


def _pay(edition: Edition) -> Iterator[str]:
    fieldwork = edition.fieldwork
    if fieldwork.pay:
        header = ["Work", "Assignments", "To workers", "Providers’ fees", "Median reward an hour"]
        rows = (
            [pay.work, f"{pay.visits:,}"]
            + [plain(money(cents, fieldwork.currency)) for cents in (pay.to_workers, pay.fees, pay.hourly)]
            for pay in fieldwork.pay
        )
        yield table(header, rows, numbers=True)
        yield (
            f"These are the payments made so far, in {fieldwork.currency}, also for work that was left out. "
            "What went to workers includes bonuses. The hourly figure does not, and is timed from arrival "
            "to finish."
        )
    else:
        yield "Scriptloom’s ledger has no payment for this work."
    if fieldwork.link_visits:
        visits = counted(fieldwork.link_visits, "assignment")
        yield f"Scriptloom does not record what was paid for {visits} done by an open link."
    yield from paragraphs(edition.details.pay)


def _agreement(edition: Edition) -> Iterator[str]:
    sentences = list(agreement_sentences(edition.figures))
    yield bullets(map(plain, sentences)) if sentences else "There are too few answers to measure agreement."


def _participants(edition: Edition) -> Iterator[str]:
    providers = edition.figures.providers
    groups = {
        "recruited by the project": providers.total() - providers[IMPORTED] - providers[SIMULATED],
        "known from imported files": providers[IMPORTED],
        "simulated by the software": providers[SIMULATED],
    }
    if providers:
        parts = listed(f"{counted(n, 'worker')} {words}" for words, n in groups.items() if n)
        yield f"The files have pseudonyms for {parts}."
    if answers := edition.dataset.published.questionnaire:
        yield "Those whose consent allows it to be published said this about themselves:"
        yield table(["Question", "Answers"], (list(map(plain, row)) for row in answers))


def _privacy(edition: Edition) -> Iterator[str]:
    items = [
        "Workers appear only under pseudonyms, which are keyed hashes. The key is not in this dataset.",
        "The texts were searched automatically for names, e-mail addresses, phone numbers and workers’ "
        "ids, and the creators chose what to leave out.",
        *omission_sentences(edition),
    ]
    if edition.dataset.steps_left_out:
        items.append("The other steps keep their numbers, and the scripts were made from what remains.")
    if edition.dataset.renumbered:
        items.append("ESD ids that start with “esd-” replace the original ones, which could hold a name.")
    items.append(
        "Late answers, answers to check questions, times, comments, and anyone’s own answers to a "
        "questionnaire are not included."
    )
    yield bullets(map(plain, items))


def _reproduction(edition: Edition) -> Iterator[str]:
    yield f"With Scriptloom {edition.versions['scriptloom']} installed, run this in the unpacked folder:"
    yield f"```sh\n{COMMAND}\n```"
    yield (
        "It checks the checksums, makes the scripts from `esds.csv`, `answers.csv`, `corrections.json` and "
        "`settings.json`, and says whether they are those of `scripts.json`. Its first run downloads a "
        "language model. Other versions than those in `settings.json`, or another kind of processor, may "
        "give slightly different scripts. To check the files alone, run `sha256sum --check SHA256SUMS`."
    )


def _citation(edition: Edition) -> Iterator[str]:
    yield quotation([plain(dataset_citation(edition))])
    yield "The methods rest on these works:"
    yield bullets(plain(str(work)) for work in references.cited(edition))
