"""What each row is an example of: its class, which class is healthy, and how severe a fault is."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.faults.levels import SEVERITIES
from engine.faults.study.fields import FAULT, SEVERITY
from engine.inputs.fields import as_text
from engine.inputs.frames import Ints
from engine.inputs.problems import InputError
from engine.inputs.words import counted, key, listed, words
from engine.learning.own_records import OwnRecords
from engine.learning.screening import require_variety
from engine.learning.study import OUTCOME, Choices, Pick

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
class Labels:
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


def labels_of(records: OwnRecords, table: pd.DataFrame, choices: Choices) -> Labels:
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
        faulty = codes >= has_healthy
        grades[faulty] = _grades(table[SEVERITY.name][faulty], codes[faulty], notes)
    return Labels(column, classes, has_healthy, codes, grades, [outcome, pick], notes)


def _outcome_pick(records: OwnRecords, table: pd.DataFrame) -> Pick:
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
