"""The options that answer an import's questions, as the window's import dialog does."""

import argparse

_PAIRS = {
    "--column": (
        "HEADER=FIELD:UNIT",
        "what a column holds, like 'Size=floor_area_m2:ft2', 'Gas=m3' or, to leave it out, 'Gas='",
    ),
    "--means": ("WORD=CHOICE", "what an unknown word stands for, like 'Dugout=Crawl space'"),
    "--for-all": ("FIELD=VALUE", "an entry for every row that has none, like fuel=gas or unit=m3"),
    "--sheet": ("NAME", "a sheet to read, in place of those that look right"),
}


def add_answers(command: argparse.ArgumentParser, *, beside_series: bool = False) -> None:
    """Those of `AnswerOptions`. The options of a series already cover dates and decimals."""
    group = command.add_argument_group("answering a table's questions")
    for option, (metavar, about) in _PAIRS.items():
        group.add_argument(
            option, action="append", default=[], metavar=metavar, help=f"{about}; may be repeated"
        )
    group.add_argument("--header-row", type=int, metavar="N", help="the header's last row")
    orders = group.add_mutually_exclusive_group()
    orders.add_argument("--year-first", action="store_true", help="24-03-14 is 14 March 2024")
    if not beside_series:
        add_notation(group, orders)


def add_notation(group: "argparse._ArgumentGroup", orders: "argparse._ArgumentGroup") -> None:
    """How dates and numbers are written. `orders` is a group whose options exclude each other."""
    orders.add_argument("--day-first", action="store_true", help="03/04 is 3 April")
    orders.add_argument("--month-first", action="store_true", help="03/04 is 4 March")
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="in 1,250: . or ,")
