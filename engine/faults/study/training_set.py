"""The user's table as labelled hours: each row's class, its time, and the channels to read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from engine.faults.custom.model import Feature, features_of, hourly
from engine.faults.levels import SEVERITIES
from engine.faults.study import BUILDING, END, FAULT, RUN, SEVERITY, TEST_DAY, TIME
from engine.inputs.dates import ORDERS, day_order
from engine.inputs.fields import as_text
from engine.inputs.frames import Flags, Floats, Ints, to_frame
from engine.inputs.problems import InputError
from engine.inputs.words import counted, key, listed, words
from engine.learning.records import TrainingTable
from engine.learning.screening import GIVES_AWAY, Screened, require_rows, require_variety, screen
from engine.learning.study import OUTCOME, SPLIT_BY, Choices, Pick
from engine.readers.series.labels import is_bookkeeping
from engine.readers.series.moments import read_moments
from engine.site.series.channel import DAY, HOUR, Source, Track
from engine.site.series.clocks import usual_step
from engine.site.series.joining import join
from engine.site.series.readings import Readings
from engine.site.series.registers import is_named_register
from engine.site.series.units import is_amount, unit_in

# What each row is an example of: its class, which class is healthy, and how severe a fault is.

SEED = 2023
MOST_CLASSES = 40
UNKNOWN = -1
_BLANK, _NO_CLASS = "(blank)", "(no class)"
_HEALTHY = re.compile(
    r"none|no|0|false|ok|good|hc|aucun|sain|(no|un|non)fault(s|ed|y)?|faultfree|baseline|nominal"
    r"|(healthy|normal)(condition|operation)?"
)
_GRADES = (
    "low|l|mild|minor|slight|small|light|faible",
    "medium|m|med|mid|moderate|moyen|moyenne",
    "high|h|severe|major|large|heavy|critical|eleve|elevee",
)
_GRADE_OF = {word: grade for grade, spelled in enumerate(_GRADES) for word in spelled.split("|")}


@dataclass(frozen=True)
class FaultLabels:
    column: str
    classes: list[str]
    """The healthy one first, if there is one."""
    has_healthy: bool
    codes: Ints
    """Each row's class, or `UNKNOWN`."""
    grades: Ints
    """Each row's place in `SEVERITIES`, or `UNKNOWN`."""
    picks: list[Pick]
    notes: list[str]


def labels_of(records: TrainingTable, table: pd.DataFrame, choices: Choices) -> FaultLabels:
    outcome = _outcome_pick(records, table)
    column = choices.of(outcome)
    header, names = records.header(column), _one_spelling(table[column])
    if (count := names[names != ""].nunique()) > MOST_CLASSES:
        raise InputError(
            f"“{header}” holds {count:,} different names, and the limit is {MOST_CLASSES}. Give "
            "each fault one name, and its level in a column headed Severity."
        )
    pick = _healthy_pick(names)
    healthy = choices.of(pick)
    if healthy == _BLANK:
        names, healthy = names.replace("", "none"), "none"
    require_variety(names, f"“{header}”")
    classes = sorted(set(names) - {""}, key=lambda name: (name != healthy, name))
    codes = pd.Index(classes).get_indexer(pd.Index(names)).astype(np.int64)
    notes = []
    if blank := int((codes == UNKNOWN).sum()):
        notes.append(f"Left out as having no “{header}”: {counted(blank, 'row')}.")
    if not (has_healthy := healthy in classes):
        notes.append("No class is healthy, so the model will name some fault in any readings.")
    elif len(classes) == 2 and key(classes[1]) in ("1", "yes", "true"):
        classes = ["none", header]
    grades = np.full(len(codes), UNKNOWN)
    if SEVERITY.name in table and column != SEVERITY.name:
        faulty = codes > 0 if has_healthy else codes != UNKNOWN
        grades[faulty] = _grades(table[SEVERITY.name][faulty], codes[faulty], notes)
    return FaultLabels(column, classes, has_healthy, codes, grades, [outcome, pick], notes)


