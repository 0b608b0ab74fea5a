"""What an import leaves open: each question once, with a list of its answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from engine.inputs.fields import Choice, Field
from engine.inputs.problems import column_letter
from engine.inputs.units import Unit, UnitSystem
from engine.inputs.words import counted
from engine.readers.cells import UnknownWord
from engine.readers.headers import units_of
from engine.readers.layout import Layout, can_be_added
from gui.widgets.form import DropDown
from gui.widgets.labels import Text

NOT_KNOWN = "Not known"
ANSWER_WIDTH, _MOST_ROWS_IN_VIEW = 300, 5
Answer = tuple[str, Callable[[], None]]
"""Its words, and what choosing it does."""
MatchColumn = Callable[[int, Field | None, Unit | None], None]


@dataclass(frozen=True)
class Prompt:
    name: str
    """The same for as long as it is the same question."""
    text: str
    answers: Sequence[Answer]
    chosen: str = ""


def about_columns(
    layout: Layout, match: MatchColumn, add: Callable[[int], None]
) -> Iterator[Prompt]:
    for column, one in enumerate(layout.matches):
        if not one.question:
            continue
        answers: list[Answer] = []
        if one.rival is not None:
            first = column_letter(one.rival)
            if can_be_added(one):
                answers.append((f"Add it to column {first}", partial(add, column)))
            answers.append(
                (f"Read it in place of column {first}", partial(match, column, one.field, None))
            )
        elif (units := units_of(one.field)) and not one.unit and not one.unit_column:
            answers += [(f"In {u.symbol}", partial(match, column, one.field, u)) for u in units]
        elif one.field:
            answers.append(("Yes", partial(match, column, one.field, None)))
        answers.append(("Leave it out", partial(match, column, None, None)))
        text = f"Column {column_letter(column)} (“{one.header}”): {one.question}"
        text += " What is to be done with it?" if one.rival is not None else ""
        yield Prompt(f"column {column}", text, answers)


def about_a_field(
    layout: Layout, field: Field, match: MatchColumn, fill: Callable[[Field, str], None]
) -> Prompt:
    """One that has no column: the same for every row, or in a column that was not recognised."""
    labels = field.labels.values() if isinstance(field, Choice) else ()
    answers: list[Answer] = [(label, partial(fill, field, label)) for label in labels]
    answers += [
        (f"It is in column {column_letter(at)}, {one.header}", partial(match, at, field, None))
        for at, one in enumerate(layout.matches)
        if not one.field and not one.spent and layout.sample(at)
    ]
    question = "Choose one for every row, or its column." if labels else "Does one hold it?"
    text = f"There is no column for the {field.label.lower()}. {question}"
    chosen = field.show(field.parse(layout.for_all.get(field)), UnitSystem.SI)
    return Prompt(f"field {field.name}", text, answers, chosen)


def about_a_word(
    word: UnknownWord,
    rows: int,
    meaning: str | None,
    explain: Callable[[UnknownWord, str], None],
    *,
    or_blank: bool,
) -> Prompt:
    """`meaning` is the answer so far."""
    field = word.field
    labels = [
        field.labels[code] for code in dict.fromkeys([*field.likeliest(word.text), *field.labels])
    ]
    answers: list[Answer] = [(label, partial(explain, word, label)) for label in labels]
    if or_blank:
        answers.append((NOT_KNOWN, partial(explain, word, "")))
    text = (
        f"What does “{word.text[:80]}” under “{word.header}” mean? It is in {counted(rows, 'row')}."
    )
    return Prompt(f"word {word.name}", text, answers, NOT_KNOWN if meaning == "" else meaning or "")


class _Row(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.prompt = Prompt("", "", ())
        self.asked, self.settled = Text(colour="warning"), Text()
        self.box = DropDown()
        self.box.setPlaceholderText("Choose")
        self.box.setFixedWidth(ANSWER_WIDTH)
        self.box.activated.connect(lambda index: self.prompt.answers[index][1]())
        line = QHBoxLayout(self)
        line.setContentsMargins(0, 0, 0, 0)
        line.addWidget(self.box)
        line.addWidget(self.asked, 1)
        line.addWidget(self.settled, 1)

    def show_prompt(self, prompt: Prompt) -> None:
        labels = [label for label, _ in prompt.answers]
        if labels != [label for label, _ in self.prompt.answers]:
            self.box.clear()
            self.box.addItems(labels)
        self.prompt = prompt
        self.box.setCurrentIndex(self.box.findText(prompt.chosen) if prompt.chosen else -1)
        self.box.setAccessibleName(prompt.text)
        self.box.setEnabled(bool(labels))
        self.asked.say("" if prompt.chosen else prompt.text)
        self.settled.say(prompt.text if prompt.chosen else "")


class QuestionList(QScrollArea):
    """A row stays while its question does, so the keyboard keeps its place."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(body := QWidget())
        self._lines = QVBoxLayout(body)
        self._lines.setContentsMargins(0, 0, 0, 0)
        self._lines.setSpacing(4)
        self._rows: dict[str, _Row] = {}
        self.hide()

    def text(self) -> str:
        """The questions that are still open."""
        return " ".join(row.prompt.text for row in self._rows.values() if not row.prompt.chosen)

    def box(self, words: str) -> DropDown:
        """The answers of the question that holds these words."""
        return next(row.box for row in self._rows.values() if words in row.prompt.text)

    def show_prompts(self, prompts: Sequence[Prompt]) -> None:
        for name in self._rows.keys() - {prompt.name for prompt in prompts}:
            gone = self._rows.pop(name)
            gone.hide()
            gone.deleteLater()
        for place, prompt in enumerate(prompts):
            if prompt.name not in self._rows:
                self._rows[prompt.name] = _Row()
                self._lines.insertWidget(place, self._rows[prompt.name])
            self._rows[prompt.name].show_prompt(prompt)
        self.setVisible(bool(prompts))
        height = max((row.box.sizeHint().height() for row in self._rows.values()), default=0) + 6
        in_view = len(prompts) if len(prompts) <= _MOST_ROWS_IN_VIEW else _MOST_ROWS_IN_VIEW + 0.5
        self.setFixedHeight(round(in_view * height))
