"""The list of texts that may identify someone."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from typing import TypedDict

from scriptloom.crowd.models.workers import SIMULATED
from scriptloom.crowd.workers import hash_id
from scriptloom.dashboard.releases.snapshot import CONSENT, QUESTIONNAIRE, Snapshot
from scriptloom.engine.scripts.releases.personal_details import find_details
from scriptloom.engine.scripts.releases.phrases import WORD, words_of
from scriptloom.platform.models import Project


class Finding(TypedDict):
    """Texts that differ only in case and punctuation are one finding."""

    key: str
    text: str
    # The words that were noticed, by their kind.
    details: dict[str, list[str]]
    places: list[str]
    # Names are often false alarms, and the consent text is meant to name its researchers.
    suggested: bool


def find_texts(
    project: Project, snapshot: Snapshot, sought: Iterable[str], progress: Callable[[float], None]
) -> list[Finding]:
    """Those that are suggested for leaving out come first. This loads a language model."""
    places: dict[str, dict[str, None]] = defaultdict(dict)
    for text, place in snapshot.texts():
        places[text][place] = None
    texts = list(places)
    own = {text for text in texts if places[text].keys() <= {CONSENT, QUESTIONNAIRE}}
    ids = _worker_ids(project, texts)
    found = find_details(texts, own_texts=own, worker_ids=ids, sought=sought, progress=progress)
    findings: dict[str, Finding] = {}
    for text, details in found.items():
        key = hash_id(project, "text:" + " ".join(words_of(text)))[:20]
        finding = findings.setdefault(
            key, Finding(key=key, text=text, details={}, places=[], suggested=False)
        )
        for kind, quote in details:
            if quote not in (quotes := finding["details"].setdefault(kind, [])):
                quotes.append(quote)
        finding["places"] = list(dict.fromkeys([*finding["places"], *places[text]]))
        finding["suggested"] |= text not in own and any(kind != "name" for kind, _ in details)
    return sorted(findings.values(), key=lambda one: (not one["suggested"], one["text"].casefold()))


def list_token(findings: Sequence[Finding]) -> str:
    """A form sends it back, to show which list its ticks are for."""
    return sha256(" ".join(finding["key"] for finding in findings).encode()).hexdigest()[:20]


def worker_id_test(project: Project) -> Callable[[str], bool]:
    """Says whether a text is the id of one of the project's workers, even an erased one."""
    hashes = set(project.workers.exclude(provider=SIMULATED).values_list("id_hash", flat=True))
    return lambda text: hash_id(project, text) in hashes


def _worker_ids(project: Project, texts: Sequence[str]) -> list[str]:
    """An id that was erased is still known by its hash."""
    people = project.workers.exclude(provider=SIMULATED).order_by("pk")
    ids = list(people.exclude(external_id="").values_list("external_id", flat=True))
    if people.filter(external_id="").exists():
        pieces = {piece for text in texts for piece in (*WORD.findall(text), *re.findall(r"\w\S*\w", text))}
        ids += filter(worker_id_test(project), sorted(pieces))
    return ids
