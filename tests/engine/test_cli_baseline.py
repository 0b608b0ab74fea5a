import openpyxl
import pandas as pd
import pypdf
import pytest
from example_baseline import ELECTRICITY, OUTDOOR, gas_bills, school

SCHOOL = school(end="2025-01-01")
COLUMNS = "meter,cvrmse_pct,nmbe_pct,savings_pct,savings_low_pct,savings_high_pct,problems"
END = ("--baseline-end", "2024-01-01")


@pytest.fixture
def baseline(run):
    def table(*arguments):
        status, out, err = run("baseline", *arguments)
        assert status == 0, err
        assert ",".join(out[0]).startswith(COLUMNS)
        texts = pd.DataFrame(out).set_index("meter")
        words = ["problems", "verdict", "method", "unit", "weather", "guideline14_verdict"]
        return texts.apply(lambda cells: cells if cells.name in words else pd.to_numeric(cells))

    return table


@pytest.fixture
def days(tmp_path):
    daily = SCHOOL.tz_localize(None).resample("D").agg({ELECTRICITY: "sum", OUTDOOR: "mean"})
    table = pd.DataFrame({"temp_f": daily[OUTDOOR] * 1.8 + 32, "same": daily[ELECTRICITY]})
    table["=cut"] = table["same"].where(table.index < END[1], 0.7 * table["same"])
    table["new"] = table["same"].where(table.index >= "2023-12-20")
    table.round(2).to_csv(tmp_path / "days.csv", index_label="date")
    table[["temp_f"]].round(2).to_csv(tmp_path / "weather.csv", index_label="date")
    return tmp_path / "days.csv"


def test_many_meters_keep_their_order_and_one_that_cannot_be_answered_its_row(baseline, days):
    targets = ("--target", "new", "--target", "=cut", "--target", "SAME")
    priced = ("--price", "0.1", "--unit", "*cut=kWh")
    table = baseline(days, *targets, "--temperature", "temp_f", *END, *priced)
    assert "--unit" in table["problems"]["same"]
    assert list(table.index) == ["new", "'=cut", "same"]
    assert table["verdict"].tolist() == ["", "saving", "cannot tell"]
    assert "12 days of readings" in table["problems"]["new"]
    assert float(table["avoided_cost"].iloc[1]) == pytest.approx(
        float(table["avoided_energy"].iloc[1]) / 10, abs=0.1
    )


def test_the_series_has_every_quarter_hour_and_adds_up_to_the_saving(baseline, tmp_path):
    hours = SCHOOL["2023-09-01":"2024-03-31"]
    quarters = hours.resample("15min").ffill().iloc[:-1].set_axis(["kW", "temp_c"], axis=1)
    quarters.round(2).tz_localize(None).to_csv(tmp_path / "in.csv", index_label="time")
    asked = ("--target", "kW", "--temperature", "temp_c", "--timezone", "America/Toronto")
    end = ("--baseline-end", "2024-02-15")
    table = baseline(tmp_path / "in.csv", *asked, *end, "--series", tmp_path / "out.csv")
    series = pd.read_csv(tmp_path / "out.csv")
    assert list(series)[:4] == ["time", "meter", "measured", "predicted"]
    assert (len(series), series["time"][0]) == (len(quarters), "2023-09-01T00:00:00-04:00")
    later = series[series["period"] == "reporting"]
    saved = 100 * (1 - later["measured"].sum() / later["predicted"].sum())
    assert saved == pytest.approx(table["savings_pct"]["kW"], abs=0.01)


def test_bills_give_one_answer_in_any_layout(baseline, days, tmp_path):
    bills = pd.DataFrame(gas_bills(SCHOOL[OUTDOOR], 0.3))[
        ["start", "end", "amount", "temperature_c"]
    ]
    after = pd.to_datetime(bills["end"]) + pd.Timedelta(days=1)
    long = bills.assign(building_id="A", fuel="gas", unit="m3")
    layouts = {
        "gas": long,
        "A": long.assign(end=after),
        "amount": pd.concat([long, long.assign(building_id="B")]),
        "Boiler house": bills.rename(columns={"amount": "Boiler house"}),
        "gas_m3": pd.DataFrame({
            "bill_end": after, "days": (after - pd.to_datetime(bills["start"])).dt.days,
            "gas_m3": bills["amount"], "kwh": 500, "temperature_c": bills["temperature_c"],
        }),
    }  # fmt: skip
    savings = []
    for target, table in layouts.items():
        table.to_csv(tmp_path / "bills.csv", index=False)
        asked = (tmp_path / "bills.csv", "--target", target, *END, "--temperature", "temperature_c")
        savings += baseline(*asked)["savings_pct"].tolist()
    assert savings == [savings[0]] * 6
    assert savings[0] == pytest.approx(24, abs=5)
    long.drop(columns="temperature_c").to_csv(tmp_path / "bills.csv", index=False)
    files = tmp_path / "bills.csv", tmp_path / "weather.csv"
    with_weather = baseline(*files, "--target", "gas", "--temperature", "temp_f", *END)
    assert with_weather["savings_pct"]["gas"] == pytest.approx(savings[0], abs=3)


