"""Each of the 22 measured ORNL days, checked against the other healthy days.

python tests/benchmarks/faults_ornl.py
"""

import pandas as pd
from harness import DATA, show

from engine.faults.assess import diagnosis_for
from engine.faults.model import bundled_model
from engine.site.series.readings import Readings
from engine.site.series.stored import to_attachment

FILE = DATA.parent / "faults" / "ornl_frp2_faults_15min.csv.gz"
CHANNELS = {
    "total_kwh": "total_kwh",
    "outdoor_c": "outdoor_c",
    "lighting_kwh": "lights_kwh",
    "supply_fan_kwh": "supply_fan_kwh",
    "cooling_kwh": "compressor_kwh",
    "heating_kwh": "reheat_kwh",
    "plug_kwh": "plugs_kwh",
    "zone_c": "room103_c",
}
RIGHT = {
    "hvac_setback_late": "schedule_running_late",
    "lights_off_late": "schedule_running_late",
    "hvac_setback_ends_early": "schedule_starting_early",
    "lights_on_early": "schedule_starting_early",
    "hvac_no_setback": "schedule_no_night_setback",
    "lights_no_setback": "schedule_no_night_setback",
}


def outcomes(roles):
    """The days are laid end to end, the healthy ones first: the building had no weekends."""
    table = pd.read_csv(FILE)
    days = dict(list(table.groupby("day")))
    faults = table.groupby("day")["fault"].first()
    for day, fault in faults.items():
        healthy = [days[other] for other in faults.index[faults == "none"] if other != day]
        frame = pd.concat([*healthy, days[day]])[[CHANNELS[role] for role in roles]]
        frame.index = pd.date_range("2018-01-01", periods=len(frame), freq="15min")
        units = {name: "kWh" if name.endswith("kwh") else "°C" for name in frame}
        values = {role: CHANNELS[role] for role in roles} | {
            "readings": to_attachment(Readings.from_frame(frame, units)),
            "healthy": f"2018-01-01/2018-01-{len(healthy) + 1:02}",
        }
        yield day, fault, {f.check: f.status for f in diagnosis_for(values, bundled_model()).found}


def main():
    for title, roles in (("All channels", CHANNELS), ("Main meter", ("total_kwh", "outdoor_c"))):
        days = list(outcomes(roles))
        for day, fault, found in days:
            print(f"  {day} {fault:<25}", ", ".join(f"{c} {s}" for c, s in found.items()) or "-")
        right = sum(found.get(RIGHT.get(fault)) == "likely" for _, fault, found in days)
        alarms = sum("likely" in found.values() for _, fault, found in days if fault == "none")
        show(f"{title}: schedule faults likely", f"{right} of 6", "6")
        show(f"{title}: alarms on healthy days", f"{alarms} of 8", "at most 1")


if __name__ == "__main__":
    main()
