"""The parts of a house's story. Each is a page of the tab and a section of the report."""

from engine.airtightness import fields
from engine.airtightness.blower_door import fields as test
from engine.airtightness.cost.fields import EXPOSURE_GROUP, VENTILATION_GROUP
from engine.airtightness.energy.fields import BILLS_GROUP, HEATING_GROUP
from engine.airtightness.retrofit.fields import PACKAGES, TARGET_GROUP
from engine.inputs.schema import Topic
from engine.site import prices
from engine.site.fields import CLIENT_GROUP

ESTIMATE = Topic(
    "Estimate",
    (
        fields.BASICS,
        fields.TEST,
        fields.ENVELOPE,
        fields.SYSTEMS,
        fields.WINDOWS,
        fields.PLACE,
        fields.ORIGIN,
    ),
    "Describe a house on the left. Its province, type, storeys, year built and heated volume are "
    "enough for a first estimate of its air leakage and energy; everything else narrows it. "
    "For many houses, import a survey or drop one on this window.",
)
BLOWER_DOOR = Topic(
    "Blower door",
    (
        test.READINGS_GROUP,
        test.RESULT_GROUP,
        test.CONDITIONS_GROUP,
        test.LEVEL_GROUP,
        test.RECORD_GROUP,
    ),
    "Type or paste the readings of a blower-door test, import them, or type its flow at 50 Pa. "
    "With the heated volume on the Estimate page, the result becomes the house's measured ACH50.",
)
ENERGY = Topic(
    "Energy",
    (prices.GROUP, BILLS_GROUP, HEATING_GROUP, VENTILATION_GROUP, EXPOSURE_GROUP),
    "The five basic entries on the Estimate page give the house's yearly energy and where its heat "
    "goes. The heating fuel and its price give the cost.",
)
RETROFIT = Topic(
    "Retrofit",
    (TARGET_GROUP, *(f"Package {letter}" for letter in PACKAGES)),
    "Plan up to three packages of measures to see what each would save, once the house has an "
    "estimate. Single measures that suit it are on the Measures page.",
)
TOPICS = (ESTIMATE, BLOWER_DOOR, ENERGY, RETROFIT)
CLIENT = Topic(
    "Client",
    (CLIENT_GROUP,),
    "This house's client, notes and photos are printed in its own report, and in no other.",
)
