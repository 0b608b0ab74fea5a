import ast

import pytest

from tests.benchmarks.__main__ import PAGE, markdown, names_in, with_table
from tests.benchmarks.harness import ROOT

TEXT = "Before\n\n<!-- a.one -->\n\nold\n\n<!-- end -->\n\n<!-- a.two -->\nkept\n<!-- end -->\n"


def test_only_the_named_table_is_rewritten():
    table = markdown([("Fuel", "Meters"), ("Gas", 87)])
    written = with_table(TEXT, "a.one", table)
    assert written == TEXT.replace("old", "| Fuel | Meters |\n|---|---|\n| Gas | 87 |")


@pytest.mark.parametrize("rows", [[("Fuel", "Meters")], [("Fuel", "Meters"), ("Gas",)]])
def test_a_broken_table_never_reaches_the_page(rows):
    with pytest.raises(ValueError, match="no table"):
        markdown(rows)


def test_each_table_of_the_page_has_its_benchmark():
    page = PAGE.read_text("utf-8")
    assert len(set(names_in(page))) == page.count("<!-- end -->") > 0
    for module, function in (name.split(".") for name in names_in(page)):
        source = (ROOT / "tests" / "benchmarks" / f"{module}.py").read_text("utf-8")
        assert function in [getattr(node, "name", "") for node in ast.parse(source).body]
