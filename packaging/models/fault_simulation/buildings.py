"""The buildings of the fault corpus: the paper's mosque, and small buildings drawn from a seed."""

from dataclasses import dataclass, replace

import numpy as np

Spell = tuple[float, float]  # from and to, in hours of the day
Week = tuple[tuple[Spell, ...], ...]  # Monday first

# A building of the test group shares its weather with no building that is trained or tuned on.
TRAINING_WEATHER = (
    "Dhahran", "Phoenix", "Miami", "Chicago", "Shanghai", "Las.Vegas", "Orlando", "Toronto",
    "Oklahoma", "Dhahran", "San.Francisco", "Newark", "Phoenix", "Denver", "Miami", "Vancouver",
    "Las.Vegas",
)  # fmt: skip
TEST_WEATHER = ("Riyadh", "Tampa", "Sterling", "Jeddah", "Fresno", "Montreal")
USES = ("office", "shop", "school", "prayer hall", "restaurant", "clinic", "meeting rooms")


@dataclass(frozen=True)
class Zone:
    """A room with its own packaged unit. Walls and windows are by side: N, E, S, W."""

    floor_m2: float
    height_m: float
    walls_m2: tuple[float, ...]
    windows_m2: tuple[float, ...]
    roof_m2: float
    people: float
    weeks: tuple[Week, ...]  # when it is occupied: one week for the year, or one for each month


@dataclass(frozen=True)
class Building:
    """The defaults are the mosque's: Tables 2 to 4 where they say, our own choice elsewhere."""

    name: str
    group: str  # "train" or "test"
    use: str
    weather: str
    zones: tuple[Zone, ...]
    heavy: bool = True
    wall_u: float = 1.344
    roof_u: float = 0.469
    window_u: float = 2.47
    solar_gain: float = 0.6
    air_changes: float = 0.5
    lights_w_m2: float = 10
    lights_standby: float = 0.05
    lights_on_timer: float = 0  # the share that follows the opening hours, not a sensor
    plug_w_m2: float = 2
    plug_standby: float = 0.6
    cooling_c: float = 23
    heating_c: float = 18
    setback_k: float = 0
    warm_up_h: float = 1
    fan: str = "cycling"  # or "occupied", "always"
    fan_pa: float = 250
    outdoor_air: float = 0.05  # share of the supply flow
    heating: str = "electric"  # or "gas"
    cop: float = 3.0
    oversize: float = 1.15
    curves: int = 0
    cycling_loss: float = 0.15
    exhaust_always: bool = False
    exhaust_w_m2: float = 0.5


def mosque(weather: str, group: str) -> Building:
    """Three zones that add up to Table 3's walls and windows. The paper gives no floor area."""
    walls, windows = (306.99, 245.95, 307.05, 245.81), (13.46, 5.21, 17.2, 35.45)
    prayers = _prayers(before_h=1 / 6, length_h=2 / 3, swing=1)
    rooms: tuple[Week, ...] = ((((9, 11.5), (16, 21)),) * 7,)
    zones = tuple(
        Zone(floor, height, _part(walls, share), _part(windows, share), roof, people, weeks)
        for floor, height, share, roof, people, weeks in (
            (620, 7.0, 0.6, 620, 130, prayers),  # men's hall
            (220, 3.5, 0.2, 220, 20, prayers),  # women's floor and elderly women's room
            (160, 3.5, 0.2, 0, 5, rooms),  # library, imam's and muazzin's rooms
        )
    )
    return Building(f"mosque_{weather.lower()}", group, "mosque", weather, zones)


