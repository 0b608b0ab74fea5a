"""From a point's name, in any vendor's style, to its equipment and its role.

A name is cut into its equipment and the rest. The rest is spelled out into ideas, such as
`supply`, `temp` and `setpoint` for `DAT-SP`, and the ideas decide the role.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal

from engine.faults.trends.roles import ROLES, Point
from engine.inputs.words import key

Kind = Literal["air handler", "zone", "plant"]
Ideas = frozenset[str]

_SPELLINGS = {  # the ideas, and the words that stand for them
    "supply": "supply sup supp sply spl sa da discharge disch dischg dis dsch soufflage",
    "return": "return ret rtn retn rtrn ra retour extract",
    "mixed": "mixed mix mixing mxd ma melange",
    "outdoor": "outdoor outdoors outside oa osa oda fresh ambient amb external ext exterior "
    "exterieur exterieure weather intake",
    "exhaust": "exhaust exh ea relief rlf spill ge gex",
    "zone": "zone zn room rm space spc indoor inside piece",
    "leaving": "leaving lvg lv outlet",
    "entering": "entering ent inlet",
    "temp": "temp temperature temps tmp tem t te tt tp drybulb",
    "setpoint": "setpoint setpt stpt stp spt setp set stpnt consigne",
    "sp": "sp",
    "pressure": "pressure press pres prs static stat p ssp dsp pression",
    "duct": "duct",
    "flow": "flow flo flw airflow cfm volume vol debit",
    "valve": "valve vlv val valv vanne v",
    "damper": "damper dampers dmpr dpr dmp damp dampr volet",
    "cool": "cool cooling clg aclg oclg cl cc chc refroidissement",
    "heat": "heat heating htg ht hc heater preheat preheating pht ph phc reheat rht rhc frost "
    "ahtg ohtg chauffage",
    "rh": "rh",
    "chilled": "chilled chw chl chwtr schw pchw",
    "hot": "hot hw hhw lphw lthw mthw htw",
    "water": "water wtr",
    "coil": "coil",
    "fan": "fan fans ventilateur",
    "speed": "speed spd vfd vsd drive",
    "output": "o out output cmd comd command signal sig pos position fb feedback ao pct percent "
    "open opening modulation",
    "state": "status sts stts st s ss sst on run running start stop state proof",
    "c": "c",
    "power": "power pwr wat watts",
    "occupied": "occupied occ occupancy",
    "economizer": "econ economizer economiser",
    "compressor": "compressor compressors comp cmp dx",
    "stage": "stage stg",
    "boiler": "boiler boilers blr burner",
    "firing": "fire firing flame",
    "chiller": "chiller chillers",
    "pump": "pump pumps pmp",
    "box": "vav box",
    "closed": "closed",
    "supply temp": "sat dat",
    "return temp": "rat",
    "mixed temp": "mat",
    "outdoor temp": "oat osat",
    "zone temp": "zt znt zat rmt art rt",
    "zone temp setpoint": "ars",
    "leaving temp": "lat",
    "supply fan": "sf saf sfan",
    "return fan": "rf raf rfan",
    "exhaust fan": "ef",
    "outdoor damper": "oad",
    "mixed damper": "mad",
    "return damper": "rad",
    "exhaust damper": "ead",
    "cool valve": "ccv chwv cv",
    "heat valve": "hcv hwv rhv phv hv",
    "cool output": "cco",
    "heat output": "hco",
    "cool coil": "chwc",
    "heat coil": "hwc",
    "supply duct pressure": "sdsp sasp",
    "hot supply temp": "hwst hws hhws",
    "hot return temp": "hwrt hwr hhwr",
    "chilled supply temp": "chwst chws",
    "chilled return temp": "chwrt chwr",
    "hot pump": "hwp",
    "chilled pump": "chwp chp",
    "supply water temp": "swt lwt",
    "return water temp": "rwt ewt",
    "": "air sensor sens value present act actual active eff effective ctl control sys system loop "
    "avg average point rate mode deg degf degc de du the of unit main primary secondary trend log",
    # Each of these says that the point is not the plain reading, or is another thing altogether.
    "other": "alarm alm alrm fault fail failure priority loopout pid gain min minimum max maximum "
    "hi high lo low limit lim offset bias reset rst override ovrd enable ena enabled request req "
    "requests demand deadband diff differential delta dp dew dewpoint wet wetbulb wb enthalpy enth "
    "humidity humid hum humd h co grains bypass byp iso isolation smoke filter flt wheel volts vdc "
    "amps current hours runtime time timer lockout dhw domestic dom cw cdw condenser cond tower "
    "refrigerant suction bldg building unocc unoccupied standby lag ctrl sel adjust adj error "
    "aux dial uoc plenum pln slab tank ref forecast lighting lights meter",
}
_WORDS = {word: ideas.split() for ideas, words in _SPELLINGS.items() for word in words.split()}
_PHRASES = {
    r"set[ _]?point|st[ _]?pt": " setpoint ",
    r"^sys[ _-]ctl$": "occupied",
    r"off[ _-]?coil": " leaving coil ",
    r"dry[ _-]?bulb": " temp ",
    r"%": " pct ",
    r"(?<![a-z])kwh?(?![a-z])": " power ",
    r"min[ _.-]?oad\b": "oad",  # a damper of its own for the minimum
}
_STANDARD = {role: role for role in ROLES} | {"duct_inwc": "duct_pa", "duct_sp_inwc": "duct_sp_pa"}
_A_STANDARD_NAME = re.compile(rf"(?i)(.*?)(?<![a-z])({'|'.join(_STANDARD)})")

_KINDS: dict[Kind, str] = {
    "air handler": r"ahu|ah|rah|rtu|mau|mua|doas|acu|ac|hvu|air ?handl\w+(?: unit)?|rooftop|cta",
    "zone": r"vav|vma|cav|box|fcu|fpb|fptu|tu|zone|zn|room|rm|rhc",
    "plant": r"boiler|blr|chiller|chlr|ch",
}
_ANY_KIND = "|".join(_KINDS.values())
_NUMBERED = re.compile(
    rf"(?i)(?<![a-z])(?:{_ANY_KIND})"
    r"(?:[ _.#-]*(?:(?-i:[A-OQ-Z])-?)?\d+(?:[a-z](?![a-z]))?(?:-\d+)*|[ -](?-i:[ABDE])(?![a-z]))"
)
_IDEAS_OF_UNITS = {"°C": {"temp"}, "kWh": {"power"}}
_LONGEST_WORD = 40
_UNIT = re.compile(r"\s*[(\[][^)\]]*[)\]]")
_TOKEN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_OF_AN_AIR_HANDLER = {
    "mixed_c", "return_c", "oa_damper_cmd", "ra_damper_cmd", "duct_pa", "return_fan_speed_cmd",
}  # fmt: skip
_OF_A_PLANT = {role for role in ROLES if ROLES[role].signal == "water"} | {"boiler_on", "pump_on"}
_DAMPER = "a damper"
"""A box's or the outdoor air's, as the equipment's other points tell."""
AIR_HANDLER = "Air handler"
"""The name of a unit whose points name none."""


