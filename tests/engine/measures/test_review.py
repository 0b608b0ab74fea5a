from dataclasses import replace

from engine.measures.finding import Finding
from engine.measures.measure import Measure
from engine.measures.review import reviewed


def proposal(key, kwh):
    return Measure(key, {"name": key.title(), "gas_kwh": kwh})


def test_an_edit_survives_a_recalculation_and_the_rest_follows_it():
    stored = proposal("seal", 100.0).edited({"cost": 50.0, "name": "Caulk"})
    first, second = reviewed([stored], [proposal("roof", 5.0), proposal("seal", 200.0)])
    assert first.record.values == {"name": "Caulk", "gas_kwh": 200.0, "cost": 50.0}
    assert (first.overridden, first.standing, second.key) == (["name"], "current", "roof")


def test_an_override_whose_figure_has_since_changed_is_flagged_until_it_is_edited_again():
    (now,) = reviewed([proposal("seal", 100.0).edited({"gas_kwh": 90.0})], [proposal("seal", 9.0)])
    assert (now.saved_kwh, now.standing) == ({"gas": 90.0}, "changed")
    assert now.edited({"gas_kwh": 8.0}).standing == "current"
    assert now.edited({"gas_kwh": None}).saved_kwh == {"gas": 9.0}


def test_a_proposal_that_lapses_takes_its_figures_with_it():
    costed, untouched = proposal("seal", 100.0).edited({"cost": 5.0}), proposal("roof", 1.0)
    (left,) = reviewed([costed, untouched], [])
    assert (left.record.values, left.standing) == ({"name": "Seal", "cost": 5.0}, "lapsed")


def test_a_dismissed_finding_stays_dismissed_and_its_measure_waits_for_a_click():
    finding = Finding("f", {"name": "Filter"}, remedy=proposal("change it", 7.0))
    assert reviewed([replace(finding, dismissed=True)], [finding])[0].dismissed
    assert reviewed([], [], [finding.measure]) == []
    assert reviewed([finding.measure], [], [finding.measure])[0].saved_kwh == {"gas": 7.0}
