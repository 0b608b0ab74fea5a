"""Tables of bills that run across the page, rearranged to a row for each month."""

import re
from dataclasses import replace

from engine.inputs.dates import month_number
from engine.inputs.fields import as_text
from engine.inputs.words import key
from engine.readers.bill_words import words_of
from engine.readers.grid import Grid, Rows, is_filled
from engine.readers.record_rows import is_total
from engine.site.bills import BILL

_ROWS_SEARCHED, _MOST_CELLS = 30, 200_000
_FEWEST_MONTHS = 6
_YEAR = re.compile(r"(?i)(?<![\w/-])(?<!fy )(?:19|20)\d\d(?![\w/-])")


def by_month(grid: Grid) -> Grid | None:
    """None unless it has a column for each year, or one for each month."""
    width = max(map(len, grid.rows))
    if len(grid.rows) * width > _MOST_CELLS:
        return None
    filled = [row + [None] * (width - len(row)) for row in grid.rows if is_filled(row)]
    places = [at for at, row in enumerate(grid.rows[:_ROWS_SEARCHED]) if is_filled(row)]
    for count, at in enumerate(places, 1):
        header, body = grid.rows[at], filled[count:]
        if rows := _from_years(header, body) or _from_months(header, body):
            name = f"{grid.name}, rearranged by month"
            return replace(grid, name=name, rows=grid.rows[:at] + rows, merges=())
    return None


def _follow_the_calendar(months: list[int]) -> bool:
    """Months that run on past December are of a fiscal year, which its number does not place."""
    return len(months) >= _FEWEST_MONTHS and months == sorted(set(months))


def _from_years(header: list[object], body: Rows) -> Rows:
    """Months down the side, under `2023` or `2023 kWh`."""
    texts = [as_text(cell).replace("_", " ") for cell in header]
    years = {at: found for at, text in enumerate(texts) if (found := _YEAR.search(text))}
    if not years or not (side := min(years)):
        return []
    months = [(row, month) for row in body if (month := month_number(row[side - 1]))]
    if not _follow_the_calendar([month for _, month in months]):
        return []
    columns: dict[str, dict[str, int]] = {}
    for at, year in years.items():
        rest = texts[at].replace(year[0], " ").strip(" ()-") or "Use"
        if columns.setdefault(rest, {}).setdefault(year[0], at) != at:
            return []
    rows: Rows = [["Month", *columns]]
    for number in sorted({year[0] for year in years.values()}):
        for row, month in months:
            cells = (row[of[number]] if number in of else None for of in columns.values())
            rows.append([f"{number}-{month:02}", *cells])
    return rows


def _from_months(header: list[object], body: Rows) -> Rows:
    """Months along the top, with their year or beside a column of years."""
    years = next((at for at, cell in enumerate(header) if key(as_text(cell)) == "year"), None)
    if years is None:
        parsed = {
            at: BILL["month"].parse(cell) for at, cell in enumerate(header) if not _is_figure(cell)
        }
        months = {at: month[:7] for at, month in parsed.items() if isinstance(month, str)}
    else:
        numbers = {at: month for at, cell in enumerate(header) if (month := month_number(cell))}
        in_order = _follow_the_calendar(list(numbers.values()))
        months = {at: f"-{month:02}" for at, month in numbers.items() if in_order}
    if len(months) < _FEWEST_MONTHS or len(set(months.values())) < len(months):
        return []
    labels = [at for at in range(min(months)) if at != years and any(row[at] for row in body)]
    body = [row for row in body if not any(is_total(as_text(row[at])) for at in labels[:1])]
    # A row's label may be what a header would be: `Electricity (kWh)`, `Gas cost`.
    measures = next((at for at in labels if all(_is_a_header(row[at]) for row in body)), None)
    if any(key(as_text(header[at])) in ("unit", "units") for at in labels):
        measures = None
    others = [at for at in labels if at != measures]
    names = [("Use" if measures is None else as_text(row[measures])) for row in body]
    columns = list(dict.fromkeys(names))
    bills: dict[tuple[object, ...], list[object]] = {}
    for row, name in zip(body, names, strict=True):
        for at, label in months.items():
            dated = label if years is None else as_text(row[years]) + label
            cells = bills.setdefault((*(row[i] for i in others), dated), [None] * len(columns))
            if as_text(cells[columns.index(name)]):
                return []  # two rows that nothing tells apart
            cells[columns.index(name)] = row[at]
    heads = [*(header[at] for at in others), "Month", *columns]
    return [heads, *([*about, *cells] for about, cells in bills.items())]


def _is_figure(cell: object) -> bool:
    return isinstance(cell, float) or as_text(cell).replace(".", "").replace(",", "").isdigit()


def _is_a_header(cell: object) -> bool:
    said = words_of(as_text(cell))
    return bool(said.unit or said.unclear_unit or said.has("money", "demand", "use", "days"))
