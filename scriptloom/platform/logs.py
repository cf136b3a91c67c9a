"""Log lines that users' text cannot forge, and that give no token away."""

import logging
import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# Django logs the path of a request that fails, and these paths hold a token.
_TOKENS = re.compile(r"(?<= )/(visit|work|arrive|join|sign-in)/[^/\s]+")


class PlainFormatter(logging.Formatter):
    """Only a record's first line starts at the margin, and nothing in it can control a terminal."""

    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        text = _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], super().format(record))
        return _TOKENS.sub(r"/\1/…", text).replace("\n", "\n    ")
