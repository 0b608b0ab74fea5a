"""Build this platform's installer into dist/, after a self-test of what it holds.

python packaging/installer/build.py

For Windows it stops at the folder of programs, which wattwalk.nsi packs. windows.py does both.
"""

import os
import platform
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import PyInstaller.__main__
from notices import notices
from packaging.version import Version
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

import engine
import resources

HERE = Path(__file__).parent
BUILD, DIST = (HERE.parents[1] / name for name in ("build", "dist"))
NAME = f"Wattwalk-{engine.__version__}-{platform.system().lower()}-{platform.machine().lower()}"
LOGO = resources.ROOT / "icons" / "wattwalk.svg"
MOST_MEGABYTES = 400 if sys.platform == "win32" else 480
_COMMANDS = (  # between them, every library that is imported late, and the pool of processes
    "template -o blank.xlsx",
    "train airtightness tests.csv -o houses.wwmodel --report study.pdf",
    "airtightness tests.csv --model houses.wwmodel -o houses.xlsx",
    "airtightness tests.csv -o houses.csv --each each",
    "train benchmarking buildings.csv -o buildings.wwmodel",
    "train faults faults.csv -o faults.wwmodel --also all",
    "arx office.csv --target zone_c --train-end 2024-06-24 --method nsga2 -o arx.csv",
)


def make_icons() -> None:
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(LOGO)).render(painter)
    image.save(str(BUILD / "wattwalk.png"))
    Image.open(BUILD / "wattwalk.png").save(BUILD / "wattwalk.ico")


def make_windows_version() -> None:
    numbers = (*Version(engine.__version__).release, 0)
    texts = dict.fromkeys(("ProductName", "FileDescription"), "Wattwalk")
    texts |= dict.fromkeys(("ProductVersion", "FileVersion"), engine.__version__)
    table = ", ".join(f"StringStruct{pair!r}" for pair in texts.items())
    (BUILD / "version.txt").write_text(
        f"VSVersionInfo(ffi=FixedFileInfo(filevers={numbers}, prodvers={numbers}), kids=["
        f"StringFileInfo([StringTable('040904B0', [{table}])]), "
        "VarFileInfo([VarStruct('Translation', [1033, 1200])])])"
    )


def slim_for_linux(folder: Path) -> None:
    """The two programs differ only in name. Stripping can spoil a library, so each is loaded."""
    (folder / "wattwalk-cli").unlink()
    (folder / "wattwalk-cli").symlink_to("wattwalk")
    found = [*folder.glob("_internal/libpython*"), *folder.glob("_internal/*/**/*.so")]
    libraries = [path for path in found if path.parent.suffix != ".libs"]
    subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)
    subprocess.run(["ldd", *libraries], stdout=subprocess.DEVNULL, check=True)


def write_made_up_inputs(folder: Path) -> None:
    tests = HERE.parents[1] / "tests"
    for name, module, function, size in (
        ("tests", "made_up_tests", "made_up_tests", 120),
        ("buildings", "made_up_buildings", "made_up_buildings", 120),
        ("faults", "made_up_faults", "made_up_table", 24),
        ("office", "made_up_office", "office", 12),
    ):
        table = runpy.run_path(str(tests / f"{module}.py"))[function](size)
        table.to_csv(folder / f"{name}.csv", index=table.index.name is not None)


def self_test(programs: Path) -> None:
    """With an empty path, so that no Python can be found."""
    folder = BUILD / "self-test"
    shutil.rmtree(folder, ignore_errors=True)
    bare = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    bare["PATH"] = ""
    window = subprocess.run([programs / "wattwalk", "--self-test", folder], env=bare, cwd=BUILD)
    if window.returncode:
        sys.exit(f"The self-test failed:\n{(folder / 'self-test.txt').read_text('utf-8')}")
    write_made_up_inputs(folder)
    for command in _COMMANDS:
        arguments = [programs / "wattwalk-cli", *command.split()]
        subprocess.run(list(map(str, arguments)), env=bare, cwd=folder, check=True)


def package(folder: Path, megabytes: float) -> None:
    if sys.platform == "win32":
        values = {"VERSION": engine.__version__, "NAME": NAME, "KILOBYTES": int(megabytes * 1000)}
        defines = (f'!define {name} "{value}"\n' for name, value in values.items())
        (BUILD / "wattwalk.nsh").write_text("".join(defines), encoding="ascii")
    elif sys.platform == "darwin":
        contents = [DIST / "Wattwalk.app", folder / "THIRD-PARTY-NOTICES.txt"]
        sources = [word for path in contents for word in ("-srcfolder", str(path))]
        image = ["-volname", "Wattwalk", "-ov", str(DIST / f"{NAME}.dmg")]
        subprocess.run(["hdiutil", "create", *sources, *image], check=True)
    else:
        shutil.copytree(HERE / "linux", folder, dirs_exist_ok=True)
        shutil.copy(LOGO, folder)
        shutil.make_archive(str(DIST / NAME), "gztar", DIST, folder.name)


def main() -> None:
    BUILD.mkdir(exist_ok=True)
    make_icons()
    make_windows_version()
    os.environ["WATTWALK_MADE"] = str(BUILD)
    places = ["--workpath", str(BUILD), "--distpath", str(DIST)]
    PyInstaller.__main__.run([str(HERE / "wattwalk.spec"), "-y", "--log-level=WARN", *places])
    folder = DIST / "Wattwalk"
    if sys.platform == "linux":
        slim_for_linux(folder)
    binaries = (BUILD / "binaries.txt").read_text("utf-8").splitlines()
    (folder / "THIRD-PARTY-NOTICES.txt").write_text(notices(binaries), encoding="utf-8")
    self_test(DIST / "Wattwalk.app/Contents/MacOS" if sys.platform == "darwin" else folder)
    megabytes = sum(path.lstat().st_size for path in folder.rglob("*")) / 1e6
    if megabytes > MOST_MEGABYTES:
        sys.exit(f"{megabytes:.0f} MB unpacked is over the limit of {MOST_MEGABYTES}.")
    package(folder, megabytes)
    print(f"{NAME}: self-test passed, {megabytes:.0f} MB unpacked.")


if __name__ == "__main__":
    main()
