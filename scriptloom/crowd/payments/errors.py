from scriptloom.platform.errors import RefusedError


class SupersededError(RefusedError):
    """Something else has been ordered since the form was first shown. The message says what stands."""
