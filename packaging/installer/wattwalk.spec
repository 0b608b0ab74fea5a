# The PyInstaller recipe. Run it through build.py, which first makes the icon and the notices.
import os
import re
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import (
    collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata,
)

import engine

HERE = Path(SPECPATH)
PROJECT = HERE.parents[1]
MADE = Path(os.environ["WATTWALK_MADE"])
ICON = str(MADE / "wattwalk.png")
LOADED_BY_NAME = ("engine", "gui", "holidays", "lucide.data", "pymoo.functions", "tzdata")
UNUSED = re.compile(
    r"__pycache__|/tests?/|/sample_data/|/translations/|statsmodels/datasets/|\.pyi$"
    r"|mpl-data/fonts/(?!ttf/(DejaVuSans\.ttf|LastResort|LICENSE))"
    r"|Qt6?(Qml|Quick|VirtualKeyboard|Wayland|WlShell|EglFS|EglFs)|opengl32sw"
    r"|/plugins/(platformthemes/libqgtk|egldevice|generic|tls|networkinformation|wayland)"
    r"|/platforms/(lib)?q(direct2d|eglfs|linuxfb|minimal|vkkhr|vnc|wayland)"
    r"|^(api-ms-win-|ucrtbase)"  # part of Windows 10, which ignores a program's own copy
)

found = Analysis(
    [str(HERE / "start.py")],
    pathex=[str(PROJECT)],
    binaries=collect_dynamic_libs("xgboost"),
    datas=[
        (str(PROJECT / "resources"), "resources"),
        (str(PROJECT / "docs"), "resources/manual"),
        *collect_data_files("xgboost", includes=["VERSION"]),
        *collect_data_files("holidays", includes=["**/*.mo"]),
        *collect_data_files("tzdata"),
        *collect_data_files("lucide", includes=["**/*.db"]),
        # python-docx opens parts/../templates, so parts/ must be a real folder.
        *collect_data_files("docx", True, includes=["templates/*.*", "parts/__init__.py"]),
        *copy_metadata("moocore"),
    ],
    hiddenimports=[name for top in LOADED_BY_NAME for name in collect_submodules(top)],
    hooksconfig={"matplotlib": {"backends": ["Agg", "svg"]}},
    excludes=[
        "IPython", "hypothesis", "mypy", "pyarrow", "pyenergyplus", "pytest", "setuptools",
        "readline", "tkinter", "PIL.AvifImagePlugin", "PIL._avif",
        "lxml.html", "lxml.isoschematron", "lxml.objectify",
    ],
)
binaries, datas = (
    [entry for entry in entries if not UNUSED.search(entry[0].replace(os.sep, "/"))]
    for entries in (found.binaries, found.datas)
)
if sys.platform == "linux":  # no libraries for unused plugins, and the desktop's own for printing
    lent = {name: source for name, source, _ in binaries if source.startswith(("/lib", "/usr/lib"))}
    lent = {name: source for name, source in lent.items() if re.match(r"lib(?!python)[^/]*$", name)}
    own = (source for name, source, kind in binaries if name not in lent and kind != "SYMLINK")
    needed = {Path(name).name for source in own if "cups" not in source for name, _ in get_imports(source)}
    binaries = [entry for entry in binaries if entry[0] not in lent or entry[0] in needed]
(MADE / "binaries.txt").write_text("\n".join(source for _, source, _ in binaries), "utf-8")

code = PYZ(found.pure)
programs = [
    EXE(
        code, found.scripts, exclude_binaries=True, name=name, console=name.endswith("-cli"),
        icon=None if sys.platform == "linux" else ICON,
        version=str(MADE / "version.txt") if sys.platform == "win32" else None,
    )
    for name in ("wattwalk", "wattwalk-cli")
]
folder = COLLECT(*programs, binaries, datas, name="Wattwalk")
if sys.platform == "darwin":
    BUNDLE(
        folder, name="Wattwalk.app", icon=ICON, version=engine.__version__,
        bundle_identifier="app.wattwalk.Wattwalk",
        info_plist={
            "CFBundleExecutable": "wattwalk",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [{
                "CFBundleTypeName": "Wattwalk job",
                "CFBundleTypeExtensions": ["wattwalk"],
                "CFBundleTypeRole": "Editor",
                "LSHandlerRank": "Owner",
            }],
        },
    )