def _outcome_pick(records: TrainingTable, table: pd.DataFrame) -> Pick:
    """Without a column that is plainly the fault, one whose header speaks of faults comes first."""
    few = [name for name in records.others if 2 <= table[name].nunique() <= MOST_CLASSES]
    spoken = [name for name in few if any(word.startswith("fault") for word in words(name))]
    worded = [name for name in few if table[name].dtype == object]
    first = [FAULT.name] if FAULT.name in table else spoken
    if not (columns := dict.fromkeys([*first, *spoken, *worded, *([] if first else few)])):
        raise InputError(f"{records.name} has no column that names the fault. Head it “fault”.")
    return Pick(OUTCOME, "Fault named in", {name: records.header(name) for name in columns})


def _one_spelling(column: pd.Series) -> pd.Series:
    """`Dirty filter` and `dirty_filter` are one class, under the commoner spelling."""
    chosen: dict[str, str] = {}
    spelled = {}
    for cell in column.value_counts().index:
        text = as_text(cell)
        spelled[cell] = chosen.setdefault(re.sub(r"[\s_]+", " ", text.casefold()), text)
    return column.map(spelled).fillna("").astype(object)


def _healthy_pick(names: pd.Series) -> Pick:
    classes = [str(name) for name in names.value_counts().index if name]
    likely = [name for name in classes if _HEALTHY.fullmatch(key(name))]
    options = {name: name for name in likely[:1]} | {_NO_CLASS: "No class is healthy"}
    if (names == "").any():
        options[_BLANK] = "The rows left blank"
    return Pick("healthy", "Healthy class", options | {name: name for name in classes})


def _grades(texts: pd.Series, codes: Ints, notes: list[str]) -> Ints:
    """Words are taken as they are. Numbers are cut in three by their size, within each fault."""
    given = [text for text in texts.unique() if text]
    if all(key(text) in _GRADE_OF for text in given):
        return np.array([_GRADE_OF.get(key(text), UNKNOWN) for text in texts], np.int64)
    found = {text: re.findall(r"\d+(?:[.,]\d+)?", text) for text in given}
    if odd := [text for text, numbers in found.items() if len(numbers) != 1]:
        odd.sort(key=lambda text: key(text) in _GRADE_OF)
        notes.append(
            f"Severity is not learned: write all of it as {listed(SEVERITIES, 'or')}, or all as "
            f"numbers, unlike “{odd[0]}”."
        )
        return np.full(len(texts), UNKNOWN)
    sizes = texts.map({text: float(one[0].replace(",", ".")) for text, one in found.items()})
    ranks = sizes.groupby(codes).rank(method="dense")
    levels = ranks.groupby(codes).transform("max")
    notes.append("Severity: each fault's levels were cut in three, as low, medium and high.")
    grades = ((ranks - 0.5) / levels * len(SEVERITIES)).where(levels > 1)
    return np.asarray(grades.fillna(UNKNOWN).to_numpy().astype(np.int64))


# The rows of every building and run laid end to end on one clock, each day whole.

_GROUPS = (BUILDING.name, RUN.name)
_FEW_REPEATS = 0.05
"""More repeated times than a clock change or a slip explains mean that runs share a calendar."""


@dataclass(frozen=True)
class Timeline:
    rows: Ints
    """The table's rows that are used, in the order of `stamps`."""
    stamps: Ints
    """Seconds. The time of day is the row's own; the day is only a place in the line."""
    steps: Ints
    """The seconds that each row lasts."""
    streams: Ints
    """Rows of one building and run share a number."""
    dates: Ints
    """Days since 1970, or without times a number for each entry of the day column."""
    timed: bool
    notes: list[str]


