"""A report as a PDF. Users' text reaches the template as data, never as markup."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache
from typing import Any, cast

import typst

import engine
import resources
from engine.progress import Progress, silent
from engine.results import charts
from engine.results.blocks import (
    Block,
    Chart,
    Message,
    Pictures,
    Report,
    Table,
    in_rows,
    is_half_width,
)
from engine.results.palette import FONT_FAMILIES, FONT_FOLDER, LIGHT
from engine.results.pictures import as_svg

_HALF_PAGE_INCHES, _FULL_PAGE_INCHES = (3.4, 2.2), (7.0, 2.2)
_ROOMS = (1, 0.8, 0.6)
_MOSTLY_EMPTY, _MOST_PAGES_DRAWN_BACK = 0.42, 20
_LETTERS_IN_A_LINE, _LONGEST_UNWRAPPED = 100, 26
_LETTER_INCHES, _PADDING_INCHES = 0.066, 0.16
_BEYOND_LATIN = re.compile(r"[^\x00-\u024f\u2000-\u22ff]")
_LONG_WORD = re.compile(r"\S{24}(?=\S)")


def to_pdf(report: Report, progress: Progress = silent) -> bytes:
    sections = []
    for done, section in enumerate(report.sections):
        progress(0.8 * done / len(report.sections), "Drawing the charts")
        rows = [_row_as_data(row) for row in in_rows(section.blocks)]
        sections.append(
            {
                "title": _breakable(section.title),
                "chapter": section.chapter,
                "page": section.new_page,
                "signed": section.signed and report.cover,
                "rows": rows,
            }
        )
    progress(0.8, "Setting the pages")
    data = {
        "title": report.title,
        "details": [
            (label, _breakable(text))
            for label, text in report.details.items()
            if text and text != report.site
        ],
        "firm": _breakable(report.letterhead.firm),
        "contact": _breakable(report.letterhead.contact),
        "logo": as_svg(report.letterhead.logo) if report.letterhead.logo else "",
        "site": _breakable(report.site),
        "client": _breakable(report.client),
        "paper": report.paper,
        "cover": report.cover,
        "sections": sections,
        "maker": f"Wattwalk {engine.__version__}",
        "fonts": FONT_FAMILIES,
        "colours": {name: one for name, one in asdict(LIGHT).items() if name != "kinds"},
    }
    return _set_pages(json.dumps(data))


def _set_pages(report: str) -> bytes:
    """As usual, or else as little closer as saves a last page that would be mostly empty."""
    template = resources.ROOT / "report" / "report.typ"
    usual, pages = None, 0
    for room in _ROOMS:
        inputs = {"report": report, "room": str(room)}
        compiler = typst.Compiler(template, font_paths=_fonts(), sys_inputs=inputs)
        end = json.loads(compiler.query("<end>", field="value", one=True))
        if usual is None:
            usual, pages = compiler, end["page"]
            if pages == 1 or pages > _MOST_PAGES_DRAWN_BACK or end["filled"] > _MOSTLY_EMPTY:
                break
        elif end["page"] < pages:
            usual = compiler
            break
    assert usual
    return cast("bytes", usual.compile())


def unprintable(report: Report) -> str:
    """The letters of a report that no font on this computer has, and that would print as boxes."""
    texts = [*report.details.values(), report.site, report.letterhead.firm, *_words(report)]
    rare = sorted({letter for text in texts for letter in _BEYOND_LATIN.findall(text)})
    return "".join(letter for letter in rare if not _prints(letter)) if not _prints(*rare) else ""


def _words(report: Report) -> Iterator[str]:
    for section in report.sections:
        yield section.title
        for block in section.blocks:
            if isinstance(block, Pictures):
                yield from (picture.caption for picture in block.pictures)
            elif not isinstance(block, Chart):
                yield repr(block)


@cache
def _prints(*letters: str) -> bool:
    """An archival PDF must have a glyph for every letter, so setting one is the test."""
    page = b"#set document(date: datetime.today())\n#sys.inputs.letters"
    try:
        inputs = {"letters": "".join(letters)}
        typst.compile(page, font_paths=_fonts(), sys_inputs=inputs, pdf_standards="a-2b")
    except typst.TypstError:
        return False
    return True


@cache
def _fonts() -> typst.Fonts:
    """The bundled fonts, then the computer's for scripts that they lack."""
    return typst.Fonts(font_paths=[FONT_FOLDER])


def _breakable(text: str) -> str:
    """Let a very long word wrap rather than run over its neighbour."""
    return _LONG_WORD.sub("\\g<0>\u200b", text)


def _row_as_data(row: list[Block]) -> dict[str, Any]:
    half = is_half_width(row)
    return {"half": half, "blocks": [_as_data(block, half=half) for block in row]}


def _widths(table: Table, rows: list[tuple[str, ...]], *, half: bool) -> list[float]:
    """Each column's share of the spare room; zero fits it to its text. Labels of a full-width list
    are a negative width in inches, so that lists which follow one another line up."""
    if not table.has_header:
        return [0 if half or table.title else -1.9, *[1] * (len(table.columns) - 1)]
    longest = [
        max(map(len, "\n".join([column.header, *(row[at] for row in rows[:200])]).split("\n")))
        for at, column in enumerate(table.columns)
    ]
    if sum(longest) + 3 * len(longest) < _LETTERS_IN_A_LINE / (2.2 if half else 1):
        return [letters + 6 for letters in longest]  # all fits: spread it, so the eye can follow
    words = [0 if c.aligned_right else n for c, n in zip(table.columns, longest, strict=True)]
    widest = words.index(max(words))
    # A column of figures under a long header takes the room of its figures, and the header wraps.
    figures = (
        max(
            *map(len, column.header.split() or [""]),
            *(len(line) for row in rows[:200] for line in row[at].split("\n")),
            7,
        )
        for at, column in enumerate(table.columns)
    )
    return [
        1.0 if at == widest
        else -(_LETTER_INCHES * letters + _PADDING_INCHES) if table.columns[at].aligned_right
        else max(words[at] / words[widest], 0.5) if words[at] > _LONGEST_UNWRAPPED else 0
        for at, letters in enumerate(figures)
    ]  # fmt: skip


def _as_data(block: Block, *, half: bool) -> dict[str, Any]:
    data: dict[str, Any]
    if isinstance(block, Chart):
        size = _HALF_PAGE_INCHES if half else _FULL_PAGE_INCHES
        data = {"title": block.title, "note": block.note, "svg": charts.to_svg(block, size)}
    elif isinstance(block, Table):
        rows = block.rows()
        data = {
            "title": block.title,
            "note": block.note,
            "widths": _widths(block, rows, half=half),
            "headers": [c.header for c in block.columns] if block.has_header else [],
            "titled": [c.titled for c in block.columns],
            "total": block.total,
            "right": [c.aligned_right for c in block.columns],
            "cells": [_breakable(text) for row in rows for text in row],
        }
    elif isinstance(block, Pictures):
        data = {"pictures": [(as_svg(p.content), _breakable(p.caption)) for p in block.pictures]}
    elif isinstance(block, Message):
        data = {"text": _breakable(block.text), "level": block.level}
    else:
        data = asdict(block)
    return {"kind": type(block).__name__, **data}
