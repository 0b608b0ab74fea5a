"""Which rows and columns a study learns from."""

import numpy as np
import pandas as pd
import pytest

from engine.airtightness.study import STUDY
from engine.airtightness.study.training_set import sample_of
from engine.inputs.problems import InputError
from engine.learning.study import Choices
from tests.made_up_tests import made_up_tests


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda t: t.head(12), "Too few rows.* 12 houses .* at least 20"),
        (lambda t: t.assign(ach50=3.0), "single value"),
        (lambda t: t.drop(columns="ach50"), r"no column for the measured ach50"),
        (
            lambda t: t.assign(year_built=t["year_built"].where(t.index < 9)),
            "31 rows without a year",
        ),
    ],
    ids=range(4),
)
def test_refusals(read, change, words):
    with pytest.raises(InputError, match=words):
        sample_of(read(change(made_up_tests(40))))


def test_useless_and_cheating_columns_are_named_and_a_copy_is_not_read(read):
    table = made_up_tests(60)
    table = table.assign(
        Firm="Ours", Remark="", CFM=table["ach50"] * table["volume_m3"] * 0.59,
        wall_rsi=table["ach50"] / 3, post_ach50=2.0 + table.index % 3, Crew=table.index % 6,
    )  # fmt: skip
    sample = sample_of(read(table))
    notes = " ".join(sample.notes)
    assert "giving the answer away: wall_rsi, CFM and post_ach50." in notes
    assert "every row: province, test_year and Firm." in notes
    assert "empty: Remark." in notes
    assert "has: Crew." in notes
    assert sample.houses["wall_rsi"].isna().all()


def test_a_software_default_goes_only_where_it_stands_out(read):
    table = made_up_tests(200)
    table.loc[:1, "ach50"], table.loc[2:21, "ach50"] = 3.57, 4.55
    kept = sample_of(read(table)).houses["ach50"]
    assert ((kept == 3.57).sum(), (kept == 4.55).sum()) == (2, 0)


def test_tests_of_one_house_and_look_alikes_are_one_group(read):
    table = made_up_tests(60).assign(crew=np.arange(60) % 6)
    table.loc[1, "house_id"] = table.loc[0, "house_id"]
    table.loc[2, ["year_built", "volume_m3"]] = table.loc[1, ["year_built", "volume_m3"]]
    sample = sample_of(read(table))
    groups = sample.groups()
    assert len(set(groups[:3])) == 1
    assert len(set(groups)) == 58
    with pytest.raises(InputError, match="Too few different houses"):
        sample.groups("crew")  # the three linked houses join three of the six crews


def test_an_outlier_stays_until_it_is_confirmed(read):
    table = made_up_tests(40)
    table.loc[7, "ach50"] = 55
    records = read(table)
    (suspect,) = STUDY.plan(records, Choices()).suspects
    sample = sample_of(records)
    assert (suspect.name, sample.houses["ach50"].max()) == ("H1-7", 55)
    assert sample.without(frozenset([suspect.row])).houses["ach50"].max() < 40


@pytest.mark.parametrize(
    ("place", "abroad_in", "province"),
    [
        ({"province": ["Ontaro", "ON", "Ont.", "QC"]}, {""}, {"", "ON", "QC"}),
        (
            {"State": ["NSW", "VIC", "NT", "WA"], "Country": ["Australia"] * 4},
            {"NSW", "VIC", "NT", "WA"},
            {""},
        ),
        ({"city": ["London", "Leeds", "York", "Bath"]}, {""}, {""}),
        ({"city": ["London", "Barrie", "Airdrie", "Guelph"]}, {""}, {"ON", "AB"}),
        ({"state": ["ON", "NE", "Maine", "Quebec"]}, {"", "NE", "Maine"}, {"", "ON", "QC"}),
        ({}, {""}, {""}),
    ],
    ids=range(6),
)
def test_where_the_houses_are(read, place, abroad_in, province):
    table = made_up_tests(80).drop(columns="province")
    table = table.assign(**{name: cells * 20 for name, cells in place.items()})
    houses = sample_of(read(table)).houses
    assert set(houses["abroad_in"]) == abroad_in
    assert set(houses["province"]) == province