def timeline_of(records: TrainingTable, table: pd.DataFrame, labels: FaultLabels) -> Timeline:
    column = next((f.name for f in (TIME, END) if f.name in table), "")
    walls = _wall_times(table, column, records.header(column)) if column else None
    if walls is None:
        return _untimed(records, table, labels)
    known = np.flatnonzero(np.isfinite(walls))
    notes = []
    if lost := len(walls) - len(known):
        example = table[column][np.isnan(walls)].iloc[0]
        like = f", like “{example}”" if example else ""
        notes.append(f"Left out as having no time that can be read: {counted(lost, 'row')}{like}.")
    line = pd.DataFrame({"at": walls[known].astype(np.int64)}, known)
    line["stream"] = _streams(table.iloc[known], line["at"], labels.codes[known])
    if repeats := int((twice := line.duplicated()).sum()):
        notes.append(f"Left out as repeating an earlier row's time: {counted(repeats, 'row')}.")
    line = line[~twice].sort_values(["stream", "at"])
    by_stream = line.groupby("stream")["at"]
    steps = by_stream.transform(lambda at: usual_step(at.to_numpy()) or HOUR).to_numpy()
    if steps.max() > DAY:
        raise InputError("The readings are more than a day apart. Hourly or finer ones are best.")
    starts = line["at"].to_numpy()
    if column == END.name:
        starts = starts - steps
    streams, dates = line["stream"].to_numpy(), starts // DAY
    # A day is left empty between streams and for each gap, so that no reading lasts across it.
    days = np.where(np.diff(streams, prepend=0), 2, np.diff(dates, prepend=dates[0]).clip(max=2))
    stamps = days.cumsum() * DAY + starts % DAY
    return Timeline(line.index.to_numpy(), stamps, steps, streams, dates, True, notes)


def _wall_times(table: pd.DataFrame, column: str, header: str) -> Floats | None:
    """Seconds on the file's own clock, or None if the column does not tell them."""
    cells = table[column].to_numpy(object)
    moments = read_moments(cells)
    clock = moments.clock
    if np.isnan(np.fmin(*moments.days.values())).all():
        if TEST_DAY.name not in table or np.isnan(clock).all():
            return None
        moments = read_moments(cells := table[TEST_DAY.name].to_numpy(object))
    else:
        clock = np.nan_to_num(clock)
    first, second = (moments.days[order] for order in ORDERS)
    if np.array_equal(first, second, equal_nan=True):
        return None if np.isnan(first).all() else first + clock
    if not (order := day_order(set(cells))):
        raise InputError(
            f"“{header}”: is “{cells[np.argmax(first != second)]}” day first or month first? No "
            "date in the table tells. Write dates like 2024-03-31."
        )
    return moments.days[order] + clock


def _numbered(table: pd.DataFrame, names: tuple[str, ...], *more: Ints) -> Ints:
    keys = [np.zeros(len(table)), *(table[name].to_numpy() for name in names if name in table)]
    return np.asarray(table.groupby([*keys, *more], sort=False).ngroup(), np.int64)


def _streams(table: pd.DataFrame, times: pd.Series, codes: Ints) -> Ints:
    """Runs that share a calendar and have no names differ in their labels, or start over."""
    named = (*_GROUPS, SEVERITY.name)
    streams = _numbered(table, _GROUPS)
    for attempt in (streams, _numbered(table, named, codes)):
        repeats = pd.DataFrame({"stream": attempt, "at": times}).duplicated()
        if repeats.mean() <= _FEW_REPEATS:
            return attempt
    passes = np.asarray(times.groupby([attempt, times.to_numpy()]).cumcount(), np.int64)
    return _numbered(table, named, codes, passes)


def _untimed(records: TrainingTable, table: pd.DataFrame, labels: FaultLabels) -> Timeline:
    groups = (*_GROUPS, TEST_DAY.name)
    if not any(name in table for name in groups):
        times = [table[f.name].iloc[0] for f in (TIME, END) if f.name in table]
        like = f" (“{times[0]}” is not one)" if times else ""
        raise InputError(
            f"{records.name} has no column of dates and times{like}, nor of the day, run or "
            "building. Without one, rows could only be held out at random, which flatters any "
            "model."
        )
    streams = _numbered(table, groups, labels.codes)
    rows = np.argsort(streams, kind="stable")
    place = pd.Series(streams[rows]).groupby(streams[rows]).cumcount().to_numpy()
    stamps = np.cumsum(place % 24 == 0) * DAY + place % 24 * HOUR
    note = (
        "The table has no times, so each row is taken as one hour and judged without the rest "
        "of its day."
    )
    dates = _numbered(table, (TEST_DAY.name,))[rows]
    return Timeline(rows, stamps, np.full(len(rows), HOUR), streams[rows], dates, False, [note])


# Which columns are channels: numbers that were measured, and that a building in use would give.

