"""The categories that describe a house, with the spellings found in surveys and NRCan's data."""

from engine.inputs.fields import Option

DWELLING_TYPES = (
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
)
STOREYS = (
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
VENTILATION = (
    Option("none", "None", "no|no ventilation|no ventilation system|natural|aucun|aucune"),
    Option(
        "fans_no_heat_recovery",
        "Fans without heat recovery",
        "fans|fan|exhaust fans|exhaust only|ventilateurs|ventilateurs sans récupération de chaleur",
    ),
    Option(
        "hrv", "HRV or ERV", "ERV|heat recovery ventilator|heat recovery ventilator (HRV)|VRC|VRE"
    ),
    Option(
        "hrv_hvi_certified",
        "HVI-certified HRV or ERV",
        "HVI certified HRV|certified HRV|HRV certified|HVI HRV|VRC certifié|VRC certifié HVI",
    ),
    Option("ims", "Integrated mechanical system", "IMS system|IMS system type 1"),
)
FOUNDATIONS = (
    Option("basement", "Basement", "full basement|walkout|walkout basement|sous-sol"),
    Option("basement_and_crawlspace", "Basement and crawlspace", "sous-sol et vide sanitaire"),
    Option("crawlspace", "Crawlspace", "crawl|vide sanitaire"),
    Option("slab_or_none", "Slab or none", "slab|slab on grade|none|piers|dalle|dalle sur sol"),
)
FUELS = (
    Option("natural_gas", "Natural gas", "gas|NG|nat gas|gaz|gaz naturel"),
    Option("electricity", "Electricity", "electric|elec|elect|hydro|électricité|électrique"),
    Option("oil", "Oil", "fuel oil|heating oil|furnace oil|mazout|huile"),
    Option("propane", "Propane", "LPG|LP|LP gas|GPL"),
    Option(
        "wood", "Wood", "pellets|wood pellets|mixed wood|hardwood|softwood|firewood|bois|granules"
    ),
)
HEATING_SYSTEMS = (
    Option("furnace", "Furnace", "forced air|forced air furnace|fournaise"),
    Option("baseboard", "Electric baseboards", "baseboards|electric baseboard|plinthes"),
    Option("boiler", "Boiler", "chaudière"),
    Option("combo", "Combined space and water heater", "combination|combiné"),
    Option("stove_or_other", "Stove or other", "stove|wood stove|other|poêle|autre"),
)
# HOT2000's equipment names, gathered by how the appliance burns and vents.
BURNERS = (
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
)
GLAZING = (
    Option("single", "Single", "1|simple"),
    Option("double", "Double", "2"),
    Option("triple", "Triple", "3"),
)
WINDOW_TYPES = (
    Option("picture", "Fixed (picture)", "fixed|fixe"),
    Option("hinged", "Hinged", "casement|awning|à battant"),
    Option("slider_with_sash", "Slider with sash", "slider|single hung|double hung|coulissante"),
    Option("semi_sash_slider", "Semi-sash slider"),
    Option("patio_door", "Patio door", "porte-patio"),
    Option("skylight", "Skylight", "puits de lumière"),
)
WINDOW_FRAMES = (
    Option("vinyl", "Vinyl", "PVC|vinyle"),
    Option("reinforced_vinyl", "Reinforced vinyl"),
    Option("wood", "Wood", "bois"),
    Option("aluminum_clad_wood", "Aluminum-clad wood", "aluminium-clad wood"),
    Option("aluminum", "Aluminum", "aluminium|metal"),
    Option("aluminum_thermal_break", "Aluminum, thermal break", "aluminium, thermal break"),
)
