"""Reading Prolific's demographic export, a CSV file whose columns it does not specify."""

import csv
import io
import re

from scriptloom.crowd.providers.base import ProviderError

# These describe the submission, or would lead back to the participant's account.
_NOT_DEMOGRAPHIC = re.compile(r".*\b(id|at|code)|status|time taken")
# What stands in a cell that Prolific withholds.
_WITHHELD = ("CONSENT_REVOKED", "DATA_EXPIRED")


def read_demographics(text: str) -> dict[str, dict[str, str]]:
    rows = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")), restval="")
    names = {name.replace("_", " ").strip().lower(): name for name in rows.fieldnames or ()}
    if "submission id" not in names:
        raise ProviderError("Prolific's demographic export has no column of submission ids.")
    kept = [name for plain, name in names.items() if not _NOT_DEMOGRAPHIC.fullmatch(plain)]
    id_columns = [names[plain] for plain in ("submission id", "participant id") if plain in names]
    found = {}
    for row in rows:
        # A column that we do not know, such as an address, may hold one of the ids.
        private = [*_WITHHELD, *(row[name] for name in id_columns if row[name])]
        found[row[names["submission id"]]] = {
            name: "" if any(text in row[name] for text in private) else row[name] for name in kept
        }
    return found
