"""The contest as a comparison: who may be recommended, and with what caveats."""

import numpy as np
import pandas as pd

from engine.airtightness.estimate.houses import is_blank
from engine.airtightness.model import AirtightnessModel
from engine.airtightness.study import contest as names
from engine.airtightness.study.contest import ADAPTED, BOOSTED, BUNDLED, MEASURES, Contest
from engine.airtightness.study.fitting import FEWEST_FOR_TREES
from engine.inputs.frames import Rows
from engine.learning.comparison import Candidate, Comparison
from engine.learning.scoring import Z_95, lead

_LAST_YEAR_OF_BUNDLED_TESTS = 2025
_IN_ONTARIO = "Bundled model, as if in Ontario"
_FEW_TO_JUDGE_BY = 100


def compare(contest: Contest, houses: pd.DataFrame, groups: Rows, split_by: str) -> Comparison:
    """`split_by` is the header of the column that the user chose, if any."""
    covered = ~np.any([is_blank(houses[name]) for name in AirtightnessModel.needed], axis=0)
    rows, own = contest.held_out, names.recipes(len(houses))
    serves = covered[rows].mean() > 0.5 and not (houses["abroad_in"] != "").any()
    if serves:
        rows = rows[covered[rows]]
        candidates = [Candidate(BUNDLED, "bundled", contest.scores(BUNDLED, rows), _seen(houses))]
    else:
        why = "It needs a Canadian province, type, storeys, year and volume, which these houses "
        candidates = [
            Candidate(BUNDLED, "bundled", {}, f"{why}do not all have. {_seen(houses)}".strip()),
            Candidate(
                _IN_ONTARIO,
                "comparison",
                contest.scores(BUNDLED, rows),
                "Where the adapted model starts from. A missing province is read as Ontario, a "
                "missing type as detached and missing storeys as two.",
            ),
        ]
    candidates += [_own(contest, name, rows, groups) for name in own]
    if BOOSTED not in own:
        candidates.append(Candidate(BOOSTED, "own", {}, f"They need {FEWEST_FOR_TREES} houses."))
    candidates += [
        Candidate(name, "comparison", contest.scores(name, rows))
        for name in (names.PAPER_LINE, names.FOREST)
        if name in contest.estimates
    ]
    method = (
        "Each fifth of the tests was held out in turn."
        if contest.in_turn
        else "A fifth of the tests was held out."
    )
    method += " Tests of one house and of look-alike houses stayed together"
    method += f", as did those of one {split_by}." if split_by else "."
    method += " The saved model is fitted again to all the tests."
    best = Comparison(MEASURES, candidates, len(rows), method).best_own
    doubt = _doubt(contest, best, rows, groups, against_bundled=bool(serves))
    return Comparison(MEASURES, candidates, len(rows), method, doubt)


def _own(contest: Contest, name: str, rows: Rows, groups: Rows) -> Candidate:
    """A model that stands alone on a few dozen tests is usually far worse than the adapted one, so
    there it must win by more than chance."""
    ahead = _lead(contest, name, ADAPTED, rows, groups)
    lucky = len(contest.ach50) < _FEW_TO_JUDGE_BY and 0 < ahead < Z_95
    note = "Passed over: with so few tests, its lead on the adapted model may be chance." * lucky
    return Candidate(name, "own", contest.scores(name, rows), note, lucky)


def _lead(contest: Contest, name: str, rival: str, rows: Rows, groups: Rows) -> float:
    """How much smaller its error is than the rival's, in standard errors."""
    return lead(contest.errors(rival, rows) - contest.errors(name, rows), groups[rows])


def _seen(houses: pd.DataFrame) -> str:
    early = ~houses["dated"] | (houses["test_year"] <= _LAST_YEAR_OF_BUNDLED_TESTS)
    if not (early & (houses["abroad_in"] == "")).any():
        return ""
    return (
        "These rows may have been in its training: it learned from EnerGuide evaluations made "
        f"up to {_LAST_YEAR_OF_BUNDLED_TESTS}. If your tests were filed there, its figures and the "
        "adapted model's are too good, and the adapted range is too narrow."
    )


def _doubt(
    contest: Contest, best: Candidate, rows: Rows, groups: Rows, *, against_bundled: bool
) -> str:
    said = []
    if against_bundled and abs(_lead(contest, best.name, BUNDLED, rows, groups)) < Z_95:
        said.append("A difference this small may be chance.")
    logs = np.log(contest.ach50[rows])
    if contest.errors(best.name, rows).mean() > 0.97 * np.abs(logs - np.median(logs)).mean():
        said.append("Your best model does little better than one figure for every house.")
    if len(rows) < _FEW_TO_JUDGE_BY:
        said.append("With so few tests, all these figures are rough.")
    return " ".join(said)
