"""The parts of a house's story. Each is a page of the tab and a section of the report."""

from engine.airtightness import fields
from engine.airtightness.blower_door.fields import CONDITIONS_GROUP, READINGS_GROUP
from engine.airtightness.cost.fields import EXPOSURE_GROUP, PRICE_GROUP, VENTILATION_GROUP
from engine.airtightness.retrofit.fields import PACKAGES, TARGET_GROUP
from engine.inputs.schema import Topic
from engine.site import prices
from engine.site.fields import CLIENT_GROUP

ESTIMATE = Topic(
    "Estimate",
    (
        fields.BASICS,
        fields.TEST,
        fields.PLACE,
        fields.ENVELOPE,
        fields.SYSTEMS,
        fields.WINDOWS,
        fields.ORIGIN,
    ),
    "Describe a house on the left. Its province, type, storeys, year built and heated volume are "
    "enough for a first estimate of its air leakage; everything else narrows it. For many houses, "
    "import a survey or drop one on this window.",
)
BLOWER_DOOR = Topic(
    "Blower door",
    (READINGS_GROUP, CONDITIONS_GROUP),
    "Type or paste the readings of a blower-door test, or import them. With the heated "
    "volume on the Estimate page, the result becomes the house's measured ACH50.",
)
COST = Topic(
    "Cost",
    (PRICE_GROUP, EXPOSURE_GROUP, VENTILATION_GROUP, prices.GROUP),
    "Type the fuel price, or choose the shelter, to see what the leaks cost and what ventilation "
    "the house needs. The place and the heating fuel come from the Estimate page.",
)
RETROFIT = Topic(
    "Retrofit",
    (TARGET_GROUP, *(f"Package {letter}" for letter in PACKAGES)),
    "Plan up to three packages of measures, or type a target, to see what houses like this one "
    "really gained. The house needs its five basic entries on the Estimate page.",
)
TOPICS = (ESTIMATE, BLOWER_DOOR, COST, RETROFIT)
CLIENT = Topic(
    "Client",
    (CLIENT_GROUP,),
    "This house's client, notes and photos are printed in its own report, and in no other.",
)
