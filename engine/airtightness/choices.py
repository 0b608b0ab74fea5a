"""The categories that describe a house, with the spellings found in surveys and NRCan's data,
and the words that point to each in a surveyor's own phrase."""

from collections.abc import Mapping
from dataclasses import replace

from engine.inputs.fields import YES_OR_NO, Option


def _on(
    topic: str,
    *options: Option,
    cues: Mapping[str, str],
    hints: Mapping[str, str] | None = None,
) -> tuple[Option, ...]:
    """A cue that several options share makes a phrase a question, which offers just those."""
    return tuple(
        replace(
            one, topic=topic, cues=cues.get(one.code, ""), hints=(hints or {}).get(one.code, "")
        )
        for one in options
    )


def _row_house(*places: str) -> str:
    return "|".join(f"{row} {place}" for row in ("row", "town house") for place in ("", *places))


DWELLING_TYPES = _on(
    "form",
    Option(
        "single_detached",
        "Single detached",
        "detached|single family|single family detached|SFD|individuelle|détachée|unifamiliale"
        "|individuelle non attenante",
    ),
    Option(
        "semi_detached",
        "Semi-detached",
        "semi|double|double/semi-detached|double or semi-detached|jumelé|jumelée|double/jumelée",
    ),
    Option(
        "row_end",
        "Row house, end unit",
        "end terrace|end of terrace|end row|end of row|"
        "townhouse end|end townhouse|en rangée, extrémité|rangée extrémité"
        "|en rangée, unité d'extrémité|en rangée, unité de bout",
    ),
    Option(
        "row_middle",
        "Row house, middle unit",
        "mid terrace|middle row|mid row|"
        "row mid|townhouse middle|middle townhouse|interior townhouse"
        "|en rangée, milieu|rangée milieu|en rangée, unité du milieu|en rangée, unité centrale",
    ),
    Option("mobile_home", "Mobile home", "manufactured|mini home"),
    Option("detached_duplex", "Detached duplex", "duplex detached|duplex détaché"),
    Option("attached_duplex", "Attached duplex", "duplex attached|duplex attenant"),
    Option("detached_triplex", "Detached triplex", "triplex detached|triplex détaché"),
    Option("attached_triplex", "Attached triplex", "triplex attached|triplex attenant"),
    Option("apartment", "Apartment building", "apartment|appartement"),
    cues={
        "single_detached": "detached|SFD|stand alone|individuelle|détachée|détaché",
        "semi_detached": "semi|semi detached|side by side|half duplex|jumelé|jumelée",
        "row_end": _row_house("end", "corner", "extrémité", "bout"),
        "row_middle": _row_house("middle", "centre", "center", "milieu"),
        "mobile_home": "mobile|manufactured|trailer|single wide|double wide",
        "detached_duplex": "duplex|duplex detached",
        "attached_duplex": "duplex|duplex attached",
        "detached_triplex": "triplex|triplex detached",
        "attached_triplex": "triplex|triplex attached",
    },
    hints={
        "single_detached": "single family|1 family|SFH|unifamiliale|bungalow|ranch|rancher"
        "|bi-level|bilevel|split|sidesplit|backsplit",
        "semi_detached": "attached",
        "row_end": "attached",
        "row_middle": "attached",
    },
)
STOREYS = _on(
    "form",
    Option("one", "One storey", "1|1.0|1.00|single|bungalow|un|plain-pied"),
    Option("one_and_half", "One and a half storeys", "1.5|1.50|1 1/2|un et demi"),
    Option("two", "Two storeys", "2|2.0|2.00|deux"),
    Option("two_and_half", "Two and a half storeys", "2.5|2.50|2 1/2|deux et demi"),
    Option("three", "Three storeys", "3|3.0|3.00|trois"),
    Option("split_level", "Split level", "side split|back split|demi-niveaux|à demi-niveaux"),
    Option(
        "split_entry",
        "Split entry or raised basement",
        "split entry|raised basement|split entry/raised basement|split entry/raised base."
        "|bi-level|raised bungalow|entrée à mi-étage",
    ),
    cues={
        "one": "1 storey|bungalow|ranch|rancher|plain-pied",
        "one_and_half": "1.5|1.5 storey|storey half|1 storey half",
        "two": "2 storey",
        "two_and_half": "2.5|2.5 storey|2 storey half|storey half two",
        "three": "3 storey",
        "split_level": "split|sidesplit|backsplit|3 level split|tri-level|3 level backsplit"
        "|3 level sidesplit",
        "split_entry": "bi-level|bilevel|split entry|split foyer|raised bungalow|raised ranch"
        "|high ranch|hi ranch",
    },
)
PLAN_SHAPES = (
    Option("rectangular", "Rectangular", "rectangle|square|rectangulaire"),
    Option("l_shape", "L-shape", "L|L-shaped|en L"),
    Option("t_shape", "T-shape", "T|T-shaped|en T"),
    Option("corners_5_6", "5 to 6 corners", "5-6"),
    Option("corners_7_8", "7 to 8 corners", "7-8"),
    Option("corners_9_10", "9 to 10 corners", "9-10"),
    Option("corners_11_plus", "11 or more corners", "11 ou plus"),
)
VENTILATION = _on(
    "ventilation",
    Option("none", "None", "no|no ventilation|no ventilation system|natural|aucun|aucune"),
    Option(
        "fans_no_heat_recovery",
        "Fans without heat recovery",
        "fans|fan|exhaust fans|exhaust only|ventilateurs|ventilateurs sans récupération de chaleur",
    ),
    Option(
        "hrv",
        "HRV or ERV",
        "ERV|heat recovery ventilator|heat recovery ventilator (HRV)|VRC|VRE",
        asked_as="HRV|ERV|HRV/ERV|VRC",
    ),
    Option(
        "hrv_hvi_certified",
        "HVI-certified HRV or ERV",
        "HVI certified HRV|certified HRV|HRV certified|HVI HRV|VRC certifié|VRC certifié HVI",
    ),
    Option("ims", "Integrated mechanical system", "IMS system|IMS system type 1"),
    cues={
        "hrv": "HRV|ERV|heat recovery|energy recovery|VRC|VRE",
        "hrv_hvi_certified": "HVI HRV|HVI ERV|certified HRV|certified ERV",
    },
    hints={
        "none": "bath fan|bathroom fan|range hood|kitchen fan",
        "fans_no_heat_recovery": "central exhaust|whole house fan|continuous fan",
    },
)
FOUNDATIONS = _on(
    "foundation",
    Option(
        "basement",
        "Basement",
        "full basement|walkout|walkout basement|sous-sol",
        asked_as="basement|sous-sol",
    ),
    Option("basement_and_crawlspace", "Basement and crawlspace", "sous-sol et vide sanitaire"),
    Option("crawlspace", "Crawlspace", "crawl|vide sanitaire"),
    Option("slab_or_none", "Slab or none", "slab|slab on grade|none|piers|dalle|dalle sur sol"),
    cues={
        "basement": "basement|walkout|walk out|sous-sol",
        "basement_and_crawlspace": "basement crawl|basement crawlspace",
        "crawlspace": "crawl|crawlspace|vide sanitaire",
        "slab_or_none": "slab|pier|pile|dalle",
    },
    hints={"basement": "full|finished|unfinished"},
)
FUELS = _on(
    "heating",
    Option("natural_gas", "Natural gas", "gas|NG|nat gas|gaz|gaz naturel"),
    Option("electricity", "Electricity", "electric|elec|elect|hydro|électricité|électrique"),
    Option("oil", "Oil", "fuel oil|heating oil|furnace oil|mazout|huile"),
    Option("propane", "Propane", "LPG|LP|LP gas|GPL"),
    Option(
        "wood", "Wood", "pellets|wood pellets|mixed wood|hardwood|softwood|firewood|bois|granules"
    ),
    cues={
        "natural_gas": "gas",
        "electricity": "electric",
        "oil": "oil|huile",
        "propane": "propane|propane gas|LPG|LP|LP gas",
        "wood": "wood|woodstove|pellet|firewood|bois|granules",
    },
)
HEATING_SYSTEMS = _on(
    "heating",
    Option("furnace", "Furnace", "forced air|forced air furnace|fournaise"),
    Option("baseboard", "Electric baseboards", "baseboards|electric baseboard|plinthes"),
    Option("boiler", "Boiler", "chaudière"),
    Option("combo", "Combined space and water heater", "combination|combiné"),
    Option("stove_or_other", "Stove or other", "stove|wood stove|other|poêle|autre"),
    cues={
        "furnace": "furnace|forced air|warm air|FA",
        "boiler": "boiler|hydronic|chaudière",
        "combo": "combo|combi|combi boiler",
        "stove_or_other": "stove|woodstove|fireplace|wall furnace|floor furnace|space heater|poêle",
    },
    hints={
        "baseboard": "electric baseboard|electric convector",
        "boiler": "hot water|steam|gas baseboard|oil baseboard",
    },
)
# HOT2000's equipment names, gathered by how the appliance burns and vents.
BURNERS = _on(
    "heating",
    Option(
        "standing_pilot",
        "Standing pilot",
        "furnace with continuous pilot|boiler with continuous pilot|heater w/ continuous pilot",
    ),
    Option(
        "spark_ignition",
        "Spark ignition",
        "furnace with spark ignition|boiler with spark ignition|heater w/ spark ignition",
    ),
    Option(
        "spark_and_damper",
        "Spark ignition, vent damper",
        "furnace with spark ignit.,vent dmpr|boiler with spark ignit.,vent dmpr"
        "|heater w/ spark ignition & vent. damper",
    ),
    Option(
        "induced_draft",
        "Induced draft fan",
        "induced draft fan furnace|induced draft fan boiler|heater w/ induced draft fan",
    ),
    Option(
        "condensing",
        "Condensing",
        "condensing furnace|condensing boiler|condensing heater|condensing furnace (no chimney)"
        "|condensing boiler (no chimney)|condensing heater (no chimney)",
    ),
    Option(
        "conventional",
        "Conventional oil or wood",
        "furnace|boiler|conventional furnace|conventional boiler|conventional stove"
        "|conventional fireplace",
    ),
    Option(
        "flue_damper",
        "Oil, flue damper",
        "furnace with flue vent damper|boiler with flue vent damper|heater w/ flue vent damper",
    ),
    Option(
        "flame_retention",
        "Oil, flame retention head",
        "furnace with flame retention head|boiler with flame retention head"
        "|heater w/ flame ret. head",
    ),
    Option(
        "mid_efficiency",
        "Oil, mid-efficiency or direct vent",
        "mid-efficiency furnace (no dil. air)|mid-efficiency boiler (no dil. air)"
        "|mid-eff. heater (no dil. air)|direct vent, non-condensing furnace"
        "|direct vent, non-condensing boiler|direct vent, non-condensing heater",
    ),
    Option(
        "airtight_stove",
        "Airtight or pellet stove",
        "advanced airtight wood stove|adv. airtight wood stove + cat. conv.|pellet stove"
        "|fireplace insert (epa/csa)|masonry heater",
    ),
    Option(
        "electric",
        "No burner (electric)",
        "baseboard/hydronic/plenum(duct) htrs.|electric furnace|electric boiler|forced air furnace",
    ),
    Option("other", "Other", "outdoor wood boiler|ims system type 1|p9 system type"),
    cues={
        "condensing": "condensing|HE gas|HE propane|high efficiency gas|high efficiency propane"
        "|high eff gas|hi eff gas",
        "standing_pilot": "standing pilot|continuous pilot",
        "induced_draft": "induced draft",
    },
)
HEAT_PUMP = _on(
    "heating",
    *YES_OR_NO,
    cues={"yes": "heat pump|heatpump|ASHP|GSHP|mini split|minisplit|geothermal|thermopompe"},
)
GLAZING = _on(
    "windows",
    Option("single", "Single", "1|simple"),
    Option("double", "Double", "2"),
    Option("triple", "Triple", "3"),
    cues={
        "single": "single pane|single glazed|single glazing|1 pane|simple vitrage",
        "double": "double pane|double glazed|double glazing|dual|2 pane|thermopane|double vitrage",
        "triple": "triple|tripane|3 pane",
    },
    hints={
        "single": "single storm|single clear",
        "double": "double low e|double clear|double argon",
    },
)
WINDOW_TYPES = _on(
    "windows",
    Option("picture", "Fixed (picture)", "fixed|fixe"),
    Option("hinged", "Hinged", "casement|awning|à battant"),
    Option("slider_with_sash", "Slider with sash", "slider|single hung|double hung|coulissante"),
    Option("semi_sash_slider", "Semi-sash slider"),
    Option("patio_door", "Patio door", "porte-patio"),
    Option("skylight", "Skylight", "puits de lumière"),
    cues={
        "picture": "picture",
        "hinged": "casement|awning",
        "slider_with_sash": "slider|sliding|hung",
    },
)
WINDOW_FRAMES = _on(
    "windows",
    Option("vinyl", "Vinyl", "PVC|vinyle"),
    Option("reinforced_vinyl", "Reinforced vinyl"),
    Option("wood", "Wood", "bois"),
    Option("aluminum_clad_wood", "Aluminum-clad wood", "aluminium-clad wood"),
    Option("aluminum", "Aluminum", "aluminium|metal"),
    Option("aluminum_thermal_break", "Aluminum, thermal break", "aluminium, thermal break"),
    cues={
        "vinyl": "vinyl|PVC|uPVC",
        "wood": "wood|wooden",
        "aluminum_clad_wood": "clad wood|aluminum clad wood|aluminium clad wood|metal clad wood",
        "aluminum": "aluminum|aluminium|metal",
        "aluminum_thermal_break": "aluminum thermal break|aluminium thermal break"
        "|metal thermal break",
    },
)
