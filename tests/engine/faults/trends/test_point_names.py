import pytest

from engine.faults.trends.naming import identified


@pytest.mark.parametrize(
    ("name", "equipment", "role"),
    [
        ("AHU-3 supply_c", "AHU-3", "supply_c"),
        ("duct_sp_inwc", "Air handler", "duct_sp_pa"),
        ("NAE1.AHU-4.DAT-SP", "AHU-4", "supply_sp_c"),
        ("RTU2_SA_SP", "RTU2", "duct_pa"),
        ("RTU2_SA_SPSPT", "RTU2", "duct_sp_pa"),
        ("AHU 1 CLG-O (%)", "AHU 1", "cool_valve_cmd"),
        ("AHU-1 SF-S", "AHU-1", "fan_on"),
        ("AHU-1 SF-O", "AHU-1", "fan_speed_cmd"),
        ("AHU-1 RF VFD Speed", "AHU-1", "return_fan_speed_cmd"),
        ("AHU-1 SF_kW", "AHU-1", "supply_fan_kw"),
        ("AHU-1 DPR-O", "AHU-1", "oa_damper_cmd"),
        ("VAV-12 DPR-O", "VAV-12", "zone_damper_cmd"),
        ("VAV-12_SUPFLOSP", "VAV-12", "supply_flow_sp_l_s"),
        ("VAV-12_ACTHTGSP", "VAV-12", "zone_heat_sp_c"),
        ("VAV-12_RAD-O", "VAV-12", ""),
        ("site/roof/ahu-7 i-o/return temp/Present Value", "ahu-7", "return_c"),
        ("Mixed Air Temperature AHU2", "AHU2", "mixed_c"),
        ("HALLA2R410__ART", "HALLA2R410", "zone_c"),
        ("PreheatCoilLeavingTemp", "Air handler", "heat_coil_c"),
        ("LPHW Flow Temp", "Hot water plant", "hot_supply_c"),
        ("CHWRT", "Chilled water plant", "chilled_return_c"),
        ("Boiler 2 Firing Rate", "Boiler 2", "boiler_on"),
        ("Température de soufflage", "Air handler", "supply_c"),
        ("Outside Air Temp", "", "outdoor_c"),
        ("AHU-1 SAT High Alarm", "AHU-1", ""),
        ("AHU-1 Return Air Humidity", "AHU-1", ""),
        ("AHU-1 AI 3", "AHU-1", ""),
        ("", "", ""),
    ],
)
def test_names_in_many_styles(name, equipment, role):
    assert identified([name])[0][:2] == (equipment, role)


def test_a_point_that_names_no_unit_joins_the_only_air_handler():
    points = identified(["S-9_MA-T", "S_9_DPR-O", "DA-P", "HW valve % closed", "VAV-1_ZN-T"])
    assert [point.equipment for point in points] == ["S-9"] * 4 + ["VAV-1"]
    assert (points[1].role, points[3].reversed) == ("oa_damper_cmd", True)


def test_the_command_answers_row_for_row(run, tmp_path):
    (path := tmp_path / "points.csv").write_text("Export\n\nsite;Name\na;AH1_MAT\nb;\nc;AH1_X7\n")
    _, rows, _ = run("points", path)
    assert [tuple(row.values()) for row in rows] == [
        ("AH1_MAT", "AH1", "mixed_c"), ("", "", ""), ("AH1_X7", "AH1", ""),
    ]  # fmt: skip
    path.write_text("a,b\n1,2\n")
    assert run("points", path)[0] == 2
