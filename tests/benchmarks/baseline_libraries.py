"""Baselines of New York's libraries from the city alone, beside those from the true weather.

    python tests/benchmarks/baseline_libraries.py

The first twelve monthly bills of each meter are fitted, and the next twelve reported. No measure
is known at any of them.
"""

import harness

# isort: split
import pandas as pd

from engine.baseline.assess import assess
from engine.site.bills import Bill, bills_cell

LIBRARIES = harness.DATA.parent / "audit" / "nyc_libraries_monthly.csv.gz"


def result_of(months, *, true_weather):
    starts = pd.to_datetime(months["month"])
    bills = (
        Bill(
            fuel, f"{start:%F}", f"{start + pd.offsets.MonthBegin():%F}",
            1000 * per_day * start.days_in_month, "kWh", None, None,
            outdoor_c if true_weather else None,
        )
        for start, fuel, per_day, outdoor_c in zip(
            starts, months["fuel"], months["kwh_per_m2_day"], months["temp_c"], strict=True
        )
    )  # fmt: skip
    end = f"{starts.iloc[12]:%F}"
    return assess({"bills": bills_cell(bills), "baseline_end": end, "city": "New York"})


if __name__ == "__main__":
    for fuel, table in pd.read_csv(LIBRARIES).replace({"fuel": {"fuel": "gas"}}).groupby("fuel"):
        meters = [months for _, months in table.groupby("building_id") if len(months) >= 24]
        city, true = (
            pd.DataFrame([result_of(months, true_weather=given) for months in meters])
            for given in (False, True)
        )
        for weather, found in (("the city alone", city), ("the true weather", true)):
            what = f"{fuel}, {found['cvrmse_pct'].count()} of {len(meters)} meters, {weather}"
            target = "30 %" if (fuel, weather) == ("gas", "the city alone") else ""
            harness.show(f"{what}: CV(RMSE)", f"{found['cvrmse_pct'].median():.1f} %", target)
            holds = found["verdict"].dropna() == "cannot tell"
            harness.show("  the 90 % range holds zero", f"{holds.mean():.0%}")
        shift = (city["savings_pct"] - true["savings_pct"]).abs().median()
        harness.show("  the city's weather moves the saving by", f"{shift:.1f} points")
