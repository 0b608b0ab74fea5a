"""How the numerical libraries are loaded. This affects the whole process, so only Wattwalk's own
programs ask for it: one that imports the engine as a library is left as it was."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

skips_sklearn_wrappers = False
"""Whether XGBoost is loaded without its scikit-learn wrappers, such as `XGBRegressor`. The engine
uses none of them, and they add about 0.8 s to a start, more than most calculations take."""

_COLLECT_AFTER = (20_000, 5, 500)
"""A search for garbage walks every row of a job and stops the window, so it is made rare."""


def tune() -> None:
    """Call it first in an entry point, before numpy is imported."""
    global skips_sklearn_wrappers
    skips_sklearn_wrappers = True
    gc.set_threshold(*_COLLECT_AFTER)
    # Our matrices are small: waking more threads for them costs more than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """For one call from a program that is not ours, whose own setting is then put back."""
    theirs = gc.get_threshold()
    if theirs[0]:  # zero has switched the search off
        gc.set_threshold(*_COLLECT_AFTER)
    try:
        yield
    finally:
        if theirs != _COLLECT_AFTER:  # or else another thread's call is under way, and will do it
            gc.set_threshold(*theirs)
