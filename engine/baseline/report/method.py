"""The method and sources that go with every baseline."""

from collections.abc import Collection

from engine.results.blocks import Block, facts

_SAVING = (
    "Saving",
    "IPMVP option C: what the baseline expects in the weather that occurred, less what the meter "
    "read, over the intervals that have both. The baseline is fitted without any reading from "
    "the reporting period. The whole meter is compared, so any other change in the building counts "
    "as saving or loss unless a non-routine adjustment removes it.",
)
_HOURLY = (
    "Hourly model",
    "A level for each hour of the week and for holidays, with curves in the present and recent "
    "temperature; boosted trees; and a model of the days that repeats what returns each year and "
    "carries forward the level that the building had reached at the end of the baseline.",
)
_REST = (
    (
        "Change-point curves",
        "Use a day against outdoor temperature, with one to five parameters, chosen by the "
        "Bayesian information criterion. Each bill has its own days and their weather. A second "
        "variable is fitted with them. The t values take the balance points as known.",
    ),
    (
        "90 % range",
        "How far nine in ten electricity meters with no known measure strayed from such a "
        "baseline: 141 meters at six North American and British sites, 2016 and 2017 [1]. It "
        "widens with uneven months, a short baseline, a short reporting period and a long wait. "
        "Houses and other fuels were not among them. Bundled weather widens it a little more.",
    ),
    (
        "Guideline 14",
        "CV(RMSE) and NMBE describe the fit to the baseline period. The savings uncertainty is "
        "that of ASHRAE Guideline 14 as CalTRACK states it [2]; the guideline's own text was not "
        "used, so no conformity with it is claimed. Its verdict takes two limits, as training "
        "material quotes them: a CV(RMSE) of 20 % (25 % from a year of reporting, 30 % beyond "
        "five), and an uncertainty of half the saving at 68 % confidence.",
    ),
    (
        "Typical year",
        "Change-point curves of the baseline and of the meter over the reporting period, both "
        "read at a typical year's monthly temperatures with the daily spread that occurred.",
    ),
    (
        "Sources",
        "[1] Miller et al., Building Data Genome 2, Scientific Data 7:368 (2020), CC BY-SA 4.0. "
        "[2] CalTRACK methods 2.0, section 4.3.2.4.",
    ),
)


def method_blocks(kinds: Collection[str] = ("hourly",)) -> list[Block]:
    hourly = [_HOURLY] if "hourly" in kinds else []
    return [facts("Baselines and savings", [_SAVING, *hourly, *_REST])]
