"""The frozen programs' entry point. Both share one set of libraries, and differ by name."""

import multiprocessing
import os
import sys
from pathlib import Path

from engine import apart


def keep_font_list() -> None:
    """PyInstaller gives Matplotlib an empty folder at each start, so that it would open every font
    on the computer before its first chart. The list is kept apart from that of any other
    Matplotlib, which has fonts that ours lacks."""
    caches = os.environ.get("LOCALAPPDATA") or os.environ.get("XDG_CACHE_HOME")
    os.environ["MPLCONFIGDIR"] = str(
        Path(caches or Path.home() / ".cache", "Wattwalk", "font-list")
    )


if __name__ == "__main__":
    keep_font_list()
    multiprocessing.freeze_support()
    if sys.argv[1:2] == [apart.FLAG]:
        apart.serve(Path(sys.argv[2]))
        sys.exit()
    if Path(sys.argv[0]).stem.endswith("-cli"):
        from engine.cli import run

        run()
    from gui.app import main

    sys.exit(main())
