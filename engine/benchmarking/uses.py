"""What a building is used for: CBECS's types and subtypes, under Portfolio Manager's names too."""

from dataclasses import dataclass

from engine.inputs.fields import Option

MULTIFAMILY, MIXED, OTHER, PARKING = "multifamily", "mixed", "other", "parking"


@dataclass(frozen=True)
class Use:
    code: str
    label: str
    spellings: str
    survey_type: str
    """The code of its CBECS type. Empty for what the survey does not cover."""
    parts: tuple[str, ...] = ()
    """The narrower uses that it stands for, if any."""
    counts_as: str = ""
    """For a use that only Ontario's peers and the laws tell apart: the survey's name for it."""


def _type(code: str, label: str, spellings: str, *subtypes: tuple[str, str, str]) -> list[Use]:
    parts = tuple(subtype[0] for subtype in subtypes)
    return [Use(code, label, spellings, code, parts), *(Use(*one, code) for one in subtypes)]


_SCHOOLS = ("elementary_school", "middle_school", "high_school", "multi_grade_school")
USES = {use.code: use for use in (
    *_type(
        "office", "Office", "offices|large office|small- and mid-sized office"
        "|commercial office|bureau|bureaux|immeuble de bureaux"
        "|édifice à bureaux",
        ("professional_office", "Office, professional", "administrative/professional office"),
        ("government_office", "Office, government", "town hall|city hall"),
        ("mixed_office", "Office, mixed", "mixed-use office"),
        ("bank", "Office, bank", "bank branch|bank/other financial|bank/financial institution"),
        ("medical_office", "Office, medical", "medical office (non-diagnostic)"),
        ("other_office", "Office, other", ""),
    ),
    Use("school", "K-12 school", "schools|k12|sps-district k-12"
        "|k12school|école|elementary/middle school",
        "education", _SCHOOLS),
    *_type(
        "education", "Education", "",
        ("elementary_school", "Elementary school", "elementary|primary school|école primaire"),
        ("middle_school", "Middle school", "middle/junior high school|junior high"),
        ("high_school", "High school", "senior high|secondary school|école secondaire"),
        ("multi_grade_school", "Multi-grade school", "multi-grade school (any K-12)"),
        ("college", "College or university", "college/university|university|university campus"
         "|college/university (campus-level)|université|cégep"),
        ("preschool", "Preschool or daycare", "preschool/daycare|daycare|garderie"),
        ("other_education", "Education, other",
         "other classroom education"),
    ),
    *_type(
        "lodging", "Lodging", "",
        ("hotel", "Hotel", "hotels|hotel/resort|resort"),
        ("motel", "Motel or inn", "inn|motel/inn/bed and breakfast"),
        ("dormitory", "Dormitory", "dormitory/fraternity/sorority|residence hall/dormitory"
         "|residence hall|barracks"),
        ("other_lodging", "Lodging, other", "other - lodging/residential"
         "|autre - hébergement/résidence"),
    ),
    Use(MULTIFAMILY, "Multifamily housing", "apartment|apartments|condominium|condo|murb"
        "|condominiums|residential apartments"
        "|multi-unit residential|multifamily residential|low-rise multifamily"
        "|mid-rise multifamily|high-rise multifamily|immeuble à logements multiples", ""),
    *_type("nursing", "Senior care", "nursing home|nursing home/assisted living|assisted living"
           "|senior care community|senior living community"
           "|senior housing|retirement home|long-term care|résidence pour aînés|CHSLD"),
    *_type(
        "retail", "Retail", "retail other than mall|mercantile|commerce|commerce de détail",
        ("retail_store", "Retail store", "store|shop|magasin"),
        ("other_retail", "Retail, other", ""),
    ),
    *_type("strip_mall", "Strip mall", "strip shopping center|strip shopping mall"),
    *_type("enclosed_mall", "Enclosed mall", "mall|shopping mall|shopping centre|shopping center"
           "|centre commercial"),
    *_type(
        "food_sales", "Food sales", "",
        ("supermarket", "Supermarket", "supermarket/grocery store|supermarket/grocery|grocery"
         "|grocery store|grocery store/food market|supermarché|épicerie"),
        ("convenience_store", "Convenience store", "convenience store (w/ or w/out gas station)"
         "|convenience store with gas station|convenience store without gas station|dépanneur"),
        ("other_food_sales", "Food sales, other", ""),
    ),
    *_type(
        "food_service", "Food service", "",
        ("restaurant", "Restaurant", "restaurant/cafeteria|cafeteria|café|coffee shop"),
        ("fast_food", "Fast food", "fast food restaurant"),
        ("other_food_service", "Bar or other food service",
         "bar|bar/nightclub|other - restaurant/bar"),
    ),
    *_type(
        "warehouse", "Warehouse", "nonrefrigerated warehouse|warehouse (unrefrigerated)"
        "|storage|entrepôt|entrepôt non réfrigéré",
        ("storage_warehouse", "Warehouse, storage", ""),
        ("distribution_center", "Distribution center",
         "distribution centre|distribution/shipping center"),
        ("self_storage", "Self-storage", "self-storage facility|public rental storage units"),
    ),
    *_type("refrigerated_warehouse", "Refrigerated warehouse", "cold storage|entrepôt réfrigéré"),
    *_type("hospital", "Hospital", "inpatient health care|hospital/inpatient health"
           "|hospital (general medical & surgical)|hôpital"),
    *_type(
        "outpatient", "Outpatient health care", "",
        ("diagnostic_office", "Medical office, diagnostic", ""),
        ("clinic", "Clinic", "clinic/other outpatient health|urgent care/clinic/other outpatient"
         "|veterinary office"
         "|clinique"),
    ),
    *_type("laboratory", "Laboratory", "lab|laboratoire"),
    *_type(
        "assembly", "Public assembly", "",
        ("library", "Library", "bibliothèque"),
        ("recreation", "Recreation", "other - recreation"
         "|roller rink|recreation centre|recreation center"),
        ("entertainment", "Entertainment or culture", "entertainment/culture"
         "|museum, theatre or arena"
         "|arts & culture|casino"
         "|aquarium"),
        ("meeting_hall", "Meeting hall", "social/meeting|social/meeting hall|convention center"
         "|community center|community centre|community center and social meeting hall"
         "|centre communautaire"),
        ("other_assembly", "Public assembly, other", "other public assembly"
         "|other - entertainment/public assembly"),
    ),
    *_type("worship", "Place of worship", "religious worship|worship facility|house of worship"
           "|church|mosque|synagogue|temple|église|lieu de culte"),
    *_type(
        "public_order", "Public order and safety", "",
        ("fire_or_police", "Fire or police station",
         "fire station/police station"),
        ("courthouse", "Courthouse", "courthouse/probation office|palais de justice"),
        ("other_public_order", "Prison or other public order",
         "other public order and safety|prison/incarceration|prison"),
    ),
    *_type(
        "service", "Service", "service (vehicle repair/service, postal service)",
        ("vehicle_repair", "Repair shop", "vehicle service/repair shop|vehicle repair services"
         "|repair services (vehicle, shoe, locksmith, etc.)"),
        ("vehicle_storage", "Vehicle storage", "vehicle storage/maintenance"),
        ("post_office", "Post office", "post office/postal center|mailing center/post office"),
        ("other_service", "Service, other", "other - services"),
    ),
    *_type("vacant", "Vacant", ""),
    Use(MIXED, "Mixed use", "mixed use property|mixed development|usage mixte", OTHER, (OTHER,)),
    *_type(OTHER, "Other", "autre"),
    Use("industrial", "Industrial plant", "manufacturing/industrial plant|manufacturing|factory"
        "|usine", ""),
    Use("data_center", "Data center", "data centre|centre de données", ""),
    Use(PARKING, "Parking", "parking garage|stationnement", ""),
    Use("pool", "Swimming pool", "heated swimming pool|piscine", ""),
    Use("utility", "Utility or open-air site", "other - utility|wastewater treatment plant"
        "|drinking water treatment & distribution|energy/power station|stadium (open)"
        "|electric vehicle charging station|other - stadium|race track|zoo", ""),
)}  # fmt: skip
_FINER = (
    ("office", "financial_office", "Office, financial", "financial office"),
    ("other_education", "adult_education", "Adult education", ""),
    ("other_education", "vocational_school", "Vocational school", ""),
    ("nursing", "residential_care", "Residential care facility", ""),
    ("retail_store", "supercenter", "Wholesale club", "wholesale club/supercenter"),
    ("other_retail", "dealership", "Vehicle dealership", "automobile dealership"),
    ("strip_mall", "lifestyle_center", "Lifestyle center", ""),
    ("strip_mall", "other_mall", "Mall, other", "other - mall"),
    ("hospital", "specialty_hospital", "Hospital, specialty", "other - specialty hospital"),
    ("clinic", "surgical_center", "Surgical center", "ambulatory surgical center"),
    ("clinic", "rehabilitation", "Rehabilitation clinic",
     "outpatient rehabilitation/physical therapy"),
    ("recreation", "ice_rink", "Ice or curling rink", "ice/curling rink|ice rink|curling rink"),
    ("recreation", "fitness", "Fitness center", "fitness center/health club/gym|gym"),
    ("recreation", "bowling", "Bowling alley", ""),
    ("entertainment", "arena", "Indoor arena", "arena|stadium (closed)"),
    ("entertainment", "museum", "Museum", "musée"),
    ("entertainment", "cinema", "Movie theater", "cinéma"),
    ("entertainment", "theatre", "Performing arts", "preforming arts|theater"),
    ("other_assembly", "terminal", "Transport terminal", "transportation terminal/station"),
    ("fire_or_police", "fire_station", "Fire station", "fire hall|caserne de pompiers"),
    ("fire_or_police", "police_station", "Police station", "poste de police"),
    ("other_service", "personal_services", "Personal services",
     "personal services (health/beauty, dry cleaning, etc.)"),
    ("other", "public_services", "Public services", "other - public services"),
    ("other", "technology", "Technology or science", "other - technology/science"),
)  # fmt: skip
USES |= {
    code: Use(code, label, spellings, USES[wider].survey_type, counts_as=wider)
    for wider, code, label, spellings in _FINER
}
OPTIONS = tuple(Option(use.code, use.label, use.spellings) for use in USES.values())
SUBTYPES = tuple(
    # CBECS tells this subtype from the type of the same name by a hyphen.
    Option(o.code, o.label, "non-refrigerated warehouse") if o.code == "storage_warehouse"
    else Option(o.code, o.label) if o.code == "warehouse" else o
    for o in OPTIONS
)  # fmt: skip


def surveyed_as(use: str) -> str:
    return USES[use].counts_as or use


def narrowest(kind: str, subtype: str) -> str:
    """A subtype counts when it belongs to the type, or stands alone."""
    fits = subtype and (not kind or surveyed_as(subtype) in (kind, *USES[kind].parts))
    return subtype if fits else kind
