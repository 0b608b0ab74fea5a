import argparse
import io
import sys
from pathlib import Path

import pytest

from engine.cli import console
from engine.inputs.problems import InputError


def test_a_wildcard_gives_its_files_in_order_and_a_bracket_is_part_of_a_name(tmp_path):
    (folder := tmp_path / "Côté [2027]").mkdir()
    for name in ("b.h2k", "a.h2k", "a.csv"):
        (folder / name).touch()
    options = argparse.Namespace(files=[Path("first.csv"), folder / "*.h2k"], client="*")
    console.expand_wildcards(options)
    assert options.files == [Path("first.csv"), folder / "a.h2k", folder / "b.h2k"]
    assert options.client == "*"


def test_a_wildcard_that_matches_nothing_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"No file matches .*\*\.csv"):
        console.expand_wildcards(argparse.Namespace(bills=[tmp_path / "*.csv"]))


def test_text_sent_to_a_file_is_utf8_whatever_the_code_page(monkeypatch):
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252"))
    console.speak_utf8()
    for stream in (sys.stdout, sys.stderr):
        print("Łódź ≥ 北京", end="", file=stream, flush=True)
        assert stream.buffer.getvalue() == "Łódź ≥ 北京".encode()
