"""Files that ship with Wattwalk: models, fonts, the report template, icons and examples."""

from pathlib import Path

ROOT = Path(__file__).parent
MANUAL = ROOT / "manual" if (ROOT / "manual").is_dir() else ROOT.parent / "docs"
"""A wheel or an installer holds a copy of `docs`."""