def drawn(number: int, seed: int) -> Building:
    """One small building. Every fourth belongs to the test group."""
    rng = np.random.default_rng([seed, number])
    test = number % 4 == 3
    weathers = TEST_WEATHER if test else TRAINING_WEATHER
    weather = weathers[(number // 4 if test else number - number // 4) % len(weathers)]
    use = USES[number % len(USES)]
    zones = _zones(use, rng)
    building = Building(f"building_{number:03}", "test" if test else "train", use, weather, zones)
    between = rng.uniform
    cooling_c = round(between(22, 25.5), 1)
    return replace(
        building,
        heavy=bool(rng.random() < 0.55),
        wall_u=between(0.3, 1.8),
        roof_u=between(0.2, 0.9),
        window_u=between(1.6, 5.5),
        solar_gain=between(0.25, 0.7),
        air_changes=between(0.15, 0.9),
        lights_w_m2=between(5, 16),
        lights_standby=float(rng.choice([0, 0.05, between(0.02, 0.25)])),
        lights_on_timer=float(rng.choice([0, 0, 0, between(0, 0.25)])),
        plug_w_m2=between(1, 4) if use == "prayer hall" else between(4, 20),
        plug_standby=between(0.15, 0.6),
        cooling_c=cooling_c,
        heating_c=min(round(between(18, 21.5), 1), cooling_c - 2),
        setback_k=float(rng.choice([0, 0, 3, 4, 5, 6, 15])),
        warm_up_h=float(rng.choice([0, 1, 1, 2])),
        fan=str(rng.choice(["cycling", "occupied", "always"], p=[0.55, 0.33, 0.12])),
        fan_pa=between(100, 600),
        outdoor_air=float(rng.choice([0, between(0.03, 0.2), between(0.03, 0.2)])),
        heating=str(rng.choice(["electric", "gas"], p=[0.65, 0.35])),
        cop=between(2.7, 4.2),
        oversize=between(0.95, 1.6),
        curves=int(rng.integers(3)),
        cycling_loss=between(0.05, 0.25),
        exhaust_always=bool(rng.random() < 0.35),
        exhaust_w_m2=between(0.15, 1),
    )


def _zones(use: str, rng: np.random.Generator) -> tuple[Zone, ...]:
    count = 1 if rng.random() < 0.6 else 2
    floor, height = float(np.exp(rng.uniform(4.6, 6.8))), rng.uniform(2.8, 5)
    long = (floor * rng.uniform(1, 2.5)) ** 0.5
    sides = np.array([long, floor / long / count] * 2) * height
    crowd = rng.uniform(3, 10) if use in ("prayer hall", "school", "restaurant") else 18
    weeks, zones = _weeks(use, rng), []
    for index in range(count):
        walls = sides * (np.arange(4) != 2 * index if count == 2 else 1)
        glazed = np.isin(np.arange(4), rng.choice(np.flatnonzero(walls), 2, replace=False))
        windows = walls * glazed * rng.uniform(0.08, 0.5)
        if index and rng.random() < 0.5:
            weeks = _weeks(use, rng)
        area = floor / count
        zones.append(Zone(area, height, tuple(walls), tuple(windows), area, area / crowd, weeks))
    return tuple(zones)


def _weeks(use: str, rng: np.random.Generator) -> tuple[Week, ...]:
    def at(early: float, late: float) -> float:
        steps = int(rng.choice([1, 1, 2]))
        return round(rng.uniform(early, late) * steps) / steps

    if use == "prayer hall":
        length_h = int(rng.integers(3, 8)) / 6
        return _prayers(int(rng.integers(3)) / 6, length_h, float(rng.choice([0, 1])))
    opens, closes, days = {
        "office": (at(7, 9), at(16, 19), 5),
        "shop": (at(8, 10), at(18, 22), int(rng.integers(6, 8))),
        "school": (at(7, 8.5), at(14, 16), 5),
        "restaurant": (at(9, 11), at(21, 22.5), int(rng.integers(6, 8))),
        "clinic": (at(7, 9), at(17, 21), int(rng.integers(5, 8))),
        "meeting rooms": (at(8, 9), at(17, 21), int(rng.integers(5, 7))),
    }[use]
    spells: tuple[Spell, ...] = ((opens, closes),)
    if use == "meeting rooms":
        starts = np.arange(opens, closes - 1, float(rng.choice([2.5, 3, 4])))
        spells = tuple((start, start + at(1, 1.6)) for start in starts)
    elif use != "shop" and rng.random() < 0.5:
        pause = 14.5 if use == "restaurant" else 12
        spells = ((opens, pause), (pause + float(rng.choice([1, 1, 1.5])), closes))
    week = [spells] * days + [()] * (7 - days)
    if days == 5 and rng.random() < 0.25:
        week[5] = ((opens, 13),)
    shift = int(rng.choice([0, 0, 0, 1]))  # some working weeks start on Sunday
    return (tuple(week[shift:] + week[:shift]),)


def _prayers(before_h: float, length_h: float, swing: float) -> tuple[Week, ...]:
    """Five prayers a day that follow the sun month by month, and a long one at noon on Friday."""
    weeks = []
    for month in range(12 if swing else 1):
        summer = swing * np.cos((month - 5.2) * np.pi / 6)
        calls = (4.3 - 0.8 * summer, 11.8, 15, 17.8 + 0.8 * summer, 19.3 + 0.8 * summer)
        starts = [round(call * 6) / 6 - before_h for call in calls]
        day = tuple((start, start + length_h) for start in starts)
        friday = (day[0], (starts[1] - 1, starts[1] + 1.5), *day[2:])
        weeks.append((day, day, day, day, friday, day, day))
    return tuple(weeks)


def _part(areas: tuple[float, ...], share: float) -> tuple[float, ...]:
    return tuple(area * share for area in areas)