MOST_CHANNELS = 150
_WORDS, _COUNTS = "words, not readings", "a count, a date or a code"
_FIXED = "never changing within a building or run"
_OF_THE_ANSWER = re.compile(r"fault(s|ed|y)?|label(s|l?ed)?|severity|anomal(y|ous)|truth")
_THE_ANSWER = re.compile(r"intensity|level|class|target|(is)?(healthy|normal)")
_CALENDAR = re.compile(r"index|(hour|day|week)of(the)?(day|week|month|year)|week(day)?|doy|dow")
_STEADY, _MOSTLY = 0.95, 0.8
"""A column marks the class when it is constant within this share of the labelled days, and tells
the first class from the others on most of them."""


def channels_of(
    records: TrainingTable, table: pd.DataFrame, labels: FaultLabels, line: Timeline
) -> Screened:
    known = labels.codes[line.rows] != UNKNOWN
    inputs = table[[name for name in records.others if name != labels.column]]
    inputs = inputs.iloc[line.rows[known]].reset_index(drop=True)
    codes = labels.codes[line.rows[known]]
    spells = np.cumsum(
        np.diff(line.stamps[known] // DAY * len(labels.classes) + codes, prepend=0) != 0
    )
    classes = pd.Series(np.array(labels.classes, object)[codes], dtype=object)
    first = screen(inputs, classes, known_leaks=[n for n in inputs if _names_the_answer(str(n))])
    left_out = dict(first.left_out)
    for name in first.kept:
        if inputs[name].dtype != float:
            left_out[name] = _WORDS
        elif _marks_the_class(inputs[name], spells, codes):
            left_out[name] = GIVES_AWAY
        elif reason := _is_no_reading(inputs[name], line.streams[known]):
            left_out[name] = reason
    screened = Screened([name for name in first.kept if name not in left_out], left_out)
    if not screened.kept:
        said = ["No column of readings is left to learn from.", *screened.notes(records.header)]
        raise InputError(" ".join(said))
    if len(screened.kept) > MOST_CHANNELS:
        raise InputError(
            f"{records.name} has {len(screened.kept):,} channels, and the limit is {MOST_CHANNELS}."
        )
    return screened


def _names_the_answer(name: str) -> bool:
    return bool(_THE_ANSWER.fullmatch(key(name))) or any(map(_OF_THE_ANSWER.fullmatch, words(name)))


def _marks_the_class(column: pd.Series, spells: Ints, codes: Ints) -> bool:
    """Written once for each labelled day, with a value (or a blank) that the first class has to
    itself. Unlike `screen`, it allows for a few days that were flagged wrongly."""
    by_spell = pd.Series(pd.factorize(column)[0]).groupby(spells)
    if (by_spell.nunique() == 1).mean() < _STEADY or by_spell.size().median() < 3:
        return False
    values, first = by_spell.first(), pd.Series(codes).groupby(spells).first() == codes.min()
    usual = values == values[first].mode().iloc[0]
    return bool(usual[first].mean() >= _MOSTLY and usual[~first].mean() <= 1 - _MOSTLY)


def _is_no_reading(column: pd.Series, streams: Ints) -> str:
    name = str(column.name)
    if is_bookkeeping(name) or _CALENDAR.fullmatch(key(name)):
        return _COUNTS
    changes = column.groupby(streams).diff().dropna()
    if len(changes) < len(column) / 2:
        return ""
    if (changes == 0).all():
        return _FIXED
    register = is_amount(unit_in(name)) or is_named_register(name)
    return _COUNTS if (changes >= 0).all() and not register else ""


# The labels, the timeline and the channels together, by the hour.

FEWEST_HOURS = 48


@dataclass(frozen=True)
class LabelledHours:
    frame: pd.DataFrame
    """The channels by hour."""
    about: pd.DataFrame
    """For each hour: `code`, `grade`, `stream`, `date`, `building` and `run`."""
    units: dict[str, str]
    classes: list[str]
    has_healthy: bool
    timed: bool
    step_s: int
    fewest_hours: int
    """A day with fewer is not judged."""
    headers: Mapping[str, str]
    """What the file calls the building and the run."""
    picks: list[Pick]
    notes: list[str]

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def codes(self) -> Ints:
        return self.about["code"].to_numpy()

    @property
    def days(self) -> Ints:
        """A number for each day of each building and run."""
        return np.asarray(self.frame.index.to_numpy() // DAY)

    @property
    def day_count(self) -> int:
        return len(np.unique(self.days))

    @property
    def faults(self) -> range:
        return range(1 if self.has_healthy else 0, len(self.classes))

    @cached_property
    def features(self) -> tuple[list[Feature], Floats]:
        return features_of(self.frame, self.units, timed=self.timed)

    def only(self, hours: Flags) -> "LabelledHours":
        return replace(
            self, frame=self.frame[hours], about=self.about[hours].reset_index(drop=True)
        )

    def thinned(self, most_days: int) -> "LabelledHours":
        """Whole days at random. A rare class keeps all of its days."""
        codes = self.about["code"].groupby(self.days).max().sample(frac=1, random_state=SEED)
        turns = codes.groupby(codes).cumcount().sort_values(kind="stable")
        return self.only(np.isin(self.days, turns.index[:most_days]))


def labelled_hours(records: TrainingTable, choices: Choices) -> LabelledHours:
    records = _with_run(records, choices.picks.get(SPLIT_BY, ""))
    table = to_frame(records.fields, records.columns)
    require_rows(len(table), FEWEST_HOURS, "row", "in the table")
    labels = labels_of(records, table, choices)
    line = timeline_of(records, table, labels)
    require_rows(int((labels.codes[line.rows] != UNKNOWN).sum()), FEWEST_HOURS, "row", "labelled")
    screened = channels_of(records, table, labels, line)
    readings = _readings(records.name, table[screened.kept], line)
    frame = hourly({channel.name: channel for channel in readings})
    at = np.searchsorted(line.stamps, frame.index + HOUR // 2, "right").clip(min=1) - 1
    rows = line.rows[at]
    about = pd.DataFrame({"code": labels.codes[rows], "grade": labels.grades[rows]})
    about["stream"] = line.streams[at]
    about["date"] = line.dates[at]
    if line.timed:  # a reading can last past midnight
        about["date"] += (frame.index // DAY - line.stamps[at] // DAY).to_numpy()
    for name in (BUILDING.name, RUN.name):
        about[name] = table[name].str.casefold().to_numpy()[rows] if name in table else ""
    labelled = (about["code"] != UNKNOWN).to_numpy()
    hours = pd.Series(labelled).groupby(frame.index // DAY).transform("sum").to_numpy()
    require_rows(int(labelled.sum()), FEWEST_HOURS, "hour", "of labelled readings")
    fewest = max(int(np.median(hours[labelled])) // 2, 1) if line.timed else 1
    kept = labelled & (hours >= fewest)
    notes = [*labels.notes, *line.notes, *screened.notes(records.header)]
    if short := int(labelled.sum() - kept.sum()):
        notes.append(f"Left out as a small part of their day: {counted(short, 'hour')}.")
    present, codes = np.unique(about["code"][kept], return_inverse=True)
    classes = [labels.classes[code] for code in present]
    require_variety(pd.Series(classes, dtype=object), "What is left of the table")
    if lost := [name for name in labels.classes if name not in classes]:
        notes.append(f"Left out as too brief to learn: {', '.join(lost)}.")
    return LabelledHours(
        frame[kept],
        about[kept].assign(code=codes).reset_index(drop=True),
        {channel.name: channel.unit for channel in readings},
        classes,
        labels.has_healthy and labels.classes[0] in classes,
        line.timed,
        int(line.steps.max()),
        fewest,
        records.headers,
        labels.picks,
        notes,
    )


def _with_run(records: TrainingTable, asked: str) -> TrainingTable:
    """Any other column that the user splits by names the runs, if none does yet."""
    column, run = next((n for n in records.others if key(n) == key(asked)), ""), RUN.name
    if not column or run in records.columns:
        return records
    columns = dict(records.columns)
    columns[run] = [as_text(cell) or None for cell in columns.pop(column)]
    return replace(records, columns=columns, headers={**records.headers, run: column})


def _readings(name: str, channels: pd.DataFrame, line: Timeline) -> Readings:
    """Units and registers are settled as they will be in a file that is diagnosed."""
    lengths = line.steps if np.ptp(line.steps) or not line.timed else None
    tracks = (
        Track(str(c), unit_in(c), line.stamps, channels[c].to_numpy()[line.rows], lengths=lengths)
        for c in channels
    )
    return Readings(tuple(join([Source(name, (one,))], "", {}).channels[0] for one in tracks))
