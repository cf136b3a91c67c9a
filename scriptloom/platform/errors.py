"""How a service says no."""

from scriptloom.engine.errors import ScriptloomError


class RefusedError(ScriptloomError):
    """The request breaks a rule. The message gives the reason in words fit for a page."""
