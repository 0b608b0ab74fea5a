import numpy as np
import pandas as pd
import pytest

from engine.baseline.arx.terms import Term, feedback
from engine.inputs.problems import Problem

END = pd.Timestamp("2024-02-15")
SENSOR = {"target": "supply_c", "purpose": "virtual_sensor"}


def test_the_true_equation_is_recovered_and_every_other_model_has_a_reason(room, outcome):
    found = outcome(room.drop(columns="supply_c"))
    terms = found.terms_of(found.tried[0])
    assert feedback(terms, found.chosen.slopes, "room_c") == {1: pytest.approx(0.7, abs=0.01)}
    assert dict(zip(terms, found.chosen.slopes, strict=True)) == pytest.approx(
        {Term("room_c", 1): 0.7, Term("outdoor_c", 2): 0.2, Term("valve", 1): 0.04}, abs=0.01
    )
    assert "passes every filter" in found.verdict
    assert [bool(one.reason) for one in found.tried] == [False] + [True] * (len(found.tried) - 1)
    one_step, free = found.chosen.score("one_step"), found.chosen.score("free_running")
    assert one_step.rmse == pytest.approx(0.1, rel=0.1)
    assert free.rmse == pytest.approx(0.1 / (1 - 0.7**2) ** 0.5, rel=0.15)
    assert 0.83 < one_step.coverage < 0.95


@pytest.mark.parametrize("entries", [{}, SENSOR])
def test_rows_after_training_sway_neither_the_fit_nor_the_choice(room, outcome, entries):
    changed = room.copy()
    changed[changed.index >= END] *= -3
    changed.loc[END:, "valve"] = np.nan
    first, *others = (outcome(f, **entries) for f in (room, changed, room[room.index < END]))
    for other in others:
        assert other.tried == first.tried
        assert other.chosen.slopes == first.chosen.slopes
        for name in ("predicted", "half_range", "alarm_limit"):
            np.testing.assert_allclose(
                other.series[name][: first.end], first.series[name][: first.end]
            )


def test_a_free_run_and_a_virtual_sensor_never_see_the_target(room, outcome):
    changed = room.copy()
    changed.loc[END:, ["room_c"]] += 5
    before, after = outcome(room), outcome(changed)
    np.testing.assert_array_equal(before.series["free_running"], after.series["free_running"])
    assert after.chosen.score("free_running").bias == pytest.approx(5, abs=0.1)
    before, after = (outcome(f, purpose="virtual_sensor") for f in (room, changed))
    np.testing.assert_array_equal(before.series["predicted"], after.series["predicted"])


def test_no_lag_crosses_a_gap(room, outcome):
    found = outcome(room.drop(room.index[500:700]).drop(columns="supply_c"), lags="1, 2")
    assert found.rows == 45 * 24 - 200 - 2 * 2
    assert np.isnan(found.series["predicted"][701])
    assert found.series["predicted"][702] == pytest.approx(room.room_c.iloc[702], abs=0.4)


def test_inputs_that_are_only_useful_together_are_found(room, outcome):
    random = np.random.default_rng(0)
    signal, common = random.normal(size=(2, len(room)))
    frame = pd.DataFrame({"y": signal, "a": 2 * common + signal, "b": 2 * common}, room.index)
    for name in "cdefgh":
        frame[name] = signal + random.normal(0, 1.5, len(room))
    frame["y"] += random.normal(0, 0.1, len(room))
    asked = {"target": "y", "purpose": "virtual_sensor", "lags": "0"}
    found = outcome(frame, **asked)
    assert {term.channel for term in found.terms_of(found.tried[0])} == {"a", "b"}
    assert (found.tried[0].method, found.chosen.scores[0].r2 > 0.98) == ("partial", True)


def test_a_sensor_of_one_week_is_filled_over_the_record(room, modelled, outcome):
    brief = room.copy()
    brief.loc[(room.index < "2024-01-15") | (room.index >= "2024-01-22"), "supply_c"] = np.nan
    brief["twin_c"] = brief.supply_c + room.decoy / 100
    found = outcome(brief, **SENSOR)
    errors = (found.series["predicted"][: len(room)] - room.supply_c.to_numpy())[24:]
    assert np.sqrt(np.mean(errors**2)) < 0.25
    assert found.chosen.scores == []
    assert "too short a time: twin_c" in " ".join(found.notes)
    assert found.series["half_range"][1400] > 2 * found.series["half_range"][400]
    assert outcome(brief, train_end=None, **SENSOR).chosen.scores[0].rows == 34