def test_a_bill_with_a_misspelt_fuel_is_named(baseline, tmp_path):
    bills = pd.DataFrame(gas_bills(SCHOOL[OUTDOOR])).dropna(axis=1)
    bills.loc[3, "fuel"] = "gsa"
    bills.to_csv(tmp_path / "bills.csv", index=False)
    asked = ("--target", "gas", "--temperature", "temperature_c", *END)
    assert "row 5, column A" in baseline(tmp_path / "bills.csv", *asked)["problems"]["gas"]


def test_days_with_a_column_for_their_month_are_not_taken_for_bills(baseline, days):
    table = pd.read_csv(days).rename(columns={"date": "time", "same": "kwh"})
    table.assign(month=table["time"].str[5:7])[270:460].to_csv(days, index=False)
    result = baseline(days, "--target", "kwh", "--temperature", "temp_f", *END)
    assert result["method"]["kwh"].startswith("Daily")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("--target", "gas", *END), "no channel “gas”"),
        (("--target", "same", "--baseline-end", "03/04/2024"), "could be"),
        (("--target", "same", *END, "--reporting-start", "2023-05-01"), "cannot start before"),
        (("--target", "same", *END, "--typical-year", "Atlantis"), "not among the weather"),
    ],
)
def test_a_wrong_request_is_refused_by_name(run, days, arguments, reason):
    status, out, err = run("baseline", days, "--temperature", "temp_f", *arguments)
    assert (status, out) == (2, [])
    assert reason in err


def test_the_workbook_and_the_pdf_print_the_same_saving(run, baseline, days, tmp_path):
    asked = (days, "--target", "=cut", "--temperature", "temp_f", *END, "--typical-year", "toronto")
    saving = baseline(*asked)["savings_pct"].iloc[0]
    for name in ("out.xlsx", "out.pdf"):
        assert run("baseline", *asked, "--cover", "-o", tmp_path / name)[0] == 0
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert [cell.value for cell in book["Savings"][2]][0:4:3] == ["=cut", saving]
    assert book["Days and bills"].max_row == 732
    text = " ".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "out.pdf").pages)
    for words in (f"{saving:.1f} % below", "Guideline 14", "In a typical year", "Heating slope"):
        assert words in " ".join(text.split())


def test_a_real_retrofit_is_told_from_nothing(baseline, shared):
    file = shared / "meters" / "building6_retrofit_hourly.csv.gz"
    periods = ("--baseline-end", "2010-01-01", "--reporting-start", "2011-01-01")
    (row,) = baseline(file, "--target", "kw", "--temperature", "temp_f", *periods).itertuples()
    assert 0 < row.savings_low_pct < 20 < row.savings_pct < 27


def test_real_bills_show_a_heated_house(baseline, shared):
    file = shared / "meters" / "bills_house_monthly.csv.gz"
    asked = ("--target", "gas_ccf", "--temperature", "temp_f", "--baseline-end", "2005-07-27")
    (row,) = baseline(file, *asked).itertuples()
    assert row.r2 > 0.9
    assert 5 < row.savings_pct < 20
    assert "row 118" in row.problems


def test_a_town_a_variable_and_adjustments_from_the_command_line(run, baseline, tmp_path):
    bills = pd.DataFrame(gas_bills(SCHOOL[OUTDOOR], 0.3))[["start", "end", "amount"]]
    bills = bills.assign(fuel="gas", unit="m3", pupils=[300 + at * 37 % 50 for at in range(24)])
    bills.to_csv(tmp_path / "bills.csv", index=False)
    asked = (tmp_path / "bills.csv", "--target", "gas", *END, "--city")
    plain = baseline(*asked, "Toronto").iloc[0]
    assert "Toronto" in plain["weather"]
    added = (
        "--adjustment",
        "10 kWh from 1 March 2024 until 2024-03-11: a trial",
        "--adjustment",
        "2 kWh",
    )
    adjusted = baseline(*asked, "Toronto, ON", *added).iloc[0]
    assert adjusted["avoided_energy"] - plain["avoided_energy"] == pytest.approx(832, abs=0.2)
    chosen = baseline(*asked, "Toronto", "--variable", "pupils", "--shape", "1p").iloc[0]
    assert (chosen["method"], chosen["reporting_days"]) == ("Bills, 1P", 366)
    status, _, err = run("baseline", *asked, "Springfield")
    assert (status, "Which Springfield" in err) == (2, True)
