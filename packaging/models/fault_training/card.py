"""The fault model's card, with its accuracy on the buildings and weather that it never saw."""

from pathlib import Path

from engine.faults import SUBJECT
from engine.faults.channels import LABELS
from engine.faults.checks import CHECKS
from engine.faults.levels import FAULTS
from engine.faults.model import FaultModel
from engine.learning.card import Card, Evidence
from fault_training.noise import REAL, TEST_SITES, Noise, real_meters
from fault_training.trials import STATED, rates, trials, unseen

_SHOWN = ("right", "wrong", "graded", "false alarms")
_HEADERS = ["Right fault (%)", "Wrong fault (%)", "Right severity (%)", "False alarms (%)"]


def describe(model: FaultModel, trained_on: int, corpus: Path, meters: Path) -> Card:
    noise = Noise(real_meters(meters, TEST_SITES))

    stated = trials(model, unseen(corpus), noise, STATED)
    cases = {
        "All channels, 5 % noise and 2 % drift": stated,
        "All channels, a real main meter's noise": trials(model, unseen(corpus), noise, REAL),
        "Main meter only": trials(model, unseen(corpus), noise, STATED, channels=()),
    }
    overall = Evidence(
        "Accuracy on simulated buildings",
        f"{stated['building'].nunique()} buildings, in weather, that training never saw. Six to "
        "ten healthy weeks, then four to eight with one fault, or none. Undercharge counts as "
        "right when possible; the others only when likely.",
        ["Readings", *_HEADERS],
        [None, 0, 0, 0, 0],
        [[name, *map(rates(table).get, _SHOWN)] for name, table in cases.items()],
    )
    by_fault = Evidence(
        "Accuracy by fault, simulated",
        "All channels, 5 % noise and 2 % drift.",
        ["Fault", *_HEADERS[:3]],
        [None, 0, 0, 0],
        [
            [CHECKS[f].title, *map(rates(stated[stated["change"] == f]).get, _SHOWN[:3])]
            for f in FAULTS
        ],
    )
    return Card(
        SUBJECT,
        "Wattwalk fault model",
        f"XGBoost, trained on EnergyPlus simulations of {trained_on} small buildings.",
        [
            "EnergyPlus 25.2; coil fault models of Cheung and Braun, as NREL publishes them.",
            "Noise from Building Data Genome 2 meters (Miller et al., Sci. Data 7:368, 2020).",
        ],
        "Building Data Genome 2 is under CC BY-SA 4.0. No readings are in the model.",
        [
            "Condenser fouling above 50 % extrapolates the published coil model.",
            "A dirty filter is simulated as more fan pressure at the same airflow; a fan that "
            "loses airflow instead draws less, and is not found.",
        ],
        list(LABELS),
        evidence=[overall, by_fault],
    )
