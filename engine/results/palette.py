"""Colours and type shared by charts, the window, the workbook and the PDF."""

from dataclasses import dataclass

import resources

FONT_FAMILY = "Lato"
FONT_FAMILIES = (FONT_FAMILY, "Droid Sans Fallback")
"""The second has Chinese and Japanese."""
FONT_FOLDER = resources.ROOT / "fonts"


@dataclass(frozen=True)
class Palette:
    paper: str
    panel: str
    ink: str
    muted: str
    rule: str
    measured: str
    estimated: str
    context: str
    warning: str
    warning_paper: str
    kinds: tuple[str, ...]


LIGHT = Palette(
    paper="#FFFFFF",
    panel="#F2F5F6",
    ink="#1D2A30",
    muted="#56666E",
    rule="#D9E0E3",
    measured="#1B2F6B",
    estimated="#0F7C8A",
    context="#8A979E",
    warning="#9A3412",
    warning_paper="#FDF1E7",
    kinds=("#2F5FA8", "#E08A2E", "#4E9A6B", "#A2569B", "#7A6A52", "#C9B23A"),
)
DARK = Palette(
    paper="#1E2326",
    panel="#2A3135",
    ink="#E6ECEF",
    muted="#A3B1B8",
    rule="#3A4449",
    measured="#B9C8FF",
    estimated="#4CC4D3",
    context="#7F8D94",
    warning="#FDBA8C",
    warning_paper="#43291A",
    kinds=("#7FA8E8", "#F0A85A", "#7CC79A", "#CF8FC9", "#B8A68A", "#E0CD66"),
)
