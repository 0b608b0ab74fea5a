"""The paper's regressions side by side: their F and t tests, their signs and their coefficients."""

from dataclasses import dataclass

import numpy as np

from engine.benchmarking.study.fitting import (
    COMPONENTS,
    LOWEST_CP,
    PLAIN,
    REGRESSIONS,
    STEPWISE,
    Fitter,
)
from engine.benchmarking.study.inputs import SIGNS
from engine.benchmarking.study.labels import term_label
from engine.benchmarking.study.least_squares import Tested, is_plain, tested
from engine.benchmarking.study.packing import Learned
from engine.benchmarking.study.sample import Prepared
from engine.benchmarking.study.selection import SIGNIFICANCE
from engine.inputs.words import listed, some_of
from engine.learning.study_charts import ranked_bars
from engine.results.blocks import Block, Column, Message, Section, Table
from engine.results.wording import p_text

_SHORT = {COMPONENTS: "Components", LOWEST_CP: "Cp"}


@dataclass(frozen=True)
class Examined:
    """One method, fitted to all the rows that are taught."""

    test: Tested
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


def examine(fitter: Fitter, method: str, prepared: Prepared) -> Examined:
    selector, terms = fitter.selector(method), fitter.design_for(method).terms
    basis = REGRESSIONS[method](selector)
    slopes = selector.line(basis)[1]
    used = np.flatnonzero(basis.any(axis=1)).tolist()
    labels = {index: term_label(terms[index], prepared.spellings) for index in used}
    return Examined(
        tested(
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


def regression_sections(prepared: Prepared, learned: Learned) -> list[Section]:
    found = {method: examine(learned.fitter, method, prepared) for method in REGRESSIONS}
    chosen = learned.method if learned.method in set(found) - {COMPONENTS, PLAIN} else STEPWISE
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
        Section("Regressions", [_methods(found, learned), _choice(found), *wrong]),
        Section("Coefficients", equations),
    ]


def _known(value: float) -> float | None:
    return value if np.isfinite(value) else None


def _methods(found: dict[str, Examined], learned: Learned) -> Table:
    sample, tests = learned.fitter.sample, [one.test for one in found.values()]
    scores = {one.name: one.scores for one in learned.comparison.candidates}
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
    if not is_plain(sample.weights, sample.identities):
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
        Column("t", test.t.tolist(), 2),
        Column("p", list(map(p_text, test.p)), right=True),
        Column("Sign", [signs[found.signs.get(label)] for label in labels], right=True),
    )
    return Table(title, columns, "In SI units. A type counts by its share of the floor area.")


def _t_chart(found: Examined) -> list[Block]:
    """The paper's Figure 4."""
    scores = dict(zip(found.slopes, np.abs(found.test.t[1:]).tolist(), strict=True))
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
