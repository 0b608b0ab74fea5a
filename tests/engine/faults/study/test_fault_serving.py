from dataclasses import replace
from pathlib import Path

import pytest

from engine.faults.custom.model import custom_model
from engine.inputs.attachments import Attachment
from engine.learning.model_file import model_bytes, read_model
from tests.made_up_faults import made_up_days, made_up_table

LEAKING = ["none"] * 10 + ["valve_leak"] * 6


def new_days(faults, severity="high", **how):
    days = made_up_days(faults, [severity] * len(faults), "2025-03-01", seed=5, **how)
    return days.drop(columns=["fault", "severity"])


@pytest.fixture
def diagnose(run, sound, tmp_path):
    def rows(table, *options, model=sound.model):
        (tmp_path / "m.wwmodel").write_bytes(model)
        table.to_csv(tmp_path / "unit.csv", index=False)
        status, found, said = run(
            "diagnose", tmp_path / "unit.csv", "--model", tmp_path / "m.wwmodel", *options
        )
        return {row["fault"]: row for row in found} if status == 0 else said

    return rows


def statuses(rows):
    return rows["valve_leak"]["status"], rows["Belt slip"]["status"]


@pytest.mark.parametrize("severity", ["low", "high"])
def test_a_fault_is_named_graded_and_dated(diagnose, severity):
    rows = diagnose(new_days(LEAKING, severity))
    assert statuses(rows) == ("likely", "clear")
    leak = rows["valve_leak"]
    assert (leak["severity"], leak["onset"], leak["problems"]) == (severity, "2025-03-11", "")
    assert 0.8 < float(leak["probability"]) < 0.95  # twelve held-out days cannot vouch for more


def test_a_model_saved_by_an_earlier_release_still_answers(diagnose):
    saved = Path(__file__).parents[3] / "formats" / "fault-model-2.wwmodel"
    rows = diagnose(new_days(LEAKING), model=saved.read_bytes())
    assert (*statuses(rows), rows["valve_leak"]["severity"]) == ("likely", "clear", "high")


def test_another_step_and_other_units_give_the_same_answer(diagnose):
    table = new_days(LEAKING, step="15min")
    table = table.assign(supply_f=table.pop("supply_c") * 1.8 + 32, fan_kwh=table.pop("fan_kw") / 4)
    assert statuses(diagnose(table)) == ("likely", "clear")


def test_scattered_days_are_only_possible(diagnose):
    rows = diagnose(new_days((["none"] * 4 + ["valve_leak"]) * 4))
    assert (rows["valve_leak"]["status"], rows["valve_leak"]["probability"]) == ("possible", "")


def test_only_the_days_after_a_healthy_period_are_checked(diagnose):
    table = new_days(["valve_leak"] * 10)
    leak = diagnose(table, "--baseline-end", "2025-03-06")["valve_leak"]
    assert leak["status"] == "not_checked"
    assert leak["evidence"] == "Named on 5 of 5 days. The model names it in the healthy period too."


@pytest.mark.parametrize(
    ("change", "expected", "said"),
    [
        (lambda t: t.drop(columns="fan_kw"), "not_checked", "missing on 16 days: fan_kw"),
        (lambda t: t.assign(fan_kw=t["fan_kw"] * 9), "not_checked", "far outside"),
        (lambda t: t.assign(outdoor_c=t["outdoor_c"] - 40), None, "16 days: outdoor_c"),
    ],
)
def test_missing_channels_and_strange_readings_settle_nothing(diagnose, change, expected, said):
    rows = diagnose(change(new_days(LEAKING)))
    assert set(statuses(rows)) <= ({expected} if expected else {"possible", "not_checked"})
    assert said in rows["valve_leak"]["problems"]


def test_a_file_with_none_of_the_channels_is_refused(diagnose):
    table = new_days(LEAKING).set_axis(["time", "a", "b", "c"], axis=1)
    assert "none of the model's channels: outdoor_c, supply_c and fan_kw" in diagnose(table)


def test_a_damaged_model_is_refused(diagnose, sound):
    file = read_model(Attachment("m", sound.model), "faults")
    own = file.tables["own"]
    fewer = own | {"reach": own["reach"] | {"units": {"supply_c": "°C"}}}
    for broken in (fewer, own | {"classes": []}, {}):
        content = model_bytes(replace(file, tables=file.tables | {"own": broken}))
        assert "is damaged" in diagnose(new_days(LEAKING), model=content)


@pytest.mark.usefixtures("few_rivals")
def test_a_model_that_learned_nothing_calls_nothing_likely_or_clear(run, diagnose, tmp_path):
    """Not even on the days that it was trained on, which it knows by heart."""
    table, model = made_up_table(16, effect=0), tmp_path / "weak.wwmodel"
    table.to_csv(tmp_path / "ours.csv", index=False)
    status, rows, said = run("train", "faults", tmp_path / "ours.csv", "-o", model)
    assert (status, sum(row["saved"] == "yes" for row in rows)) == (0, 1)
    assert "Do not rely on" in said
    content = model.read_bytes()
    assert custom_model(read_model(Attachment("m", content), "faults")).severity is None
    found = diagnose(table.drop(columns=["fault", "severity"]), model=content)
    assert set(statuses(found)) <= {"possible", "not_checked"}
    assert "commonest class" in found["valve_leak"]["problems"]
