"""A report as a Word document, in Word's own styles, so that a firm can restyle and finish it."""

import io

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Inches, Length, Mm, Pt, RGBColor
from docx.table import _Row
from docx.text.paragraph import Paragraph

from engine.progress import Progress, silent
from engine.results import charts
from engine.results.blocks import (
    Block,
    Chart,
    Headline,
    Message,
    Pictures,
    Report,
    Section,
    Subheading,
    Table,
)
from engine.results.palette import LIGHT
from engine.results.pictures import fitted_inches

_PAPERS = {"us-letter": (Inches(8.5), Inches(11)), "a4": (Mm(210), Mm(297))}
_MARGIN, _TEXT_INCHES = Inches(0.85), 6.55
_CHART_INCHES, _PHOTO_INCHES, _LOGO_INCHES = (6.5, 2.1), (3.1, 2.4), (2.6, 0.7)
_NOTE, _WARNING = "Note", "Warning"
_TABLE, _TABLE_TEXT, _TABLE_HEADING = "Report Table", "Table Text", "Table Heading"
_STYLE_OF_LEVEL = {"text": "Normal", "small": _NOTE, "warning": _WARNING}
_LETTER_INCHES, _PADDING_INCHES, _LONGEST_LINE, _ROWS_KEPT_TOGETHER = 0.068, 0.16, 50, 14


def to_docx(report: Report, progress: Progress = silent) -> bytes:
    document = docx.Document()
    _set_up(document, report)
    _title(document, report)
    chapter, in_chapters = "", any(section.chapter for section in report.sections)
    for done, section in enumerate(report.sections):
        progress(done / len(report.sections), "Writing the document")
        if section.chapter and section.chapter != chapter:
            document.add_heading(section.chapter, 1).paragraph_format.page_break_before = done > 0
        chapter = section.chapter
        _section(document, section, 2 if in_chapters and chapter else 1)
        if section.signed and report.cover:
            _signature(document, report)
    if not (report.cover and any(section.signed for section in report.sections)):
        _signature(document, report)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _colour(code: str) -> RGBColor:
    return RGBColor.from_string(code.removeprefix("#"))


def _set_up(document: Document, report: Report) -> None:
    page, styles, about = document.sections[0], document.styles, document.core_properties
    page.page_width, page.page_height = _PAPERS[report.paper]
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    about.title, about.author = report.title, report.details.get("Auditor", "")[:255]
    about.comments = about.last_modified_by = ""
    styles["Normal"].font.name, styles["Normal"].font.size = "Arial", Pt(10)
    styles["Normal"].paragraph_format.space_after = Pt(6)
    for name in ("Title", "Subtitle", "Heading 1", "Heading 2", "Heading 3", "Caption"):
        styles[name].element.get_or_add_rPr()._remove_rFonts()  # so they follow Normal's
        styles[name].font.color.rgb = _colour(LIGHT.ink if name == "Caption" else LIGHT.estimated)
    styles["Heading 2"].font.size = Pt(11)
    styles["Caption"].paragraph_format.space_before = Pt(8)
    styles["Caption"].paragraph_format.space_after = Pt(3)
    styles["Caption"].paragraph_format.keep_with_next = True
    for name, colour, size in (
        (_NOTE, LIGHT.muted, 8),
        (_WARNING, LIGHT.warning, 10),
        (_TABLE_TEXT, LIGHT.ink, 8.5),
        (_TABLE_HEADING, LIGHT.ink, 8.5),
    ):
        style = styles.add_style(name, styles["Normal"].type)
        style.base_style, style.font.color.rgb = styles["Normal"], _colour(colour)
        style.font.size, style.font.bold = Pt(size), name == _TABLE_HEADING
        style.paragraph_format.space_before = Pt(2)
        style.paragraph_format.space_after = Pt(6 if name in (_NOTE, _WARNING) else 2)
    _add_table_style(document)
    page.different_first_page_header_footer = True
    about_whom = " · ".join(filter(None, [report.site, report.client]))
    for part, left, right in (
        (page.header, report.letterhead.firm, about_whom),
        (page.footer, report.title, "Page "),
    ):
        line = part.paragraphs[0]
        line.style, line.text = styles[_NOTE], f"{left}\t{right}"
        line.paragraph_format.tab_stops.add_tab_stop(Inches(_TEXT_INCHES), WD_TAB_ALIGNMENT.RIGHT)
    number = OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    number.append(page.footer.paragraphs[0].add_run("1").element)
    page.footer.paragraphs[0]._p.append(number)


def _add_table_style(document: Document) -> None:
    """Rules between the rows, and nothing else."""
    style = document.styles.add_style(_TABLE, WD_STYLE_TYPE.TABLE)
    style.base_style = document.styles["Normal Table"]
    rule = f'w:val="single" w:sz="4" w:color="{LIGHT.rule.removeprefix("#")}"'
    borders = f"<w:tblBorders><w:bottom {rule}/><w:insideH {rule}/></w:tblBorders>"
    style.element.append(parse_xml(f"<w:tblPr {nsdecls('w')}>{borders}</w:tblPr>"))


def _title(document: Document, report: Report) -> None:
    firm = report.letterhead
    if firm.logo:
        _picture(document.add_paragraph(), firm.logo, _LOGO_INCHES)
    if firm.firm or firm.contact:
        line = document.add_paragraph()
        line.add_run(firm.firm).bold = True
        line.add_run(f"\n{firm.contact}")
    title = document.add_heading(report.title, 0)
    title.paragraph_format.space_before = Pt(150 if report.cover else 0)
    if report.site:
        document.add_paragraph(report.site, "Subtitle")
    for label, text in report.details.items():
        if text and text != report.site:
            line = document.add_paragraph()
            line.paragraph_format.space_after = Pt(0)
            line.add_run(f"{label}: ").bold = True
            line.add_run(text)
    if report.cover:
        document.add_page_break()  # type: ignore[no-untyped-call]