def identified(names: Sequence[str], units: Mapping[str, str] | None = None) -> list[Point]:
    """Each name's equipment and role. `units` are those of the channels that have one."""
    points = [_alone(name, (units or {}).get(name, "")) for name in names]
    spelled: dict[str, str] = {}
    roles = defaultdict(set)
    for equipment, role, _ in points:
        roles[spelled.setdefault(key(equipment), equipment)].add(role)
    kinds = {name: kind_of(name, its) for name, its in roles.items()}
    handlers = [name for name in kinds if name and roles[name] & _OF_AN_AIR_HANDLER]
    handlers = [name for name in handlers if kinds[name] == "air handler"]

    def among_the_rest(point: Point) -> Point:
        equipment, role = spelled[key(point.equipment)], point.role
        if role == _DAMPER:
            role = "oa_damper_cmd" if kinds[equipment] == "air handler" else "zone_damper_cmd"
        if role and not equipment and role != "outdoor_c":
            equipment = handlers[0] if len(handlers) == 1 else AIR_HANDLER
        return point._replace(equipment=equipment, role=role)

    return list(map(among_the_rest, points))


def kind_of(equipment: str, roles: set[str]) -> Kind:
    """A box by its name, and the others by their points first."""
    named = _named_kind(equipment)
    if named == "zone":
        return named
    if roles & _OF_AN_AIR_HANDLER:
        return "air handler"
    if roles & _OF_A_PLANT:
        return "plant"
    if named:
        return named
    handles_air = roles & {"cool_valve_cmd", "fan_speed_cmd", "supply_sp_c", "compressor_on"}
    return "air handler" if handles_air or equipment in ("", AIR_HANDLER) else "zone"


