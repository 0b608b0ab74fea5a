"""How slow work reports where it is, and is stopped."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share done and the current step. It raises `Cancelled` to stop the work."""


Tick = Callable[[], None]
"""Called often by work that cannot tell how far it is, so that it too can be stopped."""


class Cancelled(Exception):
    """Nobody is waiting for this work any more."""


def silent(done: float, step: str) -> None:
    """The progress of work that nobody watches."""


def within(progress: Progress, start: float, end: float) -> Progress:
    """For a part of the work, which fills the whole's share from `start` to `end`."""
    return lambda done, step: progress(start + (end - start) * done, step)
