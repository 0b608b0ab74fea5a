"""What a study makes of a table, before it fits anything."""

import numpy as np
import pandas as pd
import pytest

from engine.benchmarking.study import STUDY
from engine.benchmarking.study.training_set import prepare
from engine.inputs.problems import InputError
from engine.learning.study import Choices
from tests.made_up_buildings import made_up_buildings

EUI = "site_eui_kwh_m2"


def test_columns_that_give_the_answer_away_are_left_out(read):
    table = made_up_buildings(60)
    blurred = table[EUI] * np.random.default_rng(1).lognormal(0, 0.4, 60)
    leaks = {
        "EUI 2021 (kWh/m²)": blurred,
        "2019": blurred,
        "ghg_t_co2e": blurred * table["floor_area_m2"],
        "energy_cost": blurred,
        "ENERGY STAR score": blurred.rank(),
        "Green Mark rating": pd.qcut(blurred, 3, labels=["Gold", "Silver", "None"]),
        "x17": table[EUI] * table["floor_area_m2"] * 3.6,
    }
    prepared = prepare(read(table.assign(**leaks, Utility="Ours", Empty=None)), Choices())
    assert prepared.sample.eui == pytest.approx(table[EUI])
    assert prepared.expected == ["mix", "floor_area_m2", "weekly_hours"]
    assert prepared.predicted[3:] == ["led_pct", "own:Chiller age", "own:Colour"]
    (note,) = [note for note in prepared.notes if "giving the answer away" in note]
    assert all(name in note for name in leaks)
    assert all(name in " ".join(prepared.notes) for name in ("Utility", "Empty"))


def test_the_latest_years_eui_is_learned_unless_another_is_chosen(read):
    table = made_up_buildings(40)
    eui = table.pop(EUI)
    records = read(table.assign(eui_2019_kbtu_ft2=eui / 2, eui_2020_kwh_m2=eui))
    assert prepare(records, Choices()).sample.eui == pytest.approx(eui)
    chosen = prepare(records, Choices({"outcome": "eui_2019_kbtu_ft2"}))
    assert chosen.sample.eui == pytest.approx(eui / 2 * 3.1546, rel=1e-4)


def test_a_row_without_an_eui_is_left_out_and_never_imputed(read):
    table = made_up_buildings(40)
    table.loc[[3, 9], EUI] = [np.nan, 0]
    prepared = prepare(read(table), Choices())
    assert list(prepared.sample.buildings.index) == [n for n in range(40) if n not in (3, 9)]
    assert "Left out for lack of a site EUI: 2 rows." in prepared.notes


@pytest.mark.parametrize("ids", ["kept", "absent", "one for each row"])
def test_the_years_of_a_building_are_one_building(read, ids):
    table = pd.concat(made_up_buildings(30).assign(year=year) for year in (2021, 2022, 2023))
    if ids != "kept":
        table["building_id"] = None if ids == "absent" else range(90)
    identities = prepare(read(table), Choices()).sample.identities
    assert (identities.reshape(3, 30) == identities[:30]).all()
    assert len(set(identities)) == 30


def test_the_order_of_the_columns_does_not_matter(read):
    table = made_up_buildings(30)
    first, second = (prepare(read(one), Choices()) for one in (table, table.iloc[:, ::-1]))
    assert first.predicted == second.predicted


def test_outliers_are_listed_for_the_user(read):
    table = made_up_buildings(80)
    table.loc[7, EUI] *= 12
    plan = STUDY.plan(read(table), Choices())
    assert [(one.row, one.name) for one in plan.suspects] == [(7, "B7")]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda table: table[:12], "Too few rows to train on: 12 rows with a site EUI"),
        (lambda table: table.assign(**{EUI: 100}), "single value"),
        (lambda table: table.drop(columns=EUI), "no site EUI to learn from"),
        (lambda table: table.rename(columns={EUI: "source_eui_kwh_m2"}), "rather than source"),
        (lambda table: table.assign(building_id=table.index % 4), "4 buildings"),
        (lambda table: table.assign(survey_weight=[1e6] + [1] * 39), "worth only 1 building"),
    ],
)
def test_what_cannot_be_learned_from_is_refused(read, change, said):
    with pytest.raises(InputError, match=said):
        STUDY.plan(read(change(made_up_buildings(40))), Choices())


def test_buildings_can_be_held_out_by_their_owner(read):
    records = read(made_up_buildings(60).assign(Owner=np.resize(list("ABCDEF"), 60)))
    (pick,) = [pick for pick in STUDY.plan(records, Choices()).picks if pick.name == "split_by"]
    assert pick.options[pick.value("owner")] == "Owner"