def is_standard(name: str) -> bool:
    """Whether it is one of the names that fix a point's unit and sense."""
    return bool(_A_STANDARD_NAME.fullmatch(name))


def _named_kind(equipment: str) -> Kind | None:
    found = (k for k, words in _KINDS.items() if re.search(rf"(?i)\b({words})(?![a-z])", equipment))
    return next(found, None)


def _alone(name: str, unit: str) -> Point:
    """What one name says. Its equipment is empty if it names none."""
    if standard := _A_STANDARD_NAME.fullmatch(name):
        return Point(standard[1].strip(" _.:/-"), _STANDARD[standard[2].lower()])
    plain = unicodedata.normalize("NFKD", _UNIT.sub("", name)).encode("ascii", "ignore").decode()
    equipment, rest = _cut(plain)
    ideas, kind = _ideas(rest), _named_kind(equipment)
    if not ideas & {"valve", "damper"}:
        ideas |= _IDEAS_OF_UNITS.get(unit, set())
    if kind == "plant" or re.search(r"(?i)(?<![a-z])(c?h+w|lphw|lthw)(?![a-z])", equipment):
        ideas |= {"chiller" if re.search("(?i)ch", equipment) else "boiler"}
    if kind == "zone" or (equipment and not kind and ideas == {"temp"}):
        ideas |= {"box"}
    role = _role(ideas)
    if not equipment:
        equipment = _implied_equipment(role, ideas, plain)
    closed = role.endswith("_cmd") or role == _DAMPER
    return Point(equipment, role, True if closed and "closed" in name.lower() else None)


def _cut(name: str) -> tuple[str, str]:
    """Its equipment, and the words that are left."""
    *path, last = (part.strip() for part in re.split(r"[/\\:|>]", name))
    if path and not _ideas(last) and _role(_ideas(path[-1])):  # it ends in `Present Value`
        *path, last = path
    if path and not _NUMBERED.search(last):
        named = [part for part in path if _named_kind(part.replace("_", " "))]
        parent = named[-1] if named else path[-1]
        numbered = _NUMBERED.findall(parent)
        return numbered[-1] if numbered else parent.rpartition(".")[2], last
    if found := list(_NUMBERED.finditer(last)):
        before, after = last[: found[-1].start()], last[found[-1].end() :]
        return found[-1][0], after if re.search("[A-Za-z]", after) else before
    # Otherwise it is all that comes before the first known word, or before the last number that
    # follows an unknown one, as in `S-7_DA-T` and `BLDG1R300__ART`.
    tokens, start = list(_TOKEN.finditer(last)), 0
    for at, token in enumerate(tokens[:-1]):
        if token[0].isdigit() or len(token[0]) == 1 or _spelled_out(token[0].lower()) is None:
            start = at + 1
        else:
            break
    while start and len(tokens[start - 1][0]) == 1 and tokens[start - 1][0] in "Tt":
        start -= 1  # `T_supply`
    at = tokens[start].start() if start else 0
    return last[:at].strip(" _.-"), last[at:]


