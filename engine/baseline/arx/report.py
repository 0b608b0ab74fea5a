"""An ARX model in a CSV file, a workbook and a PDF."""

import math
from collections.abc import Sequence

import numpy as np

from engine.baseline.arx import blocks
from engine.baseline.arx.identification import LEAST_R2
from engine.baseline.arx.outcome import ArxOutcome, Use, outcome_of
from engine.baseline.arx.wording import Wording
from engine.inputs.frames import Floats
from engine.inputs.problems import Value
from engine.inputs.records import Record
from engine.inputs.units import UnitSystem
from engine.results.blocks import METHOD, Block, Column, Message, Section, Table
from engine.results.wording import significant
from engine.site.series.channel import iso_times

Named = Sequence[tuple[str, Record]]
"""Records, each after the name that it goes by."""

_METHOD = (
    "An ARX model is a linear regression on earlier, and sometimes transformed, readings of the "
    "building's channels. The procedure follows Antonucci, Filippi Oberegger, Pasut and Gasparella "
    "(Energy and Buildings 150, 2017). Their Greedy Correlation Screening is reconstructed here, "
    "since its exact rule was not available; the search by partial correlation, the thresholds "
    "and the ranges are Wattwalk's own.",
    "Every model that a search finds is filtered on its accuracy over the last quarter of the "
    "training rows, collinearity, significance, stability and residual autocorrelation. The "
    "smallest within 1 % of the least error is chosen. Readings from the end of training on take "
    "no part in the fit or the choice: they give the accuracy that is stated.",
    "A one-step prediction follows the meter, so it cannot show savings: those come from the "
    "baseline. A sensor that was read for only days says little of other seasons.",
)


def method_blocks() -> list[Block]:
    return [Message(text) for text in _METHOD]


def summary_table(outcome: ArxOutcome) -> Table:
    """A row for each model, the chosen one first. `problems` says why each other one lost."""
    words, tried, chosen = Wording(outcome, UnitSystem.SI), outcome.tried, outcome.chosen

    def figures(header: str, name: str, decimals: int = 3) -> Column:
        return Column(header, [significant(getattr(one, name), 6) for one in tried], decimals)

    def of_chosen(value: Value | None) -> list[Value | None]:
        return [value, *[None] * (len(tried) - 1)]

    problems = [one.reason for one in tried]
    if chosen:
        failing = [outcome.verdict] if tried[0].failed else []
        problems[0] = " ".join([*failing, *blocks.cautions(words, chosen)])
    else:
        problems[0] = f"{outcome.verdict} {problems[0]}"
    uses: list[Use] = ["virtual"] if outcome.virtual else ["one_step", "free_running"]
    tests = []
    for use in uses:
        score = chosen.score(use) if chosen else None
        r2, rmse = (score.r2, score.rmse) if score else (None, None)
        for name, value in {"r2": r2, "rmse": rmse}.items():
            cell = None if value is None else round(value, 6)
            tests.append(Column(f"test_{name}_{use}", of_chosen(cell), 3))
    columns = (
        Column("method", [one.method for one in tried]),
        Column("terms", [len(one.terms) for one in tried], 0),
        figures("adjusted_r2", "later_r2"),
        Column("chosen", ["no" if one.reason else "yes" for one in tried]),
        Column("problems", problems),
        *tests,
        figures("training_adjusted_r2", "training_r2"),
        figures("validation_rmse", "later_rmse"),
        figures("max_vif", "vif", 1),
        figures("max_p", "p"),
        figures("residual_autocorrelation", "autocorrelation", 2),
        figures("ljung_box_p", "ljung_box_p"),
        figures("f1", "overlap"),
        figures("f2", "relevance"),
        Column("inputs", ["; ".join(map(words.term, outcome.terms_of(one))) for one in tried]),
        Column("equation", of_chosen(words.equation(chosen) if chosen else None)),
    )
    return Table("Models", columns)


def _column(header: str, values: Floats) -> Column:
    return Column(header, [None if math.isnan(v) else v for v in values.round(8).tolist()], 3)


