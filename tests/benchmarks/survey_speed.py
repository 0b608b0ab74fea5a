"""Workbook in to workbook out, beside a plain script whose forest is already fitted."""

import sys
import tempfile
from pathlib import Path

from harness import DATA, HERE, show, side_by_side, timed


def write_inputs(folder):
    import energuide
    import joblib
    import plain_forest

    split = energuide.read_houses(DATA)
    joblib.dump(plain_forest.fit(split.fitted), folder / "forest")
    houses = split.held_out.sample(frac=1, random_state=1).rename_axis("number").reset_index()
    houses["house_id"] = "H" + houses["number"].astype(str)
    others = ["fsa", "test_year", "foundation_type", "heating_fuel", "window_glazing"]
    columns = ["house_id", *plain_forest.WORDS, *plain_forest.NUMBERS, *others]
    for count in (300, 20_000, 100_000):
        houses[columns][:count].to_excel(folder / f"{count}.xlsx", index=False, engine="openpyxl")


def main(folder):
    timed(__file__, folder)  # apart, so that its memory is not counted in the runs below
    for count, runs in ((300, 5), (20_000, 5), (100_000, 1)):
        survey, output = folder / f"{count}.xlsx", folder / "out.xlsx"
        (ours, memory), (plain, _) = side_by_side(
            ["-m", "engine.cli", "airtightness", survey, "-o", output],
            [HERE / "plain_forest.py", folder / "forest", survey, output],
            runs,
        )
        targets = ("at least 3", "under 600 MB") if count == 20_000 else ("", "")
        show(f"{count:,} houses: Wattwalk, plain script", f"{ours:.2f} s, {plain:.2f} s")
        show("  times as fast", f"{plain / ours:.2f}", targets[0])
        show("  peak memory", f"{memory:.0f} MB", targets[1])


if __name__ == "__main__":
    if sys.argv[1:]:
        write_inputs(Path(sys.argv[1]))
    else:
        with tempfile.TemporaryDirectory() as temporary:
            main(Path(temporary))
