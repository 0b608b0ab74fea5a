"""Windows' own Python and wheels, on Linux under Wine. docs/installing.md lists what it needs.

xvfb-run python packaging/installer/wine.py -m pytest

It runs that Python with the arguments given. The first run sets it up in ~/.cache/wattwalk-wine,
and so does the first after pyproject.toml or this file has changed.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE, STDOUT

PROJECT = Path(__file__).resolve().parents[2]
HOME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wattwalk-wine"
PYTHON = HOME / "python" / "python.exe"
PREFIX = HOME / "prefix"
STAND_INS = ("bcryptprimitives.dll", "icuuc.dll", "mscms.dll")
"""Libraries of Windows 10 that Wine 8 lacks in part. They are for the trial, and never shipped."""
_SYSTEM = PREFIX / "drive_c" / "windows" / "system32"
_VERSION = "3.11"
_WINDOWS_ONLY = ("colorama", "pefile", "pywin32-ctypes")
"""pip reads the markers of requirements as on Linux, even when it fetches wheels for Windows."""
_COLOUR_PROFILE_CALLS = (
    "CloseColorProfile", "GetColorProfileFromHandle", "OpenColorProfileW", "WcsCreateIccProfile",
)  # fmt: skip
_BINUTILS = "x86_64-w64-mingw32"
_USERS_OWN = {name: text for name, text in os.environ.items() if not name.startswith("PYTHON")}
ENVIRONMENT = _USERS_OWN | {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    # No offer to download .NET or a browser, and Microsoft's C runtime, without which numpy fails.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=;mscms,ucrtbase=n,b",
}


def windows_path(path: Path) -> str:
    """Wine shows the whole file system as drive Z."""
    return f"Z:{path}".replace("/", "\\")


def run(*command: str | Path, **variables: str) -> int:
    """What it prints is passed on through a pipe: under Wine 8, Python cannot print to a file."""
    with subprocess.Popen(
        ["wine", *command], env=ENVIRONMENT | variables, stdout=PIPE, stderr=STDOUT
    ) as program:
        subprocess.run(["cat"], stdin=program.stdout, check=True)
    return program.returncode


def python(*arguments: str | Path, **variables: str) -> int:
    """With the project's own tree first on the path."""
    _set_up()
    paths = {"PYTHONPATH": PROJECT, "WINEPATH": PYTHON.parent / "Library" / "bin"}
    variables |= {name: windows_path(path) for name, path in paths.items()}
    return run(PYTHON, *arguments, **variables)


def wait() -> None:
    """Until every Windows program has ended, those started by others too."""
    subprocess.run(["wineserver", "--wait"], env=ENVIRONMENT, check=True)


def _set_up() -> None:
    stamp = HOME / "made-from"
    recipe = (PROJECT / "pyproject.toml").read_bytes() + Path(__file__).read_bytes()
    if stamp.exists() and stamp.read_bytes() == recipe:
        return
    shutil.rmtree(HOME, ignore_errors=True)
    _from_conda_forge(PYTHON.parent, f"python={_VERSION}")
    for_windows = ["--platform=win_amd64", f"--python-version={_VERSION}", "--only-binary=:all:"]
    target = f"--target={PYTHON.parent / 'Lib' / 'site-packages'}"
    packages = [f"{PROJECT}[installer,test]", *_WINDOWS_ONLY]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade", "--no-compile"]
    subprocess.run([*pip, *for_windows, target, *packages], check=True)
    _make_windows_10()
    stamp.write_bytes(recipe)


def _from_conda_forge(folder: Path, *wanted: str) -> None:
    create = ["micromamba", "create", "--yes", "--quiet", "--root-prefix", str(HOME / "packages")]
    source = ["--channel=conda-forge", "--platform=win-64"]
    subprocess.run([*create, *source, "--prefix", folder, *wanted], check=True)


def _make_windows_10() -> None:
    subprocess.run(["wine", "winecfg", "-v", "win10"], env=ENVIRONMENT, check=True)
    wait()
    shutil.copy(PYTHON.with_name("ucrtbase.dll"), _SYSTEM)
    random_bytes = {"ProcessPrng": "advapi32.SystemFunction036"}  # for libraries written in Rust
    # Qt goes without the screen's colour profile if these return 0, as that function does.
    no_profile = dict.fromkeys(_COLOUR_PROFILE_CALLS, "kernel32.IsDebuggerPresent")
    for name, calls in zip(STAND_INS, (random_bytes, _text_converters(), no_profile), strict=True):
        _link_stand_in(name, calls)


def _text_converters() -> dict[str, str]:
    """Qt calls Windows' copy of ICU. ICU's own build has the same functions, with its version at
    the end of each name."""
    _from_conda_forge(HOME / "icu", "--no-deps", "icu")
    folder = HOME / "icu" / "Library" / "bin"
    (code,), (data,) = (folder.glob(f"icu{part}[0-9]*.dll") for part in ("uc", "dt"))
    for library in (code, data):
        shutil.copy(library, _SYSTEM)
    table = subprocess.check_output([f"{_BINUTILS}-objdump", "--private-headers", code], text=True)
    numbered = re.findall(r"(?im)\b((ucnv_\w+)_\d+)$", table)
    return {plain: f"{code.stem}.{name}" for name, plain in numbered}


def _link_stand_in(name: str, calls: dict[str, str]) -> None:
    """A library without code, which passes each call on to another library."""
    definition = (HOME / name).with_suffix(".def")
    lines = [f"LIBRARY {name}", "EXPORTS", *(f"{call} = {to}" for call, to in calls.items()), ""]
    definition.write_text("\n".join(lines), encoding="ascii")
    linker = [f"{_BINUTILS}-ld", "--dll", "--entry=0", f"--output={_SYSTEM / name}"]
    subprocess.run([*linker, definition], check=True)


if __name__ == "__main__":
    sys.exit(python(*sys.argv[1:]))
