"""The two-year electricity meters of Building Data Genome 2, prepared alike for every model.

It needs pandas alone, so that OpenDSM's environment can import it too.
"""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

TUNING_SITES = ("Fox", "Rat", "Robin")
"""Every setting was chosen on these. The other sites are for reporting."""
SECOND_YEAR = "2017-01-01"


def is_tuning(name: str) -> bool:
    return name.startswith(TUNING_SITES)


def meters(folder: Path) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each meter's name, and its hourly `use` and `outdoor_c` on the site's clock."""
    for (file, zone), listed in pd.read_csv(folder / "meters_index.csv").groupby(["file", "tz"]):
        site = pd.read_csv(folder / str(file), index_col="time_local", parse_dates=True)
        times = pd.DatetimeIndex(site.index).tz_localize(str(zone), True, "NaT")
        site = site.set_axis(times)[times.notna()].asfreq("h")
        outdoor_c = site["temp_c"].interpolate(limit_direction="both")
        for name in listed["meter"]:
            use = site[name].where(site[name] > 0)
            yield name, pd.DataFrame({"use": use, "outdoor_c": outdoor_c})
