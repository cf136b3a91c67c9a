"""Results go to standard output, and warnings to standard error."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from scriptloom.engine.errors import InputWarning, ScriptloomError

# The status that a shell reports when the reader of a pipe, such as `head`, has closed it.
BROKEN_PIPE_STATUS = 141


def write_result(result: str | bytes) -> None:
    """Text is UTF-8 whatever the locale, as the readers of these formats expect."""
    try:
        sys.stdout.buffer.write(result.encode(errors="replace") if isinstance(result, str) else result)
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python would try to flush again on exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise typer.Exit(BROKEN_PIPE_STATUS) from None
        raise ScriptloomError(f"the result could not be written: {error.strerror}") from None


def write_warning(message: object, *_: object, **__: object) -> None:
    print(f"Warning: {message}", file=sys.stderr)


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Show each warning as one line, without the source line that Python adds."""
    with warnings.catch_warnings():
        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = write_warning
        yield