def _section(document: Document, section: Section, level: int) -> None:
    document.add_heading(section.title, level).paragraph_format.page_break_before = section.new_page
    for block in section.blocks:
        _block(document, block, level)


def _block(document: Document, block: Block, level: int) -> None:
    if isinstance(block, Subheading):
        document.add_heading(block.text, level + 1)
    elif isinstance(block, Message):
        _styled(document.add_paragraph(block.text), _STYLE_OF_LEVEL[block.level])
    elif isinstance(block, Headline):
        _headline(document, block)
    elif isinstance(block, Pictures):
        _photos(document, block)
    else:
        if block.title.strip():
            _styled(document.add_paragraph(block.title), "Caption")
        if isinstance(block, Chart):
            drawn = charts.to_png(block, _CHART_INCHES)
            _picture(document.add_paragraph(), drawn, _CHART_INCHES, block.title)
        else:
            _table(document, block)
        _styled(document.add_paragraph(block.note), _NOTE)


def _styled(line: Paragraph, style: str) -> None:
    """By the style's id, since python-docx searches every style for a name."""
    line._p.style = style.replace(" ", "")


def _picture(line: Paragraph, content: bytes, room: tuple[float, float], alt: str = "") -> None:
    shape = line.add_run().add_picture(io.BytesIO(content), Inches(fitted_inches(content, room)))
    shape._inline.docPr.set("descr", alt)


def _headline(document: Document, headline: Headline) -> None:
    """A measurement is shaded and an estimate says that it is one, as colour alone would not."""
    cards = document.add_table(1, len(headline.figures), "Table Grid")
    _keep_whole(cards.rows[0])
    for cell, figure in zip(cards.rows[0].cells, headline.figures, strict=True):
        measured, line = figure.basis == "measured", cell.paragraphs[0]
        line.add_run(figure.label).bold = True
        line.add_run("\n" if measured else " (estimate)\n")
        value = line.add_run(figure.value)
        value.bold, value.font.size = True, Pt(20)
        value.font.color.rgb = _colour(getattr(LIGHT, figure.basis))
        line.add_run(f" {figure.unit}\n{figure.detail}".rstrip())
        if measured:
            shade = {qn("w:val"): "clear", qn("w:fill"): LIGHT.rule.removeprefix("#")}
            cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", shade))
    document.add_paragraph(headline.sentence).paragraph_format.space_before = Pt(6)


def _photos(document: Document, block: Pictures) -> None:
    grid = document.add_table(-(-len(block.pictures) // 2), 2)
    for at, picture in enumerate(block.pictures):
        cell = grid.cell(*divmod(at, 2))
        _picture(cell.paragraphs[0], picture.content, _PHOTO_INCHES, picture.caption)
        cell.add_paragraph(picture.caption, _NOTE)


def _table(document: Document, table: Table) -> None:
    rows = [tuple(column.header for column in table.columns)] if table.has_header else []
    rows += table.rows()
    grid = document.add_table(len(rows), len(table.columns), _TABLE)
    grid.autofit = False
    widths = _widths(table)
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = width
    for at, (row, texts) in enumerate(zip(grid.rows, rows, strict=True)):
        heads, last = table.has_header and not at, at == len(rows) - 1
        _keep_whole(row, heads=heads)
        for cell, column, text, width in zip(row.cells, table.columns, texts, widths, strict=True):
            cell.width, line = width, cell.paragraphs[0]
            _styled(line, _TABLE_HEADING if heads or (last and table.total) else _TABLE_TEXT)
            line.alignment = WD_ALIGN_PARAGRAPH.RIGHT if column.aligned_right else None
            line.paragraph_format.keep_with_next = not last and len(rows) <= _ROWS_KEPT_TOGETHER
            if column.titled:
                first, newline, rest = text.partition("\n")
                line.add_run(first).bold = True
                line.add_run(newline + rest)
            else:
                line.add_run(text)


def _keep_whole(row: _Row, *, heads: bool = False) -> None:
    for mark in ("w:cantSplit", "w:tblHeader") if heads else ("w:cantSplit",):
        row._tr.get_or_add_trPr().append(OxmlElement(mark))


def _widths(table: Table) -> list[Length]:
    """Each column has room for its longest word. What is left goes to those with longer lines."""
    least, wanted = [], []
    for column in table.columns:
        text = "\n".join(column.texts()[:200])
        lines = max(map(len, text.split("\n")))
        words = max(map(len, f"{column.header} {text}".split() or [""]))
        least.append(min(words, _LONGEST_LINE / 2) * _LETTER_INCHES + _PADDING_INCHES)
        wanted.append(max(min(lines, _LONGEST_LINE) - words, 1))
    spare, squeeze = max(_TEXT_INCHES - sum(least), 0), min(_TEXT_INCHES / sum(least), 1)
    return [
        Inches(squeeze * own + spare * more / sum(wanted))
        for own, more in zip(least, wanted, strict=True)
    ]


def _signature(document: Document, report: Report) -> None:
    signer = ", ".join(filter(None, [report.details.get("Auditor"), report.letterhead.firm]))
    line = document.add_paragraph(f"{'_' * 52}        {'_' * 22}")
    line.paragraph_format.space_before, line.paragraph_format.keep_with_next = Pt(30), True
    document.add_paragraph(f"Auditor's signature and date{f': {signer}' if signer else ''}", _NOTE)
