"""A model's card: what it knows, what it was made from and how well it did."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.inputs.problems import Value
from engine.results.blocks import Block, Column, Message, Table, facts, from_rows

OWN_RECORDS = "Own records"
"""Starts the first source of a custom model. Released model files have no other mark of one."""


@dataclass(frozen=True)
class Evidence:
    """One table of measured figures."""

    title: str
    note: str
    headers: list[str]
    decimals: list[int | None]
    rows: list[list[Value | None]]

    def table(self) -> Table:
        heads = (Column(h, decimals=d) for h, d in zip(self.headers, self.decimals, strict=True))
        return from_rows(self.title, heads, self.rows, self.note)


@dataclass(frozen=True)
class Card:
    subject: str
    name: str
    summary: str = ""
    sources: list[str] = field(default_factory=list)
    licence: str = ""
    limits: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)
    ranges_seen: dict[str, list[float]] = field(default_factory=dict)
    evidence: list[Evidence] = field(default_factory=list)
    """The first table is the one that reports print."""

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Card":
        return cls(**{**data, "evidence": [Evidence(**table) for table in data["evidence"]]})

    @property
    def is_own(self) -> bool:
        """Whether it was trained on a user's records."""
        return "".join(self.sources).startswith(OWN_RECORDS)

    def blocks(self, model_id: str, *, brief: bool = False) -> list[Block]:
        about = [
            ("Model", f"{self.name}, version {model_id}. {self.summary}"),
            *(("Source", source) for source in self.sources),
            ("Licence", self.licence),
        ]
        evidence = self.evidence[:1] if brief else self.evidence
        limits = [Message(" ".join(self.limits))] if self.limits else []
        return [facts("", about), *limits, *(one.table() for one in evidence)]


def card_blocks(cards: Mapping[str, Card], *, brief: bool) -> list[Block]:
    """For a report's method. `cards` are by their models' ids."""
    return [block for model, card in cards.items() for block in card.blocks(model, brief=brief)]