def _implied_equipment(role: str, ideas: Ideas, name: str) -> str:
    if role in _OF_A_PLANT:
        chilled = ideas & {"chilled", "chiller"}
        return "Chilled water plant" if chilled else "Hot water plant"
    if role.startswith("zone") or (role and ideas & {"zone", "box"}):
        number = re.search(r"\d+$", name)
        return f"Zone {number[0]}" if number else "Zone"
    return ""


def _ideas(text: str) -> Ideas:
    for phrase, words in _PHRASES.items():
        text = re.sub(phrase, words, text, flags=re.IGNORECASE)
    spelled = (_spelled_out(w.lower()) for w in _TOKEN.findall(text) if not w.isdigit())
    ideas = [idea for some in spelled for idea in (("unknown",) if some is None else some)]
    return frozenset([*ideas, "pressure"] if ideas.count("sp") > 1 else ideas)


@lru_cache(maxsize=8192)
def _spelled_out(word: str) -> tuple[str, ...] | None:
    """The ideas of a word, or of abbreviations run together, like `SUPFLOSP`. None if unknown."""
    if word in _WORDS:
        return tuple(_WORDS[word])
    if word.startswith("z") and word[1:] in ("temp", "tmp"):
        return ("zone", "temp")
    for cut in range(min(len(word) - 1, 12), 1, -1):
        head, tail = word[:cut], word[cut:]
        parts = head in _WORDS and (len(tail) > 1 or tail == "t") and len(word) < _LONGEST_WORD
        if parts and (rest := _spelled_out(tail)) is not None:
            return (*_WORDS[head], *rest)
    return None


def _role(ideas: Ideas) -> str:
    if "other" in ideas or {"supply", "return"} <= ideas:
        return ""
    if "sp" in ideas:  # a set point, or static pressure
        alone = not ideas & {"temp", "flow", "pressure", "zone", "cool", "heat", "speed", "box"}
        ideas |= {"pressure" if alone and ideas & {"supply", "duct"} else "setpoint"}
    if ideas & {"valve", "damper"}:
        return "" if ideas & {"temp", "flow", "pressure", "setpoint"} else _actuator(ideas)
    if "pressure" in ideas and not ideas & {"temp", "state"}:
        if ideas & {"return", "exhaust", "zone", "box", "outdoor", "hot", "chilled", "water",
                    "boiler", "chiller", "pump", "flow", "mixed", "compressor"}:  # fmt: skip
            return ""
        return "duct_sp_pa" if "setpoint" in ideas else "duct_pa"
    if ideas & {"temp", "setpoint"}:
        if ideas & {"hot", "chilled", "water", "boiler", "chiller"} and "outdoor" not in ideas:
            return _water_temperature(ideas)
        return _airflow(ideas) if "flow" in ideas else _air_temperature(ideas)
    return _airflow(ideas) if "flow" in ideas else _machine(ideas) or _coil_output(ideas)


def _actuator(ideas: Ideas) -> str:
    if "valve" in ideas:
        if ideas & {"boiler", "chiller", "mixed"}:
            return ""
        cools, heats = ideas & {"cool", "chilled"}, ideas & {"heat", "hot", "rh"}
        if bool(cools) == bool(heats):
            return ""
        return "cool_valve_cmd" if cools else "heat_valve_cmd"
    if ideas & {"outdoor", "mixed", "economizer"}:
        return "oa_damper_cmd"
    if ideas & {"return", "exhaust"} and "box" in ideas:  # there, RAD is radiation
        return ""
    if ideas & {"return", "exhaust"}:
        return "ra_damper_cmd" if "return" in ideas else "ea_damper_cmd"
    if ideas & {"zone", "box"}:
        return "zone_damper_cmd"
    return "" if ideas & {"supply", "fan", "firing"} else _DAMPER


