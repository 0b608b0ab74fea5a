"""What is recorded in a blower-door test."""

from engine.airtightness.blower_door import levels
from engine.inputs import units
from engine.inputs.dates import Date
from engine.inputs.fields import YES_OR_NO, Choice, Field, Option, never
from engine.inputs.numeric_fields import Number, PointList
from engine.inputs.problems import Row

READINGS_GROUP, CONDITIONS_GROUP, RESULT_GROUP = "Readings", "Conditions", "Or a result"
LEVEL_GROUP, RECORD_GROUP = "Code or programme", "Record of the test"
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


def _has_readings(row: Row) -> bool:
    return "depressurisation" in row or "pressurisation" in row


def _has_none(row: Row) -> bool:
    return not _has_readings(row)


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
        in_template=False, applies=_has_readings, quantity=units.PRESSURE, low=-30, high=30,
    )  # fmt: skip


def _temperature(side: str, spellings: str, low: float) -> Number:
    return Number(
        f"{side}_c", f"{side.capitalize()} temperature",
        "During the test. With both temperatures, flows are corrected for the air's density.",
        f"{side}|{side} temp|{spellings}", CONDITIONS_GROUP,
        in_template=False, applies=_has_readings, quantity=units.TEMPERATURE,
        low=low, high=45, decimals=1,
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
    Choice(
        "pressure_signs", "Pressures are written",
        "Needed when the signs do not suit the direction: it decides how the baseline counts.",
        "", CONDITIONS_GROUP, in_template=False, applies=_has_readings,
        options=(
            Option("signed", "With the gauge's own sign", "as shown"),
            Option("unsigned", "Without their sign", "magnitudes"),
        ),
    ),
    _temperature("inside", "indoor|indoor temp|indoor temperature|température intérieure", -30),
    _temperature("outside", "outdoor|outdoor temp|outdoor temperature|température extérieure", -60),
    Number(
        "envelope_area_m2", "Envelope area",
        "All six sides of the heated space. For NLA and NLR50.",
        "surface area|building surface area|enclosure area|aire de l'enveloppe", CONDITIONS_GROUP,
        in_template=False, quantity=units.AREA, low=30, high=10_000, decimals=1, usual=(100, 1_000),
    ),
)  # fmt: skip
RESULTS = (
    Number(
        "q50_l_s", "Flow at 50 Pa",
        "A result such as 1500 cfm. With the volume it gives the ACH50.",
        "Q50|V50|50 Pa|at 50 Pa|blower door flow|leakage at 50 Pa|débit à 50 Pa", RESULT_GROUP,
        hint="CFM50", in_template=False, applies=_has_none, quantity=units.FLOW, low=3, high=30_000,
        decimals=1,
    ),
    Number(
        "cfm50", "CFM50", "The flow at 50 Pa, from a column that is in cfm by its name.",
        "CFM 50|CFM50 result|blower door CFM50", RESULT_GROUP, in_template=False,
        applies=never, low=6, high=60_000, decimals=0,
    ),
    Number(
        "ela_10pa_cm2", "Leakage area",
        "At 10 Pa. Beside an ACH50 or a flow it gives the exponent; alone, it is the result.",
        "equivalent leakage area|EqLA|ELA10", RESULT_GROUP, hint="at 10 Pa", in_template=False,
        applies=_has_none, quantity=units.SMALL_AREA, low=1, high=100_000, decimals=1,
    ),
    Number(
        "ela_4pa_cm2", "Effective leakage area", "At 4 Pa, as US gauges report it.", "ELA4|EfLA",
        RESULT_GROUP, hint="at 4 Pa", in_template=False, applies=_has_none,
        quantity=units.SMALL_AREA, low=1, high=100_000, decimals=1,
    ),
)  # fmt: skip
LEVEL = Choice(
    "code_level", "Level to meet",
    "A test is judged by it. A new house gets its chance of meeting it, and the flow allowed.",
    "code level|airtightness level|programme level", LEVEL_GROUP, hint="None", in_template=False,
    options=levels.OPTIONS,
)  # fmt: skip


def _noted(name: str, label: str, about: str, spellings: str = "") -> Field:
    return Field(name, label, about, spellings, RECORD_GROUP, in_template=False, is_label=True)


DAY = Date(
    "tested_on", "Day of the test", "It also sets a blank year of the figure.", "", RECORD_GROUP,
    in_template=False,
)  # fmt: skip
RECORD = (
    DAY,
    _noted("test_operator", "Operator", "Who ran the test.", "tester|tested by|technician"),
    _noted("test_fan", "Blower-door fan", "Its model, serial number and ring.", "fan model"),
    _noted("test_gauge", "Gauge", "Its model, serial number and last calibration.", "manometer"),
    _noted("test_setup", "Set-up", "Where the fan stood, and which openings were sealed."),
    Choice(
        "test_guarded", "Guarded",
        "Whether the neighbours of an attached house were held at the same pressure.",
        "guarded test", RECORD_GROUP, in_template=False, options=YES_OR_NO,
    ),
)  # fmt: skip
MEASUREMENTS = (DEPRESSURISATION, PRESSURISATION, *CONDITIONS, *RESULTS)
FIELDS = (*MEASUREMENTS, LEVEL, *RECORD)
