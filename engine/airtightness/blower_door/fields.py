"""What is recorded in a blower-door test."""

from engine.inputs import units
from engine.inputs.numeric_fields import Number, PointList

READINGS_GROUP, CONDITIONS_GROUP = "Readings", "Conditions"
HIGHEST_ACH50 = 100

PRESSURE = Number(
    "house_pressure_pa", "House pressure",
    "As the gauge shows it, before the baseline is taken off.",
    "pressure|building pressure|test pressure|house Pa|dP|delta P|pression|pression de la maison",
    needed=True, quantity=units.PRESSURE, low=-300, high=300,
)  # fmt: skip
FLOW = Number(
    "flow_l_s", "Flow", "Through the fan, before any correction for temperature.",
    "fan flow|airflow|measured flow|nominal flow|Q|débit|débit d'air",
    needed=True, quantity=units.FLOW, low=3, high=30_000, decimals=1, usual=(5, 20_000),
)  # fmt: skip


def _readings(name: str, help_text: str) -> PointList:
    return PointList(
        name,
        name.capitalize(),
        help_text,
        "",
        READINGS_GROUP,
        in_template=False,
        x=PRESSURE,
        y=FLOW,
    )


def _baseline(name: str, label: str, help_text: str, spellings: str = "") -> Number:
    return Number(
        name, label, help_text, spellings, CONDITIONS_GROUP,
        in_template=False, quantity=units.PRESSURE, low=-30, high=30,
    )  # fmt: skip


def _temperature(side: str, spellings: str, low: float) -> Number:
    return Number(
        f"{side}_c", f"{side.capitalize()} temperature",
        "During the test. With both temperatures, flows are corrected for the air's density.",
        f"{side}|{side} temp|{spellings}", CONDITIONS_GROUP,
        in_template=False, quantity=units.TEMPERATURE, low=low, high=45, decimals=1,
        usual=(5, 32) if side == "inside" else None, too_high="Is it in °F? Write it like 68 °F.",
    )  # fmt: skip


DEPRESSURISATION = _readings(
    "depressurisation",
    "Type or paste pressure and flow; untick a reading to exclude it. The result becomes the "
    "house's measured ACH50.",
)
PRESSURISATION = _readings(
    "pressurisation", "Optional. With both directions, the results are averaged."
)
CONDITIONS = (
    _baseline(
        "baseline_pa", "Baseline before", "House pressure with the fan sealed, with its sign.",
        "baseline|baseline pressure|static pressure|initial static pressure|initial baseline"
        "|pre-test baseline|pression statique",
    ),
    _baseline(
        "baseline_after_pa", "Baseline after", "The mean of the two baselines is taken off.",
        "final static pressure|final baseline|post-test baseline",
    ),
    _baseline(
        "pressurisation_baseline_pa", "Baseline, pressurising",
        "Only if the pressurisation had a baseline of its own.",
    ),
    _temperature("inside", "indoor|indoor temp|indoor temperature|température intérieure", -30),
    _temperature("outside", "outdoor|outdoor temp|outdoor temperature|température extérieure", -60),
    Number(
        "envelope_area_m2", "Envelope area",
        "All six sides of the heated space. For NLA and NLR50.",
        "surface area|building surface area|enclosure area|aire de l'enveloppe", CONDITIONS_GROUP,
        in_template=False, quantity=units.AREA, low=30, high=10_000, decimals=1, usual=(100, 1_000),
    ),
    Number(
        "ela_10pa_cm2", "Leakage area", "At 10 Pa, from a test whose readings you do not have.",
        "equivalent leakage area|EqLA|ELA10", CONDITIONS_GROUP, hint="if no readings",
        in_template=False, quantity=units.SMALL_AREA, low=1, high=100_000, decimals=1,
    ),
)  # fmt: skip
FIELDS = (DEPRESSURISATION, PRESSURISATION, *CONDITIONS)
