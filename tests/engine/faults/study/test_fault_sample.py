import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.faults.study import STUDY
from engine.faults.study.splits import Split, folds_of, split_pick
from engine.faults.study.training_set import labelled_hours
from engine.inputs.problems import InputError
from engine.learning.study import Choices
from tests.made_up_faults import made_up_days, made_up_table

CHANNELS = ["outdoor_c", "supply_c", "fan_kw"]


@pytest.fixture
def sample(read):
    return lambda table, picks=None, **how: labelled_hours(read(table, **how), Choices(picks or {}))


def test_other_spellings_of_a_table_give_the_same_hours(sample):
    table = made_up_table(16)
    clean = sample(table)
    other = table.assign(
        Date=table["time"].dt.strftime("%d/%m/%Y"),
        time=table["time"].dt.strftime("%I:%M %p"),
        supply_c=table["supply_c"] * 1.8 + 32,
        fault=table["fault"].mask(table.index == 30, "Valve Leak"),
    ).rename(columns={"fault": "Fault type", "supply_c": "Supply (°F)"})
    found = sample(other.sample(frac=1, random_state=1), sep=";", decimal=",")
    assert found.classes == clean.classes == ["none", "Belt slip", "valve_leak"]
    np.testing.assert_allclose(found.frame, clean.frame)
    pd.testing.assert_frame_equal(found.about, clean.about)


def test_energy_is_a_rate_and_an_ending_time_belongs_to_the_hour_before(sample):
    table = made_up_table(8, step="15min")
    ending = table.assign(time=table["time"] + pd.Timedelta("15min"), fan_kw=table["fan_kw"] / 4)
    found = sample(ending.rename(columns={"time": "interval_end", "fan_kw": "fan_kwh"}))
    np.testing.assert_allclose(
        found.frame["fan_kwh"], table["fan_kw"].groupby(table.index // 4).mean()
    )
    assert list(found.codes[::24]) == [0, 2, 0, 1] * 2


def test_columns_that_cheat_or_say_nothing_are_left_out_by_name(sample):
    table = made_up_table(40)
    faulty = table["fault"] != "none"
    found = sample(
        table.assign(
            faulted=faulty.astype(int),
            flag2=(faulty & (table.index // 24 != 1)).astype(int),  # wrong on one day
            dose=table["severity"].map({"low": 5, "medium": 10, "high": 20}),
            n=table.index,
            month=table["time"].dt.month,
            limit=7,
            spare=None,
        )
    )
    assert list(found.units) == CHANNELS
    notes = {note.split(": ")[1]: note for note in found.notes}
    assert "giving the answer away" in notes["faulted, flag2 and dose."]
    assert {"n and month.", "limit.", "spare."} < set(notes)


def test_a_blank_label_is_not_healthy_unless_the_user_says_so(sample):
    table = made_up_table(16).replace({"fault": {"none": ""}})
    unknown, healthy = sample(table), sample(table, {"healthy": "(blank)"})
    assert (len(unknown), unknown.has_healthy) == (8 * 24, False)
    assert (len(healthy), healthy.has_healthy) == (16 * 24, True)


def test_numeric_severities_are_graded_within_each_fault(sample):
    table = made_up_table(24)
    levels = table["severity"].map({"low": 1, "medium": 2, "high": 3})
    scaled = table.assign(severity=levels * np.where(table["fault"] == "valve_leak", 1, 50))
    assert list(sample(scaled).about["grade"]) == list(sample(table).about["grade"])


def test_unnamed_runs_on_one_calendar_are_kept_apart_and_a_date_is_one_group(sample):
    runs = [made_up_days([f] * 8, seed=n) for n, f in enumerate(["none", "none", "valve_leak"])]
    found = sample(pd.concat(runs))
    assert (len(found), found.about["stream"].nunique()) == (3 * 8 * 24, 3)
    assert (
        pd.Series(Split.of(found, "day").folds).groupby(found.about["date"]).nunique() == 1
    ).all()


def test_the_default_split_is_the_strictest_that_leaves_every_fault_learnable(sample):
    sites = [made_up_table(8, seed=n).assign(site=f"S{n}") for n in range(3)]
    assert list(split_pick(sample(pd.concat(sites))).options) == ["building", "day"]
    sites[0] = sites[0].replace("Belt slip", "only here")
    assert list(split_pick(sample(pd.concat(sites))).options) == ["day", "building"]


def test_a_split_can_be_named_by_its_column(sample):
    table = made_up_table(12)
    table = table.assign(unit=table.index // 96, week=table.index // 72)
    assert split_pick(sample(table)).value("unit") == "building"
    found = sample(table.drop(columns="unit"), {"split_by": "Week"})
    assert Split.of(found, split_pick(found).value("Week")).groups.max() == 3


def test_rows_without_times_are_held_out_by_their_run(sample):
    table = made_up_table(12).drop(columns="time")
    found = sample(table.assign(run=table.index // 24).sample(frac=1, random_state=0))
    assert (len(found), list(split_pick(found).options)) == (len(table), ["run"])
    assert [feature.name for feature in found.features[0]][:3] == CHANNELS


def test_an_hours_features_come_from_its_own_day_alone(sample):
    table = made_up_table(8)
    changed = table.assign(supply_c=table["supply_c"] + 9 * (table.index // 24 != 3))
    before, after = (sample(one).features[1] for one in (table, changed))
    assert list(np.flatnonzero(np.isclose(before, after).all(axis=1))) == list(range(72, 96))


@given(st.lists(st.integers(0, 3), min_size=3, max_size=40))
def test_folds_keep_groups_whole_and_spread_each_class(classes):
    groups, codes = np.repeat(np.arange(len(classes)), 2), np.repeat(classes, 2)
    folds = folds_of(groups, codes)
    assert list(folds[::2]) == list(folds[1::2])
    assert set(folds) == set(range(min(4, len(classes))))
    for code in set(classes):
        assert len(set(folds[codes == code])) == min(classes.count(code), 4)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda t: t[:30], "Too few rows"),
        (lambda t: t[:48], "Too few days"),
        (lambda t: t[:96], "at least two classes must each occur on more than one day"),
        (lambda t: t.assign(fault="none"), "single class"),
        (lambda t: t.drop(columns=["fault", "severity"]), "no column that names the fault"),
        (lambda t: t.drop(columns="time"), "could only be held out at random"),
        (lambda t: t.drop(columns=CHANNELS), "No column of readings"),
        (lambda t: t.assign(fault=t.index), "different names"),
        (lambda t: t.assign(time=t["time"].dt.strftime("%d/%m/%Y %H:%M")), "day first or month"),
    ],
)
def test_refusals(read, change, said):
    with pytest.raises(InputError, match=said):
        STUDY.plan(read(change(made_up_table(8))), Choices())


def test_the_measured_tables_are_read_as_they_are(shared, read):
    for name, hours, channels, leaks in (
        ("lbnl_ahu_faults_1min", 984, 18, "intensity and faulted"),
        ("ornl_frp2_faults_15min", 528, 46, "intensity and label_source"),
    ):
        plan = STUDY.plan(read(shared / "faults" / f"{name}.csv.gz"), Choices())
        assert f"{hours} labelled hours" in plan.summary
        assert f"{channels} channels" in plan.summary
        assert any(note.endswith(f"giving the answer away: {leaks}.") for note in plan.notes)
        assert Choices().of(plan.picks[-1]) == "day"
