"""The files from which a release's scripts are made, and its checksums.

The site makes the scripts from these files with the same function as `scriptloom reproduce`.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256

from scriptloom.engine.errors import InputError
from scriptloom.engine.files.csv_output import csv_bytes
from scriptloom.engine.files.json_files import read_json
from scriptloom.engine.files.records import quoted
from scriptloom.engine.files.source import SourceFile
from scriptloom.engine.files.text import read_text
from scriptloom.engine.scripts import formats, inputs
from scriptloom.engine.scripts.formats.json_shapes import checked, field
from scriptloom.engine.scripts.releases.contents import Contents
from scriptloom.engine.scripts.settings import Settings
from scriptloom.engine.scripts.values import Answer, Corrections, Scenario, Script

ESDS = "esds.csv"
ANSWERS = "answers.csv"
CORRECTIONS = "corrections.json"
SETTINGS = "settings.json"
SCRIPTS = "scripts.json"
CHECKSUMS = "SHA256SUMS"

# The other settings name files, which a release does not have.
_OPTIONS = ("method", "seed", "votes", "outlier_share", "clustering", "check_grades")
_CHECKSUM_LINE = re.compile(r"([0-9a-f]{64}) [ *]((?:\w[\w.-]*/)*\w[\w.-]*)")

Open = Callable[[str], SourceFile]


@dataclass(frozen=True, slots=True)
class Recipe:
    """All that one script is made from."""

    scenario: Scenario
    answers: list[Answer]
    corrections: Corrections
    settings: Settings

    def induce(self) -> Script:
        # Imported here, so that web processes never load the models and scikit-learn.
        from scriptloom.engine.scripts.induction import induce_script

        return induce_script(
            self.scenario, self.answers, settings=self.settings, corrections=self.corrections
        )


def input_files(contents: Sequence[Contents], versions: Mapping[str, str]) -> dict[str, bytes]:
    """Every setting is spelt out, since a later Scriptloom may have other defaults."""
    options = {
        one.scenario.name: {name: getattr(one.settings, name) for name in _OPTIONS} for one in contents
    }
    settings = json.dumps({"versions": versions, "scenarios": options}, ensure_ascii=False, indent=1) + "\n"
    return {
        ESDS: csv_bytes(formats.esds_to_csv(one.scenario for one in contents)),
        ANSWERS: csv_bytes(formats.answers_to_csv(answer for one in contents for answer in one.answers)),
        CORRECTIONS: formats.corrections_to_json({c.scenario.name: c.corrections for c in contents}).encode(),
        SETTINGS: settings.encode(),
    }


def read_recipes(open_file: Open) -> list[Recipe]:
    """In the order of the ESDs' file. Steps are read as they stand, with no tidying."""
    settings_file = open_file(SETTINGS)
    settings = _read_settings(settings_file)
    scenarios = formats.read_esds([open_file(ESDS)], formats.Columns(verbatim=True)).value
    answers = inputs.load_answers(formats.read_answers([open_file(ANSWERS)]).value, scenarios)
    corrections = inputs.load_corrections(formats.read_corrections(open_file(CORRECTIONS)), scenarios)
    for scenario in scenarios:
        if scenario.name not in settings:
            raise settings_file.error(f"there are no settings for {quoted(scenario.name)}")
    return [Recipe(one, answers[one.name], corrections[one.name], settings[one.name]) for one in scenarios]


def checksums(files: Mapping[str, bytes]) -> bytes:
    """In the form that `sha256sum --check` reads."""
    return "".join(f"{sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files)).encode()


def checksum_faults(open_file: Open) -> Iterator[str]:
    """A sentence for each file that is missing, or is not as it was released."""
    listing = open_file(CHECKSUMS)
    for number, line in enumerate(read_text(listing).splitlines(), start=1):
        if not line.strip():
            continue
        if not (entry := _CHECKSUM_LINE.fullmatch(line.strip())):
            raise listing.error("this is not a checksum and the name of one of the release's files", number)
        try:
            file = open_file(entry[2])
        except InputError as error:
            yield str(error)
        else:
            if sha256(file.content).hexdigest() != entry[1]:
                yield f"{file.name} has changed since the release was made"


def _read_settings(file: SourceFile) -> dict[str, Settings]:
    data = read_json(file)
    try:
        return {name: _settings(options) for name, options in field(data, "scenarios", dict).items()}
    except InputError as error:
        raise file.error(f"these are not the settings of a release: {error.cause}") from None


def _settings(data: object) -> Settings:
    options = checked(data, dict, "a scenario's settings")
    for name in options:
        if name not in _OPTIONS:
            raise InputError(f"there is no setting {quoted(name)}; a later Scriptloom may have it")
    options["check_grades"] = field(options, "check_grades", list, []) or None
    return Settings(**options)
