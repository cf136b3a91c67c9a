"""The errors whose message is written for the user."""


class ScriptloomError(Exception):
    """A failure that the user can correct. The message says how."""


class InputError(ScriptloomError, ValueError):
    """Input that cannot be used. The message names the file, the line and the cause, as far as known."""

    def __init__(self, cause: str, *, file: str | None = None, line: int | None = None) -> None:
        self.cause = cause
        self.file = file
        self.line = line
        place = ", ".join(part for part in (file, f"line {line}" if line else None) if part)
        super().__init__(f"{place}: {cause}" if place else cause)


class ModelMissingError(ScriptloomError):
    """A pretrained model is neither in the cache nor to be fetched."""


class InputWarning(UserWarning):
    """Some of the input was left out or changed. The message says what and why."""
