"""The frozen programs' entry point. Both share one set of libraries, and differ by name."""

import multiprocessing
import sys
from pathlib import Path

from engine import apart

if __name__ == "__main__":
    multiprocessing.freeze_support()
    if sys.argv[1:2] == [apart.FLAG]:
        apart.serve(Path(sys.argv[2]))
        sys.exit()
    if Path(sys.argv[0]).stem.endswith("-cli"):
        from engine.cli import run

        run()
    from gui.app import main

    sys.exit(main())
