"""The frozen programs' entry point. Both share one set of libraries, and differ by name."""

import multiprocessing
import sys
from pathlib import Path

if __name__ == "__main__":
    multiprocessing.freeze_support()
    if Path(sys.executable).stem.endswith("-cli"):
        from engine.cli import run

        run()
    from gui.app import main

    sys.exit(main())
