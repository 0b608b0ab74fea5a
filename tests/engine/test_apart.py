import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine import apart
from engine.inputs.problems import InputError
from engine.readers import workbook
from engine.results import to_xlsx
from engine.results.blocks import Column, Report, Section, Table


def in_a_thread(work, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work, *arguments).result()


def test_only_large_work_of_a_background_thread_leaves_the_process():
    assert apart.call(True, os.getpid) == in_a_thread(apart.call, False, os.getpid) == os.getpid()
    assert in_a_thread(apart.call, True, os.getpid) != os.getpid()


def test_a_workbook_is_written_read_and_refused_alike_there(monkeypatch):
    monkeypatch.setattr(to_xlsx, "_MANY_CELLS", 0)
    monkeypatch.setattr(workbook, "_MANY_BYTES", 0)
    table = Table("", (Column("Name", ["007", "=1"]), Column("Size", [1.5, None], 1)))
    content = in_a_thread(to_xlsx.to_xlsx, Report("", [Section("Sheet", [table])]))
    (grid,) = in_a_thread(workbook.read_workbook, content, "a.xlsx")
    assert grid.rows == [["Name", "Size"], ["007", 1.5], ["=1", None]]
    with pytest.raises(InputError, match="is damaged"):
        in_a_thread(workbook.read_workbook, content[:-99], "a.xlsx")
