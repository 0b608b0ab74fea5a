from dataclasses import replace

import pytest

from engine import audit
from engine.inputs.problems import InputError
from engine.inputs.records import Record
from engine.job import Job, Site
from engine.site.bills import Bill, bills_cell, bills_in

DONE = {"remarks": "As reported."}
BUILDING = Site(
    {"building_type": "office", "total_kwh": "Main", "city": "Boston"},
    {"benchmarking": DONE, "faults": DONE},
    (Record({"fuel": "gas"}, DONE), Record({"target": "Main"}, DONE)),
)


def kept(site):
    return [
        one is not None for one in (*site.results.values(), *(b.result for b in site.baselines))
    ]


@pytest.mark.parametrize(
    ("cells", "results"),
    [
        ({"client": "A", "building_name": "Hall"}, [True, True, True, True]),
        ({"workers": 9.0}, [False, True, True, True]),
        ({"zone_c": "Room"}, [True, False, True, True]),
        ({"gas_price": "1/therm"}, [False, False, False, False]),
        ({"city": "Austin"}, [False, False, False, False]),
    ],
)
def test_an_edit_clears_the_results_that_stood_on_it(cells, results):
    assert kept(audit.edited("building", BUILDING, BUILDING.values | cells)) == results


def test_a_baselines_setting_clears_only_its_own_result():
    values = BUILDING.records("baseline")[1].values | {"baseline_end": "2024-01-01"}
    site = audit.with_baseline(BUILDING, 1, values)
    assert (kept(site), site.values) == ([True, True, True, False], BUILDING.values)


def test_an_analysis_is_asked_for_as_long_as_it_has_a_setting():
    asked = audit.edited("building", Site(), {"city": "Boston", "building_type": "office"})
    assert list(asked.results) == ["benchmarking"]
    assert not audit.edited("building", asked, {"city": "Boston"}).results


def test_merging_keeps_the_bills_and_analyses_of_both_and_names_what_differed():
    bills = [Bill(fuel, "2023-01-01", "2023-02-01", 9.0, "kWh") for fuel in ("gas", "electricity")]
    first = replace(BUILDING, values=BUILDING.values | {"bills": bills_cell(bills[:1])})
    second = Site({"city": "Austin", "bills": bills_cell(bills)}, baselines=(Record(),))
    site, differed = audit.merged_sites("building", first, second)
    assert (bills_in(site.values["bills"]), site.values["city"]) == (bills, "Boston")
    assert (differed, len(site.baselines), len(site.results)) == (["City"], 3, 2)
    with pytest.raises(InputError, match="time zones"):
        audit.merged_sites("building", Site({"timezone": "UTC"}), Site({"timezone": "Asia/Tokyo"}))


def test_a_result_of_an_earlier_method_is_outdated_and_a_new_one_is_not(house):
    job = audit.completed(Job.of("airtightness", [Record(house().values)]))
    assert audit.outdated(job) == {}
    (record,) = job.records("airtightness")
    earlier = Record(record.values, record.result | {"method_version": 0})
    assert audit.outdated(Job.of("airtightness", [earlier])) == {"airtightness": "Airtightness"}
