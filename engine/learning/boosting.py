"""XGBoost, without the second that it spends importing scikit-learn for wrappers we never use."""

import sys

from engine.progress import Tick

_hidden = "sklearn" not in sys.modules
if _hidden:
    sys.modules["sklearn"] = None  # type: ignore[assignment]
try:
    import xgboost
finally:
    if _hidden:
        del sys.modules["sklearn"]

__all__ = ["Ticking", "xgboost"]


class Ticking(xgboost.callback.TrainingCallback):
    """Lets a training be cancelled between its trees."""

    def __init__(self, tick: Tick) -> None:
        super().__init__()
        self._tick = tick

    def after_iteration(self, *_: object, **__: object) -> bool:
        self._tick()
        return False
