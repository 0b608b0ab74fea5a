"""XGBoost, which the rest of the engine imports from here, and a way to cancel its training."""

import sys

from engine.learning import startup
from engine.progress import Tick

if startup.skips_sklearn_wrappers and "sklearn" not in sys.modules:
    sys.modules["sklearn"] = None  # type: ignore[assignment]
    try:
        import xgboost
    finally:
        del sys.modules["sklearn"]
else:
    import xgboost

__all__ = ["Ticking", "xgboost"]


class Ticking(xgboost.callback.TrainingCallback):
    """Lets a training be cancelled between its trees."""

    def __init__(self, tick: Tick) -> None:
        super().__init__()
        self._tick = tick

    def after_iteration(self, *_: object, **__: object) -> bool:
        self._tick()
        return False