def _estimates(outcome: ArxOutcome, part: slice, values: Floats, half: Floats) -> list[Column]:
    return [
        Column("time", list(iso_times(outcome.times[part]))),
        Column("meter", [outcome.target] * len(values)),
        _column("measured", outcome.series["measured"][part]),
        _column("predicted", values),
        *map(_column, ("low", "high"), outcome.ends(values, half)),
    ]


def series_table(outcome: ArxOutcome) -> Table:
    """Every interval of the record, in SI. Without a model, `predicted` is blank."""
    part, blank = slice(outcome.length), np.full(outcome.length, np.nan)
    values, half, free = (
        outcome.series.get(name, blank)[part]
        for name in ("predicted", "half_range", "free_running")
    )
    alarm = np.where(np.isnan(outcome.series["measured"][part] - values), "", "no").astype("U3")
    for start, end in outcome.chosen.alarms if outcome.chosen else ():
        alarm[start:end] = "yes"
    columns = _estimates(outcome, part, values, half)
    columns += [] if outcome.virtual else [_column("free_running", free)]
    return Table("Series", (*columns, Column("alarm", alarm.tolist())))


def forecast_table(outcome: ArxOutcome) -> Table:
    """Without rows when there is no forecast."""
    start = (outcome.chosen.forecast_start if outcome.chosen else None) or 0
    values, half = (outcome.series.get(n, np.empty(0)) for n in ("forecast", "forecast_half_range"))
    columns = _estimates(outcome, slice(start, start + len(values)), values, half)
    return Table("Forecast", tuple(column for column in columns if column.header != "measured"))


def workbook_sections(records: Named, system: UnitSystem) -> list[Section]:
    """The data sheets are in SI, as the command's CSV is."""
    modelled = [(name, r, outcome) for name, r in records if (outcome := outcome_of(r))]
    sections = []
    for number, (name, record, outcome) in enumerate(modelled, 1):
        sheets: dict[str, Sequence[Block]] = {
            "models": [summary_table(outcome)],
            "result": [Message(name), *blocks.blocks(record, system), *method_blocks()],
            "series": [series_table(outcome)],
        }
        if outcome.chosen and outcome.chosen.forecast_start is not None:
            sheets["forecast"] = [forecast_table(outcome)]
        if outcome.chosen and outcome.chosen.alarms:
            sheets["alarms"] = [blocks.alarms_table(Wording(outcome, system), outcome.chosen)]
        lead = f"ARX {number}" if len(modelled) > 1 else "ARX"
        sections += [Section(f"{lead} {title}", content) for title, content in sheets.items()]
    return sections


def pdf_sections(records: Named, system: UnitSystem) -> list[Section]:
    sections: list[Section] = []
    for name, record in records:
        if outcome := outcome_of(record):
            words = Wording(outcome, system)
            title, how = f"{name}: a model of {words.target}", blocks.selection(words)
            sections += [
                Section(title, blocks.answer(words), new_page=bool(sections), part="ARX model"),
                Section(f"How the model of {words.target} was chosen", how, part="ARX selection"),
            ]
        elif refusal := blocks.blocks(record, system):
            sections.append(Section(f"{name}: ARX model", refusal, part="ARX model"))
    if sections:
        sections.append(Section("ARX models: method", method_blocks(), part=METHOD))
    return sections


def gist(record: Record, system: UnitSystem) -> str:
    """One sentence for a client; empty without a model."""
    outcome = outcome_of(record)
    if not outcome or not outcome.chosen:
        return ""
    words = Wording(outcome, system)
    text = f"{words.target} can be {'estimated' if outcome.virtual else 'predicted one step ahead'}"
    if not outcome.chosen.scores:
        return f"{text} from the building's readings, but the model is untested."
    score = outcome.chosen.scores[0]
    if score.r2 is not None and score.r2 < LEAST_R2:
        return f"The model of {words.target} did not hold on later readings: do not rely on it."
    error = words.difference(score.rmse)
    return f"{text} with a typical error of {error}, on readings that the model had not seen."
