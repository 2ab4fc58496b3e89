class InputError(ValueError):
    """Something a user got wrong. The message is plain text that says what to change."""


class NoEstimate(InputError):
    """A sampler has nothing to offer that could be trusted. The message says why."""
