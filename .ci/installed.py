"""Proves that an installed Wattwalk works away from its checkout, models and manual included."""

import subprocess
import sys
from pathlib import Path

import resources

assert resources.MANUAL.is_relative_to(Path(sys.prefix).resolve()), "not the installed copy"
programs = Path(sys.executable).parent
houses = resources.ROOT / "examples" / "houses.csv"
subprocess.run([programs / "wattwalk-cli", "airtightness", houses, "-o", "houses.pdf"], check=True)
failed = subprocess.run([programs / "wattwalk", "--self-test", "self-test"]).returncode
assert not failed, Path("self-test", "self-test.txt").read_text("utf-8")
