"""Rewrite docs/columns.md from the field declarations: python packaging/column_docs.py"""

from collections.abc import Iterable
from pathlib import Path

from engine.airtightness.blower_door.readings import READING
from engine.airtightness.fields import HOUSE
from engine.airtightness.report.summary import (
    blower_door_table,
    costs_table,
    packages_table,
    summary_table,
)
from engine.benchmarking.fields import BUILDING
from engine.inputs.fields import Choice, Field
from engine.inputs.other_columns import OTHER_COLUMNS
from engine.inputs.units import UnitSystem
from engine.site.bills import BILL

PAGE = Path(__file__).parents[1] / "docs" / "columns.md"


def _row(field: Field) -> str:
    accepts = field.accepts(UnitSystem.SI)
    if isinstance(field, Choice):
        accepts = ", ".join(f"`{code}`" for code in field.labels)
    label = f"**{field.label}**" if field.needed else field.label
    return f"| `{field.name}` | {label} | {accepts} | {field.help} |"


def _section(title: str, about: str, fields: Iterable[Field]) -> list[str]:
    header = ["| Name | Label | Values | Meaning |", "|---|---|---|---|"]
    return [
        "",
        f"## {title}",
        "",
        about,
        "",
        *header,
        *(_row(one) for one in fields if one is not OTHER_COLUMNS),
    ]


def page() -> str:
    lines = [
        "# Columns",
        "",
        "This page lists every column that Wattwalk reads and writes. A header may be the",
        "name, the label or a common spelling in English or French. A category may be its code or",
        "its label. The fields in bold are enough for a first answer.",
        *_section(
            "Houses",
            "Packages B and C have package A's fields, starting with `post_b_` and `post_c_`.",
            (field for field in HOUSE if not field.name.startswith(("post_b_", "post_c_"))),
        ),
        *_section(
            "Readings",
            "One blower-door reading a row. The test's `house_id`, `volume_m3` and conditions are "
            "as above, on every row or on its first.",
            (field for field in READING if field.name not in {f.name for f in HOUSE}),
        ),
    ]
    for table in (summary_table([]), blower_door_table([]), costs_table([]), packages_table([])):
        lines += ["", f"## {table.title}", "", "| Name | Meaning |", "|---|---|"]
        lines += [f"| `{column.header}` | {column.help} |" for column in table.columns]
    results = "The results are under [Benchmarking](benchmarking.md#command-line)."
    lines += _section("Buildings", results, BUILDING)
    lines += _section("Bills", "One bill a row.", BILL)
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