def _water_temperature(ideas: Ideas) -> str:
    """In Britain the supply is the flow."""
    chilled, hot = ideas & {"chilled", "chiller"}, ideas & {"hot", "boiler", "heat"}
    if ideas & {"coil", "box"} or not (chilled or hot):
        return ""
    loop = "chilled" if chilled else "hot"
    if ideas & {"return", "entering"}:
        return "" if "setpoint" in ideas else f"{loop}_return_c"
    if "setpoint" in ideas:
        return "" if chilled else "hot_supply_sp_c"
    return f"{loop}_supply_c" if ideas & {"supply", "leaving", "flow"} else ""


def _air_temperature(ideas: Ideas) -> str:
    mode = "heat_" if ideas & {"heat", "rh"} else "cool_" if "cool" in ideas else ""
    if ideas & {"exhaust", "entering", "speed", "compressor", "economizer"}:
        return ""
    if "setpoint" in ideas:
        if ideas & {"outdoor", "mixed", "return", "coil", "fan"}:
            return ""
        if ideas & {"supply", "leaving"}:
            return f"supply_{mode}sp_c"
        return f"zone_{mode}sp_c" if ideas & {"zone", "box"} and "unknown" not in ideas else ""
    if mode and "box" not in ideas:
        return f"{mode}coil_c" if not ideas & {"zone", "return", "outdoor"} else ""
    if {"zone", "fan"} <= ideas:  # a room that the fan serves
        return "zone_c"
    for place in ("mixed", "outdoor", "return", "supply", "zone"):
        if place in ideas:
            return f"{place}_c"
    if "output" in ideas:  # `T_out`
        return "" if "box" in ideas else "outdoor_c"
    return "supply_c" if "leaving" in ideas else "zone_c" if "box" in ideas else ""


def _airflow(ideas: Ideas) -> str:
    if ideas & {"temp", "hot", "chilled", "water", "boiler", "chiller", "pump", "exhaust", "coil",
                "state", "heat", "cool", "unknown"}:  # fmt: skip
        return ""
    place = next((one for one in ("outdoor", "return") if one in ideas), "supply")
    if "setpoint" in ideas:
        return "supply_flow_sp_l_s" if place == "supply" else ""
    return f"{place}_flow_l_s"


def _machine(ideas: Ideas) -> str:
    switched = ideas & {"state", "c"}
    if ideas & {"exhaust", "outdoor"}:
        return ""
    if "fan" in ideas or ("speed" in ideas and ideas & {"supply", "return"}):
        fan = "return_fan" if "return" in ideas else "fan"
        if "power" in ideas:
            return "return_fan_kw" if "return" in ideas else "supply_fan_kw"
        if switched:
            return f"{fan}_on"
        return f"{fan}_speed_cmd" if ideas & {"speed", "output"} else ""
    if ideas & {"power", "speed"}:
        return ""
    if "pump" in ideas or {"boiler", "pressure"} <= ideas:  # `Boiler P1 Status`
        return "pump_on" if switched else ""
    if "compressor" in ideas or {"cool", "stage"} <= ideas or "chiller" in ideas:
        return "compressor_on" if switched or ideas & {"stage", "output"} else ""
    if "boiler" in ideas:
        return "boiler_on" if switched or "firing" in ideas else ""
    return "occupied" if "occupied" in ideas and not ideas & {"heat", "cool"} else ""


def _coil_output(ideas: Ideas) -> str:
    """`CLG-O` and `Zone Reheat` name no valve."""
    if ideas & {"power", "fan", "pump", "speed", "boiler", "chiller", "occupied", "return"}:
        return ""
    if "economizer" in ideas:
        return "oa_damper_cmd" if "output" in ideas else ""
    driven = ideas & {"output", "stage"} or ("coil" in ideas and not ideas & {"state", "unknown"})
    cools = ideas & {"cool", "chilled"}
    heats = ideas & {"heat", "hot"} or ("rh" in ideas and not ideas & {"supply", "outdoor", "zone"})
    if heats and not cools and (driven or ideas in ({"zone", "heat"}, {"box", "heat"})):
        return "heat_valve_cmd"
    return "cool_valve_cmd" if cools and driven and not heats else ""
