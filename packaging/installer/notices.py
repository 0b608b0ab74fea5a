"""The licences of everything in an installer, gathered from the packages themselves."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement

import resources

_LICENCE_FILE = re.compile(r"(?i)(^|/)(licen[sc]e|copying|notice)[^/]*$|/licenses/")
_QT = (
    "Qt and PySide6 are used under the GNU Lesser General Public License, version 3. They are "
    "separate files in this folder, which you may replace. Their source is published by the Qt "
    "Project (qt.io)."
)


def notices(binaries: Sequence[str]) -> str:
    beside_python = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    texts = [
        next(path for folder in beside_python for path in folder.glob("LICENSE*.txt")),
        *sorted(resources.ROOT.glob("fonts/*.txt")),
        *sorted(Path(__file__).with_name("licences").iterdir()),
    ]
    parts = [
        (resources.MANUAL / "notices.md").read_text("utf-8"),
        _QT,
        *(f"{path.name}\n\n{path.read_text('utf-8')}" for path in texts),
        *(
            _about(one)
            for _, one in sorted(_needed("wattwalk", {}).items())
            if one.name != "wattwalk"
        ),
        *_conda_libraries(binaries),
        *_system_libraries(binaries),
    ]
    return f"\n\n{'=' * 80}\n\n".join(parts)


def _needed(name: str, found: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    package = metadata.distribution(name)
    if found.setdefault(package.name.lower(), package) is package:
        for need in map(Requirement, package.requires or ()):
            if not need.marker or need.marker.evaluate({"extra": ""}):
                _needed(need.name, found)
    return found


def _about(package: metadata.Distribution) -> str:
    files = [
        f for f in package.files or () if ".dist-info" in str(f) and _LICENCE_FILE.search(str(f))
    ]
    licence = package.metadata.get_all("License-Expression") or package.metadata.get_all("License")
    texts = (Path(str(file.locate())).read_text("utf-8", "replace") for file in files)
    crates = _crates(package)
    return "\n\n".join([f"{package.name} {package.version}", *(licence or ()), *texts, *crates])


def _crates(package: metadata.Distribution) -> Iterator[str]:
    """The Rust components compiled into a wheel, from its own bill of materials."""
    for file in package.files or ():
        if file.parent.name == "sboms" and file.name.endswith(".cyclonedx.json"):
            components = json.loads(file.read_text("utf-8"))["components"]
            yield "\n".join([f"Compiled into {package.name}:", *map(_crate, components)])


def _crate(crate: dict[str, Any]) -> str:
    terms = ", ".join(licence["expression"] for licence in crate["licenses"])
    links = [link["url"] for link in crate.get("externalReferences", ()) if link["type"] == "vcs"]
    facts = [f"{crate['name']} {crate['version']}", terms, crate.get("author"), *links]
    return "; ".join(filter(None, facts))


def _conda_libraries(binaries: Iterable[str]) -> Iterator[str]:
    """Those that come with conda-forge's Python, such as OpenSSL and Microsoft's C++ runtime."""
    shipped = set(map(Path, binaries))
    for record in sorted(Path(sys.base_prefix, "conda-meta").glob("*.json")):
        package = json.loads(record.read_text("utf-8"))
        if shipped & {Path(sys.base_prefix, name) for name in package["files"]}:
            files = Path(package["extracted_package_dir"], "info", "licenses").glob("*")
            plain = (file for file in sorted(files) if file.suffix.lower() in ("", ".txt"))
            texts = (file.read_text("utf-8", "replace") for file in plain)
            yield "\n\n".join(
                [f"{package['name']} {package['version']}", package["license"], *texts]
            )


def _system_libraries(binaries: Iterable[str]) -> Iterator[str]:
    """Those that a Debian or Ubuntu build machine lends to the Linux archive."""
    lent = [f"*/{Path(path).name}" for path in binaries if path.startswith(("/lib", "/usr/lib"))]
    if lent and shutil.which("dpkg"):
        owners = subprocess.run(["dpkg", "-S", *lent], capture_output=True, text=True).stdout
        for name in sorted({line.split(":")[0] for line in owners.splitlines()}):
            if (terms := Path("/usr/share/doc", name, "copyright")).exists():
                yield f"{name}\n\n{terms.read_text('utf-8', 'replace')}"
