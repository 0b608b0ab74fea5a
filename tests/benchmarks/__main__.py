"""Measures accuracy and speed, and rewrites the tables of docs/accuracy-and-speed.md."""

import argparse
import compileall
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

from tests.benchmarks.harness import ROOT, SETTINGS, Lacking, apart

PAGE = ROOT / "docs" / "accuracy-and-speed.md"
MARKED = re.compile(r"^<!-- (\w+\.\w+) -->\n(.*?)^<!-- end -->$", re.MULTILINE | re.DOTALL)


def names_in(page):
    return [found[1] for found in MARKED.finditer(page)]


def markdown(rows):
    header, *body = rows
    if not body or any(len(row) != len(header) for row in body):
        raise ValueError(f"This is no table: {rows}")
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in rows]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def with_table(page, name, table):
    written = f"<!-- {name} -->\n\n{table}\n\n<!-- end -->"
    return MARKED.sub(lambda found: written if found[1] == name else found[0], page)


def _parser(names):
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    about = f"a table, or the part before its dot (default: all): {', '.join(names)}"
    parser.add_argument("names", nargs="*", metavar="NAME", help=about)
    parser.add_argument("--print", action="store_true", help="leave the page as it is")
    for setting, about in SETTINGS.items():
        parser.add_argument(f"--{setting}", type=Path, metavar="PATH", help=about)
    return parser


def main():
    names = names_in(PAGE.read_text("utf-8"))
    parser = _parser(names)
    options = parser.parse_args()
    chosen = {asked: [n for n in names if asked in (n, n.split(".")[0])] for asked in options.names}
    if unknown := [asked for asked, its in chosen.items() if not its]:
        parser.error(f"the page has no table {', '.join(unknown)}")
    for setting in SETTINGS:
        if given := getattr(options, setting):
            os.environ[f"WATTWALK_{setting.upper()}"] = str(given.absolute())
    # Each benchmark has a process of its own, which finds the models' recipes as the tests do.
    tests = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["pytest"]
    folders = (str(ROOT / folder) for folder in tests["ini_options"]["pythonpath"])
    os.environ["PYTHONPATH"] = os.pathsep.join(folders)
    for package in ("engine", "gui", "resources"):  # as an installed copy is
        compileall.compile_dir(ROOT / package, quiet=1)
    failed = False
    for name in [name for its in chosen.values() for name in its] or names:
        try:
            table = markdown(apart(name))
        except Lacking as lack:
            print(f"{name} is left as it was: it needs {lack}.\n")
        except subprocess.CalledProcessError:
            print(f"{name} failed, and is left as it was.\n")
            failed = True
        else:
            print(f"{name}\n{table}\n", flush=True)
            if not options.print:
                PAGE.write_text(with_table(PAGE.read_text("utf-8"), name, table), "utf-8")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
