"""The pages of a study of buildings."""

from dataclasses import dataclass

import numpy as np

from engine.benchmarking.custom.regression import MIX
from engine.benchmarking.study.fitting import (
    COMPONENTS,
    LOWEST_CP,
    PLAIN,
    REGRESSIONS,
    STEPWISE,
    Fitter,
)
from engine.benchmarking.study.regression import (
    MOST_COOK,
    MOST_DELETED,
    SIGNIFICANCE,
    Design,
    OlsResult,
    Outliers,
    is_unweighted,
    ols_result,
)
from engine.benchmarking.study.training_set import SIGNS, BuildingRecords, column_label, term_label
from engine.benchmarking.study.validation import SelectedModel
from engine.benchmarking.uses import USES
from engine.inputs.frames import Flags
from engine.inputs.units import Unit
from engine.inputs.words import listed, some_of
from engine.learning.comparison import BUNDLED
from engine.learning.records import TrainingTable
from engine.learning.study_result import predicted_against_measured, ranked_bars
from engine.learning.validation import CLOSE
from engine.results.axes import around
from engine.results.blocks import (
    Axis,
    Block,
    Chart,
    Column,
    Histogram,
    Layer,
    Line,
    Message,
    Points,
    Section,
    Spans,
    Table,
    series,
)
from engine.results.wording import p_text

# The records before any model: what is missing from them, and which stand out.

_MOST_LISTED, _MOST_POINTS = 200, 1_500


def missing_blocks(
    prepared: BuildingRecords, records: TrainingTable, design: Design
) -> list[Block]:
    """The paper's Table 2."""
    buildings, explained = prepared.sample.buildings, design.imputer.explained()
    lacking = records.count - prepared.with_eui
    rows: list[tuple[str, int, int, str, float | None]] = [
        ("Site EUI", prepared.with_eui, lacking, "Left out, never imputed" if lacking else "", None)
    ]
    for name in prepared.predicted:
        cells = buildings[name]
        blanks = 0 if name == MIX else int((cells.isna() | (cells == "")).sum())
        terms = [index for index, term in enumerate(design.terms) if term.column == name]
        imputed = bool(blanks and terms and design.terms[terms[0]].blank is None)
        if not terms:
            fate = "Column not used"
        elif imputed:
            fate = "Imputed"
        else:
            fate = "The latest" if blanks else ""
        quality = float(explained[terms[0]]) if imputed and len(terms) == 1 else None
        rows.append((column_label(name), len(cells) - blanks, blanks, fate, quality))
    names, given, missing, fates, qualities = zip(*rows, strict=True)
    columns = (
        Column("Column", names),
        Column("Given", given, 0),
        Column("Missing", missing, 0),
        Column("Missing, %", [100 * b / (a + b) for a, b in zip(given, missing, strict=True)], 0),
        Column("Blanks", fates, right=True),
        Column("R² of the imputation", qualities, 2),
    )
    note = (
        "Inputs are counted on the rows that can be used. A blank becomes its regression on the "
        "building's other inputs, never on the EUI; with a low R² that is little more than the "
        "mean. A column is not used if it is nearly empty or constant, or is one of your own that "
        "tells less than the others."
    )
    return [Table("Given and missing, by column", columns, note)]


def outlier_blocks(
    prepared: BuildingRecords, outliers: Outliers, kept: Flags, unit: Unit
) -> list[Block]:
    rule = (
        f"As in the paper, an outlier has a Cook's distance above {MOST_COOK} or a deleted "
        f"studentized residual beyond ±{MOST_DELETED}, here in a regression of the log EUI on all "
        "the inputs. Those that you confirmed are left out of every fit, but not of the scores."
    )
    if not len(outliers.rows):
        return [Message(f"There are no outliers. {rule}"), _chart(outliers)]
    found, rows, names = outliers.influence, outliers.rows[:_MOST_LISTED], prepared.names()
    columns = (
        Column("Building", [names[row] for row in rows]),
        Column(f"EUI, {unit.symbol}", (prepared.sample.eui[rows] / unit.in_si).tolist(), 1),
        Column("Buildings like it", (np.exp(found.without[rows]) / unit.in_si).tolist(), 0),
        Column("Deleted residual", found.deleted[rows].tolist(), 1),
        Column("Cook's distance", found.cook[rows].tolist(), 3),
        Column("In the fit", ["Kept" if kept[row] else "Left out" for row in rows], right=True),
    )
    note = (
        f"The {len(rows)} farthest of {len(outliers.rows):,}."
        if len(rows) < len(outliers.rows)
        else ""
    )
    return [Message(rule), _chart(outliers), Table("The farthest out first", columns, note)]


