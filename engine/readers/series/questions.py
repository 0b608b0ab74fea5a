"""What a file of readings leaves open, and the user's answers."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass

from engine.inputs.dates import Order
from engine.inputs.problems import InputError


@dataclass(frozen=True)
class SeriesAnswers:
    """Each applies only where the file itself does not tell."""

    dates: Order | None = None
    decimal: str | None = None
    ending: bool | None = None
    """Whether times mark the end of their interval. None leaves it to the hours that they span."""
    start: dt.datetime | None = None
    """When a file that counts seconds began."""


class Question(InputError):
    """The window offers the choices; the command line names the options."""

    def __init__(self, text: str, answer: str, choices: Mapping[str, str], options: str) -> None:
        super().__init__(f"{text} Give {options}.")
        self.text = text
        self.answer = answer
        """The member of `SeriesAnswers` that settles it."""
        self.choices = choices
        """Each value, with its words."""