def test_five_days_give_a_sound_model_or_a_refusal(room, outcome):
    found = outcome(room, train_end="2024-01-06", **SENSOR)
    assert found.chosen.scores[0].r2 > 0.99
    accepted = 0
    for seed in range(20):
        walks = np.random.default_rng(seed).normal(size=(168, 5)).cumsum(axis=0)
        frame = pd.DataFrame(walks, room.index[:168], room.columns)
        found = outcome(frame, train_end="2024-01-06", **SENSOR)
        accepted += bool(found.chosen)
        assert found.chosen or found.verdict.startswith("No model passes")
    assert accepted <= 1


def test_noise_has_no_model(room, modelled):
    record = modelled(room, target="decoy")
    assert record.text("arx_remarks").startswith("No model passes the filters")
    assert record.number("arx_terms") is None


def test_a_copy_of_the_target_in_other_units_is_no_input(room, outcome):
    found = outcome(
        room.assign(copy=1.8 * room.decoy + 32), target="decoy", purpose="virtual_sensor"
    )
    assert (found.chosen, found.notes) == (None, ["Left out, as a copy of the target: copy."])


def test_inputs_that_leave_the_training_range_or_the_record_are_named(room, outcome):
    room.loc["2024-02-20":, "valve"] += 200
    room.loc["2024-02-20":, "outdoor_c"] = np.nan
    notes = " ".join(outcome(room, **SENSOR).notes)
    assert "no estimate, for lack of outdoor_c" in notes
    assert "seen in training: valve (17 % of readings)" in notes


def test_a_flow_that_rests_at_zero_is_never_estimated_below_it(room, outcome):
    found = outcome(
        room.assign(flow=(room.valve - 30).clip(0)), target="flow", purpose="virtual_sensor"
    )
    low, _ = found.ends(found.series["predicted"], found.series["half_range"])
    assert (np.nanmin(found.series["predicted"]), np.nanmin(low)) == (0, 0)


def test_an_explosive_target_is_not_given_an_unstable_model(room, outcome):
    frame = room.assign(room_c=1.004 ** np.arange(len(room)) + room.decoy / 100)
    found = outcome(frame.drop(columns="decoy"), lags="1")
    assert any("Stability" in one.failed for one in found.tried)
    assert not found.chosen or "Stability" not in found.tried[0].failed


def test_a_fault_raises_an_alarm_and_ordinary_days_do_not(room, outcome):
    assert outcome(room, **SENSOR).chosen.alarms == []
    room.iloc[1200:1230, room.columns.get_loc("supply_c")] += 2
    assert outcome(room, **SENSOR).chosen.alarms == [[1200, 1230]]


def test_a_forecast_uses_the_inputs_future_where_the_readings_hold_it(room, outcome):
    room = room.drop(columns="supply_c")
    blind, told = outcome(room[:-24]), outcome(room.assign(room_c=room.room_c[:-24]))
    assert (sorted(blind.chosen.assumed), told.chosen.assumed) == (["outdoor_c", "valve"], [])
    assert told.series["forecast"] == pytest.approx(room.room_c[-24:].to_numpy(), abs=0.45)
    assert blind.series["forecast_half_range"][-1] > 5 * told.series["forecast_half_range"][-1]
    assert 0.85 < blind.chosen.score("day_ahead").coverage < 0.98


@pytest.mark.parametrize(
    ("change", "entries", "said"),
    [
        ({}, {"train_end": "2024-01-03"}, "48 usable readings"),
        ({}, {"train_end": "2023-01-01"}, "0 usable readings"),
        ({}, {"train_end": Problem("soon", "it is not a date.")}, "Training ends: it is not"),
        ({}, {"target": "attic"}, "no channel “attic”"),
        ({}, {"left_out": "valve; attic"}, "no channel “attic”"),
        ({}, {"lags": "0"}, "lag of 1 or more"),
        ({"room_c": 21.3}, {}, "does not change"),
    ],
)
def test_refusals_name_their_cause(room, modelled, change, entries, said):
    assert said in modelled(room.assign(**change), **entries).text("arx_remarks")


def test_constant_patchy_twin_and_left_out_channels_do_no_harm(room, outcome):
    frame = room.assign(set_point=21.0, twin=room.valve, patchy=room.decoy.where(room.valve > 35))
    found = outcome(frame, left_out="Decoy; supply_c")
    assert {"set_point", "patchy", "decoy"}.isdisjoint(term.channel for term in found.terms)
    assert found.chosen.scores[0].rmse == pytest.approx(0.1, rel=0.1)
    assert len(found.notes) == 2


def test_a_real_flow_with_a_gap_of_68_days(shared, outcome):
    frame = pd.read_csv(shared / "meters/robod_room3_5min.csv.gz", index_col=0, parse_dates=True)
    found = outcome(frame, target="chilled_water_energy", train_end=None, purpose="virtual_sensor")
    assert found.chosen.scores[0].r2 > 0.8
    assert np.isnan(found.series["predicted"][np.isnan(found.series["measured"])]).mean() > 0.99