def _chart(outliers: Outliers) -> Chart:
    cook, deleted = outliers.influence.cook, outliers.influence.deleted
    rest = np.setdiff1d(np.arange(len(cook)), outliers.rows)
    rest, odd = rest[:: len(rest) // _MOST_POINTS + 1], outliers.rows[:_MOST_POINTS]
    top = max(1.1 * float(cook.max()), 0.01)
    layers: list[Layer] = [
        *(Line((0, top), (y, y), "context", dashed=True) for y in (-MOST_DELETED, MOST_DELETED)),
        Points(series(cook[rest]), series(deleted[rest]), "measured"),
    ]
    if len(odd):
        layers.append(Points(series(cook[odd]), series(deleted[odd]), "warning", "Outliers"))
    return Chart(
        "Each building's residual and influence",
        Axis("Cook's distance", -0.02 * top, top),
        around("Deleted studentized residual", deleted, -MOST_DELETED, MOST_DELETED),
        tuple(layers),
        narrow=False,
    )


# How the saved and the bundled model did on buildings that were held out.

_EDGES_PCT = np.arange(-100, 201, 10)
_FEWEST_OF_A_TYPE = 5


def predicted_blocks(selected: SelectedModel, unit: Unit) -> list[Block]:
    held_out = selected.trials.compared
    charts = [
        predicted_against_measured(
            name, held_out.measured / unit.in_si, held_out.middle(name) / unit.in_si, unit.symbol
        )
        for name in (selected.method, BUNDLED)
        if held_out.answers_all(name)
    ]
    return [*charts, _errors(selected), _by_type(selected)]


def expected_blocks(selected: SelectedModel) -> list[Block]:
    about = Message(
        "The expected EUI knows only use, size and climate, so that it does not excuse bad "
        f"equipment. Buildings are ranked against it. Your model holds “{selected.method}”."
    )
    return [about, selected.comparison.evidence().table(), _by_type(selected)]


def _errors(selected: SelectedModel) -> Chart:
    """The paper's Figure 5."""
    held_out = selected.trials.compared
    errors = 100 * (held_out.middle(selected.method) / held_out.measured - 1)
    shares = 100 * held_out.weights / held_out.weights.sum()
    heights = np.histogram(np.minimum(errors, _EDGES_PCT[-1]), _EDGES_PCT, weights=shares)[0]
    return Chart(
        f"Errors of “{selected.method}”",
        Axis("Predicted against measured EUI, %", _EDGES_PCT[0], _EDGES_PCT[-1]),
        Axis("Share of the buildings, %", 0, 1.1 * float(heights.max())),
        (
            Spans((-100 * CLOSE,), (100 * CLOSE,), "context", "Within ±20 %"),
            Histogram(series(_EDGES_PCT), series(heights), "estimated"),
        ),
        f"{selected.comparison.best_own.scores['within_20_pct']:.0f} % lie within ±20 %. The last "
        "bar holds all beyond it. The paper's 78 % was on the buildings that it was fitted to.",
        narrow=False,
    )


def _by_type(selected: SelectedModel) -> Table:
    held_out, kinds = selected.trials.held_out, selected.trials.sample.kinds
    groups = {"All": np.ones(len(kinds), bool)} | {
        USES[kind].label: kinds == kind
        for kind in sorted(set(kinds) - {""}, key=lambda kind: (-(kinds == kind).sum(), kind))
        if _FEWEST_OF_A_TYPE <= (kinds == kind).sum() < len(kinds)
    }
    parts = [held_out.part(rows) for rows in groups.values()]
    own = [part.scores(selected.method) for part in parts]
    bundled = [
        part.scores(BUNDLED)["mean_error_pct"] if part.answers_all(BUNDLED) else None
        for part in parts
    ]
    return Table(
        f"“{selected.method}” by type",
        (
            Column("Type", list(groups)),
            Column("Rows", [int(rows.sum()) for rows in groups.values()], 0),
            Column("Mean error, %", [one["mean_error_pct"] for one in own], 1),
            Column("Bundled model's, %", bundled, 1),
            Column("Share within ±20 %", [one["within_20_pct"] for one in own], 0),
            Column("In range, %", [one["inside_pct"] for one in own], 0),
        ),
        "All held out. The bundled model's is blank where it does not answer every row.",
    )


# The paper's regressions side by side: their F and t tests, their signs and their coefficients.

_SHORT = {COMPONENTS: "Components", LOWEST_CP: "Cp"}


@dataclass(frozen=True)
class Examined:
    """One method, fitted to all the rows but the confirmed outliers."""

    test: OlsResult
    slopes: dict[str, float]
    """By label, for the terms that it uses."""
    signs: dict[str, bool]
    """Whether a slope goes the way that physics expects, where it expects one."""
    cp: float | None

    @property
    def wrong(self) -> list[str]:
        return [label for label, right in self.signs.items() if not right]

    @property
    def passes(self) -> bool:
        tests = np.r_[self.test.f_p, self.test.p[1:]]
        return bool((tests < SIGNIFICANCE).all()) and not self.wrong


def examine(fitter: Fitter, method: str, prepared: BuildingRecords) -> Examined:
    selector, terms = fitter.selector(method), fitter.design_for(method).terms
    basis = REGRESSIONS[method](selector)
    slopes = selector.line(basis)[1]
    used = np.flatnonzero(basis.any(axis=1)).tolist()
    labels = {index: term_label(terms[index], prepared.spellings) for index in used}
    return Examined(
        ols_result(
            selector.inputs @ basis, selector.outcome, selector.weights, fitter.sample.identities
        ),
        {labels[index]: float(slopes[index]) for index in used},
        {
            labels[index]: bool(slopes[index] * SIGNS[terms[index].column] > 0)
            for index in used
            if terms[index].column in SIGNS and terms[index].level in ("", "yes")
        },
        None if method == COMPONENTS else selector.cp(used),
    )


def regression_sections(prepared: BuildingRecords, selected: SelectedModel) -> list[Section]:
    found = {method: examine(selected.fitter, method, prepared) for method in REGRESSIONS}
    chosen = selected.method if selected.method in set(found) - {COMPONENTS, PLAIN} else STEPWISE
    wrong = [
        Message(f"{method}: physics expects the other sign for {some_of(one.wrong)}.")
        for method, one in found.items()
        if one.wrong
    ]
    equations = [
        _coefficients(f"{chosen} of ln(EUI)", found[chosen]),
        *_t_chart(found[chosen]),
        _coefficients("Stepwise regression of the EUI in kWh/m², as in the paper", found[PLAIN]),
        *_side_by_side({method: one for method, one in found.items() if method != PLAIN}),
    ]
    return [
        Section("Regressions", [_methods(found, selected), _choice(found), *wrong]),
        Section("Coefficients", equations),
    ]


def _known(value: float) -> float | None:
    return value if np.isfinite(value) else None


def _methods(found: dict[str, Examined], selected: SelectedModel) -> Table:
    sample, tests = selected.fitter.sample, [one.test for one in found.values()]
    scores = {one.name: one.scores for one in selected.comparison.candidates}
    columns = (
        Column("Method", list(found)),
        Column("Terms", [len(test.coefficients) - 1 for test in tests], 0),
        Column("Adjusted R²", [test.adjusted_r2 for test in tests], 2),
        Column("Cp", [one.cp for one in found.values()], 1),
        Column("F", [_known(test.f) for test in tests], 1),
        Column("p of F", [p_text(test.f_p) for test in tests], right=True),
        Column("Worst p of t", [p_text(max(t.p[1:], default=np.nan)) for t in tests], right=True),
        Column("Wrong signs", [len(one.wrong) for one in found.values()], 0),
        Column("Held-out error, %", [scores[method]["mean_error_pct"] for method in found], 1),
    )
    note = (
        "Terms enter and stay at 5 %. The terms of principal components are the components. All "
        "but the last column are of the rows that were fitted, and tests after a selection are too "
        "kind. R² is centred, and of the log EUI except in the last row."
    )
    if not is_unweighted(sample.weights, sample.identities):
        note += (
            f" The rows are worth {sample.count:,.0f} independent buildings, and the tests allow "
            "for weights and repeated buildings."
        )
    return Table("The paper's methods", columns, note)


def _choice(found: dict[str, Examined]) -> Message:
    passing = [method for method, one in found.items() if one.passes]
    return Message(
        "The paper asks that the F test and every t test pass at 5 %, and that the signs make "
        f"physical sense. {f'Met by: {listed(passing)}' if passing else 'No method meets both'}. "
        "The model that is saved is chosen by its held-out error."
    )


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1_000 else f"{value:.4g}"


def _coefficients(title: str, found: Examined) -> Table:
    test, labels = found.test, ["Intercept", *found.slopes]
    signs = {True: "As expected", False: "Wrong", None: ""}
    columns = (
        Column("Term", labels),
        Column("Coefficient", list(map(_figure, test.coefficients)), right=True),
        Column("Standard error", list(map(_figure, test.errors)), right=True),
        Column("t", list(map(_known, test.t.tolist())), 2),
        Column("p", list(map(p_text, test.p)), right=True),
        Column("Sign", [signs[found.signs.get(label)] for label in labels], right=True),
    )
    return Table(title, columns, "In SI units. A type counts by its share of the floor area.")


def _t_chart(found: Examined) -> list[Block]:
    """The paper's Figure 4."""
    sizes = zip(found.slopes, np.abs(found.test.t[1:]).tolist(), strict=True)
    scores = {label: size for label, size in sizes if np.isfinite(size)}
    return [ranked_bars("The terms that matter most", scores, "Size of t")] if scores else []


def _side_by_side(found: dict[str, Examined]) -> list[Block]:
    labels = list(
        dict.fromkeys(label for m, one in found.items() if m != COMPONENTS for label in one.slopes)
    )
    columns = (
        Column(
            _SHORT.get(method, method.split()[0]),
            [_figure(one.slopes[label]) if label in one.slopes else "" for label in labels],
            right=True,
        )
        for method, one in found.items()
    )
    note = "Of ln(EUI). Principal components give a little to every other term too."
    table = Table("Coefficients by method", (Column("Term", labels), *columns), note)
    return [table] if labels else []