def download():
    """Made-up rows in the columns and words of NRCan's open data."""
    table = made_up_tests(80)
    return pd.DataFrame(
        {
            "_id": table.index,
            "AIR50P": table["ach50"].mask(table.index == 0, 4.55),
            "BLOWERDOORTEST": np.where(table.index == 4, "As operated - Calculated", "As operated"),
            "CEILINS": 5.1, "CENVENTSYSTYPE": "HVI certified HRV", "CLIENTCITY": "Kanata",
            "CLIENTPCODE": "K2K", "ENTRYDATE": "2021-03-01 00:00:00",
            "EVALTYPE": ["D", "E", "P", "N"] * 20, "EVALUATIONSID": table.index + 900,
            "FNDTYPE": "B1;C1;F1", "FNDWALLINS": 2.1, "FURNACEFUEL": "Mixed wood",
            "FURNACETYPE": "Condensing furnace", "HOUSEID": table.index // 2,
            "HOUSEREGION": "Ontario", "HPSOURCE": "N/A {no Heat Pump}",
            "HSEVOL": table["volume_m3"], "LEAKAR": table["ach50"] * 200, "MAINWALLINS": 3.2,
            "PONYWALLEXISTS": 0, "STOREYS": "Split entry/Raised base.",
            "TYPEOFHOUSE": "Row house, end unit", "UGRAIR50PA": table["ach50"] * 0.9,
            "WEATHERLOC": "OTTAWA", "WINDOWCODE": 223214, "YEARBUILT": table["year_built"],
        }
    )  # fmt: skip


@pytest.mark.parametrize("saved", ["a.csv", "a.csv.gz", "a.zip", "a.xlsx", "semicolons.csv"])
def test_nrcans_download_is_read_as_it_is(read, tmp_path, saved):
    path = tmp_path / saved
    if saved.endswith("xlsx"):
        download().to_excel(path, index=False, startrow=2)
    else:
        french = {"sep": ";", "decimal": ","} if saved.startswith("semi") else {}
        download().to_csv(path, index=False, encoding="utf-8-sig", **french)
    records = read(path)
    sample = sample_of(records)
    assert not records.notes
    assert len(sample) == 38  # the D and N evaluations, less two defaults
    new = sample.others["evaluation_type"] == "new"
    ages = sample.houses["test_year"] - sample.houses["year_built"]
    assert new.sum() == 20
    assert (ages[new] == 0).all()
    assert (sample.houses["test_year"][~new] == 2021).all()
    expected = {
        "province": "ON", "city": "Ottawa", "fsa": "K2K", "dwelling_type": "row_end",
        "storeys": "split_entry", "ventilation": "hrv_hvi_certified", "wall_rsi": 3.2,
        "foundation_type": "basement_and_crawlspace", "heating_fuel": "wood",
        "heating_system": "furnace", "heating_equipment": "condensing", "has_heat_pump": "no",
        "window_glazing": "double", "window_low_e": "yes", "window_type": "hinged",
        "window_frame": "vinyl",
    }  # fmt: skip
    assert sample.houses.iloc[0][list(expected)].to_dict() == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_nrcans_download_keeps_its_accents_in_any_encoding(tmp_path, encoding):
    table = download().drop(columns="_id").assign(HOUSEREGION="Québec", WEATHERLOC="MONTRÉAL")
    table.to_csv(tmp_path / "a.csv", index=False, encoding=encoding)
    columns = STUDY.records_in(tmp_path / "a.csv").columns
    assert (set(columns["province"]), set(columns["city"])) == ({"QC"}, {"Montréal"})
    assert columns["ach50"][1] == table["AIR50P"][1]
