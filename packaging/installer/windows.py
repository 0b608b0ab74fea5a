"""Build the Windows installer on Linux, then install, test and uninstall it under Wine.

xvfb-run python packaging/installer/windows.py
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import wine

HERE = Path(__file__).resolve().parent
DIST = wine.PROJECT / "dist"
_JOB_FILES = r"HKCU\Software\Classes\Wattwalk.Job\shell\open\command"


def build() -> Path:
    for old in DIST.glob("Wattwalk-*.exe"):
        old.unlink()
    # Wine's DirectWrite is very slow, so only the installed copy's self-test goes through it.
    failed = wine.python(HERE / "build.py", QT_QPA_PLATFORM="windows:fontengine=freetype")
    _require(not failed, "The programs could not be built.")
    shipped = {path.name.lower() for path in (DIST / "Wattwalk").rglob("*.dll")}
    _require(shipped.isdisjoint(wine.STAND_INS), "A stand-in for Wine is among the libraries.")
    subprocess.run(["makensis", "-V2", "-WX", HERE / "wattwalk.nsi"], check=True)
    (installer,) = DIST.glob("Wattwalk-*.exe")
    return installer


def try_out(installer: Path, scratch: Path) -> None:
    """In a folder with spaces and accents, as a user's own may have."""
    programs, outcome = scratch / "Hélène Côté" / "Wattwalk", scratch / "self-test"
    # NSIS takes the rest of the line as the folder, and no quotes, so it goes word by word.
    where = f"/D={wine.windows_path(programs)}".split(" ")
    _require(not wine.run(installer, "/S", *where), "The installer failed.")
    _require(_opens_jobs() and _has_shortcut(), "The file type or the shortcut is missing.")

    started = time.monotonic()
    if wine.run(programs / "wattwalk.exe", "--self-test", wine.windows_path(outcome)):
        sys.exit(f"The self-test failed:\n{(outcome / 'self-test.txt').read_text('utf-8')}")
    seconds = time.monotonic() - started

    (job := programs / "kept.wattwalk").touch()
    wine.run(programs / "uninstall.exe", "/S")
    wine.wait()  # the uninstaller hands over to a copy of itself
    left = sorted(path.name for path in programs.glob("*"))
    _require(left == [job.name], f"Only {job.name} should outlast uninstalling, not {left}.")
    _require(not _opens_jobs() and not _has_shortcut(), "The file type or the shortcut is left.")
    print(f"{installer.name}: installed, passed its self-test in {seconds:.0f} s, and uninstalled.")


def _opens_jobs() -> bool:
    query = ["wine", "reg", "query", _JOB_FILES]
    return (
        b"wattwalk.exe" in subprocess.run(query, env=wine.ENVIRONMENT, capture_output=True).stdout
    )


def _has_shortcut() -> bool:
    return any((wine.PREFIX / "drive_c" / "users").glob("*/AppData/**/Wattwalk.lnk"))


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        sys.exit(otherwise)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        try_out(build(), Path(folder))
