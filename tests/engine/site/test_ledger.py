"""What a meter really used, and what must never matter."""

import datetime as dt
import os
import time
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.benchmarking.files.billing import with_bills
from engine.readers.bills import BillsRead
from engine.site.billing_year import year_of
from engine.site.bills import BILL, Bill, bills_in
from engine.site.fuels import fuels_named, kwh_per_unit
from engine.site.ledger import ledger
from engine.site.meters import day_number

DAYS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
HEATING = (300, 280, 200, 100, 40, 10, 10, 10, 30, 100, 200, 280)


def bills(a_day, fuel="gas", year=2021, month=1, **more):
    """A bill for each calendar month, from its kWh a day. None is a missing bill."""
    made = []
    for at, rate in enumerate(a_day, 12 * year + month - 1):
        start, end = (dt.date(n // 12, n % 12 + 1, 1) for n in (at, at + 1))
        if rate is not None:
            kwh = float(rate * (end - start).days)
            made.append(Bill(fuel, str(start), str(end), kwh, "kWh", **more))
    return made


def total(a_day):
    return sum(rate * days for rate, days in zip(a_day, DAYS, strict=True))


def changed(some, at, **cells):
    return [bill._replace(**cells) if i == at else bill for i, bill in enumerate(some)]


def periods(some):
    book = ledger(some)
    return [(p.days, p.kwh) for p in book.meters[0].periods], " ".join(book.remarks)


def year(some, *more):
    found = year_of(ledger(some), *more)
    return found, " ".join(found.remarks)


@pytest.mark.parametrize("flag", [{"reading": "estimated"}, {"note": "* This data was estimated"}])
def test_estimates_join_the_next_actual_reading(flag):
    some = [
        b._replace(cost=10.0, temperature_c=t)
        for b, t in zip(bills([10, 5, 5, 20]), (0.0, 1.0, 4.0, 10.0), strict=True)
    ]
    some = changed(changed(some, 1, **flag), 2, **flag)
    book = ledger(some)
    first, second = book.meters[0].periods
    assert (first.kwh, second.days, second.kwh, second.cost) == (310, 89, 140 + 155 + 600, 30)
    assert second.temperature_c == pytest.approx((28 + 4 * 31 + 300) / 89)
    assert "rows 2 and 3: estimated" in book.remarks[0]
    assert len(book.meters[0].billed) == 4


def test_an_estimate_is_not_joined_across_a_gap_and_a_last_one_marks_the_year():
    assert periods(changed(bills([10, None, 10]), 0, reading="estimated"))[0] == [(31, 310)] * 2
    found, said = year(changed(bills(HEATING), 11, reading="estimated"))
    assert (found.kwh, found.estimated) == ({"gas": total(HEATING)}, True)
    assert "last bill is an estimate" in said


def test_an_actual_bill_replaces_an_estimate_for_the_same_dates():
    assert periods(bills([9], reading="estimated") + bills([10, 10]))[0][0] == (31, 310)


@pytest.mark.parametrize("fuel", ["electricity", "gas"])
def test_zeros_where_the_year_before_had_use_are_left_out_unless_kept(fuel):
    some = bills([*HEATING, 0, 0, *HEATING[2:10], 0, 0], fuel)
    kept, said = periods(some)
    assert (len(kept), min(kwh for _, kwh in kept)) == (20, 300)
    assert "rows 13, 14, 23 and 24: no use was billed" in said
    assert len(periods(changed(some, 23, note="keep"))[0]) == 21


@pytest.mark.parametrize("years", [1, 2])
def test_a_summer_without_gas_is_real(years):
    rates = (300, 280, 200, 100, 40, 0, 0, 0, 30, 100, 200, 280)
    found, said = year(bills(rates * years))
    assert (found.kwh, said) == ({"gas": total(rates)}, "")


@pytest.mark.parametrize("fuel", ["electricity", "gas"])
def test_a_lone_years_zero_in_its_season_is_a_gap(fuel):
    found, _ = year(bills([100] * 5 + [0] + [100] * 6, fuel))
    assert (found.kwh[fuel], found.estimated) == (pytest.approx(36_500), True)
    assert found.days_billed == {fuel: 335}


def test_a_meter_that_is_never_used_keeps_its_zeros():
    assert periods(bills([0, 0])) == ([(31, 0), (28, 0)], "")


def test_a_zero_and_its_catch_up_are_one_bill():
    kept, said = periods(bills([100, 100, 0, 205, 100], "electricity"))
    assert kept == [(31, 3100), (28, 2800), (61, 6150), (31, 3100)]
    assert "row 3: no use was billed, and the next" in said


def test_negative_gas_is_a_slip_unless_it_undoes_a_high_bill():
    kept, said = periods(bills([100, 100, -90, 100]))
    assert kept == [(31, 3100), (28, 2800), (30, 3000)]
    assert "row 3: use cannot be negative" in said
    kept, said = periods(bills([100, 300, -80, 100]))
    assert kept == [(31, 3100), (59, 8400 - 2480), (30, 3000)]
    assert "a credit" in said
    assert len(periods(changed(bills([100, 100, -90]), 2, note="Keep"))[0]) == 3


def test_a_wrong_year_withholds_the_year_and_a_true_long_bill_does_not():
    typo = changed(bills([100] * 12), 11, end="2023-01-01")
    found, said = year(typo)
    assert not found.kwh
    assert "row 12: the bill runs from 1 December 2021 to 31 December 2022, 396 days" in said
    assert year(changed(typo, 11, amount=39_600.0))[0].kwh == {"gas": pytest.approx(36_500)}
    assert year(changed(typo, 11, note="keep"))[0].kwh


def readings(first, steps, **more):
    ends = [bill.end for bill in bills([1] * (len(steps) + 1), year=2020, month=12)]
    dials = [float(first + sum(steps[:at])) for at in range(len(ends))]
    return [Bill("gas", None, *pair, "kWh", **more) for pair in zip(ends, dials, strict=True)]


@pytest.mark.parametrize("first", [0, 40, 900_000])
def test_amounts_that_only_rise_are_a_register(first):
    found, said = year(readings(first, HEATING))
    assert found.kwh == {"gas": sum(HEATING)}
    assert "taken as meter readings" in said


def test_use_that_grows_is_no_register():
    growing = range(100, 220, 10)
    assert year(bills(range(1000, 2200, 100), note="keep"))[0].kwh == {"gas": 10 * total(growing)}
    priced = [b._replace(amount=10.0 * n, cost=1.0 * n) for n, b in enumerate(bills([1] * 12), 1)]
    assert year(priced)[0].kwh == {"gas": 780}
    steady = [b._replace(amount=100.0 + n) for n, b in enumerate(bills([1] * 12))]
    assert year(steady)[0].kwh == {"gas": 1266}
    assert periods(bills([10, 30, 100, 200, 280, 300]))[1] == ""


def test_a_dial_that_is_replaced_leaves_a_gap():
    kept, said = periods(readings(4000, [100, -4090, 50], reading="register"))
    assert kept == [(31, 100), (31, 50)]
    assert "row 3: the reading falls" in said


def test_bills_that_all_skip_their_read_date_leave_no_gap():
    skipping = [
        bill._replace(start=bill.start[:-1] + "2", end=f"{bill.start[:8]}{days}")
        for bill, days in zip(bills(HEATING), DAYS, strict=True)
    ]
    found, said = year(skipping)
    assert (found.kwh, said) == ({"gas": total(HEATING)}, "")


@pytest.mark.parametrize("written", ["42", "11.6667 kWh/m3", "0.042", "1.12725", "1127.25"])
def test_the_bills_own_heat_content_is_used(written):
    stated = BILL["heat_content"].parse(written)
    some = [bill._replace(amount=100.0, unit="m³", heat_content=stated) for bill in bills([1] * 12)]
    assert year(some)[0].kwh == {"gas": pytest.approx(14_000, rel=1e-5)}
    assert "no heat content" in BILL["heat_content"].parse("75").message


@pytest.mark.parametrize(
    ("phrase", "named"),
    [
        ("Electric - Unknown", ("electricity",)), ("Propane gas", ("propane",)),
        ("Solar export (electric)", ("export",)), ("District hot water", ("hot_water",)),
        ("Fuel oil #4 deliveries", ("fuel_oil_4",)), ("Water and sewer", ("water",)),
        ("Water pump", ()), ("Gas & Electric", ("gas", "electricity")),
    ],
)  # fmt: skip
def test_a_phrase_names_its_fuel(phrase, named):
    assert fuels_named(phrase) == named


# The dates over which a meter was in use.

MAIN = bills([100] * 12, "electricity", meter="Main")


def test_a_small_meter_that_starts_or_stops_counts_for_its_own_days():
    assert year(MAIN + bills([2] * 4, "electricity", month=9, meter="EV"))[0].kwh == {
        "electricity": 36_500 + 244
    }
    found, said = year(MAIN + bills([2] * 4, "electricity", meter="Hut"))
    assert (found.kwh, found.estimated) == ({"electricity": 36_500 + 240}, False)
    assert "in use from 1 January 2021 to 30 April 2021" in said


def test_a_large_meter_that_starts_or_stops_is_asked_about():
    annex = bills([50] * 4, "electricity", month=9, meter="Annex")
    found, said = year(MAIN + annex)
    assert not found.kwh
    assert "“first bill”" in said
    assert year(MAIN + changed(annex, 0, note="First bill"))[0].kwh == {"electricity": 42_600}
    old = changed(bills([50] * 4, "electricity", meter="Annex"), 3, note="Final bill")
    assert year(MAIN + old)[0].kwh == {"electricity": 42_500}


def test_every_meter_of_a_fuel_billed_in_another_year_stands_in():
    gas = bills([10] * 12, year=2020, meter="A") + bills([20] * 12, year=2020, meter="B")
    found, said = year(MAIN + gas)
    assert (found.kwh, found.estimated) == ({"electricity": 36_500, "gas": 30 * 366}, True)
    assert "those of 1 January 2020 to 31 December 2020 stand in" in said


def test_a_fuel_that_stops_takes_the_year_back_unless_it_stopped_long_ago():
    power = bills([100] * 12 + [200] * 36, "electricity")
    assert year(power[:24] + bills(HEATING))[0].kwh == {
        "electricity": 36_500,
        "gas": total(HEATING),
    }
    assert year(power + bills(HEATING))[0].kwh == {"electricity": 73_200}


@pytest.mark.parametrize(
    ("asked", "kwh"), [(2019, None), (2021, 36_500), (2022, 54_800), (2023, None)]
)
def test_the_year_asked_for_is_given_or_withheld(asked, kwh):
    found, _ = year(bills([100] * 15 + [200] * 6), asked)
    assert found.kwh.get("gas") == kwh


def test_a_missing_winter_is_filled_by_the_weather_or_not_at_all():
    some = bills([None, None, None, *HEATING[3:]])
    found, said = year(some)
    assert not found.kwh
    assert "changes with the season" in said
    found, said = year(some, None, lambda meter, window: [250.0] * (window[1] - window[0]))
    assert found.kwh == {"gas": pytest.approx(total([250] * 3 + list(HEATING[3:])))}
    assert "by degree-days" in said
    assert year(bills([None] * 3 + [100] * 9))[0].kwh == {"gas": pytest.approx(36_500)}


def test_one_missing_bill_lies_between_its_neighbours():
    rates = [*HEATING[:3], None, *HEATING[4:]]
    assert year(bills(rates))[0].kwh == {"gas": pytest.approx(total(HEATING) + 20 * 30)}


def test_fills_that_span_the_year_give_the_use_between_them():
    days = ("2020-11-02", "2021-03-02", "2021-09-03", "2022-03-02")
    drops = [
        Bill("fuel_oil", None, day, kwh, "kWh")
        for day, kwh in zip(days, (999.0, 1200.0, 500.0, 1800.0), strict=True)
    ]
    (meter,) = ledger(drops).meters
    assert [(p.days, p.kwh) for p in meter.uses] == [(120, 1200), (185, 500), (180, 1800)]
    assert year(MAIN + drops)[0].kwh["fuel_oil"] == pytest.approx(600 + 500 + 1200)
    assert year(drops)[0].kwh["fuel_oil"] == pytest.approx(2300)


def test_a_meters_uses_hold_no_energy_twice():
    slipped = changed(bills([100] * 3), 1, start="2021-01-29")
    assert len(ledger(slipped).meters[0].uses) == 3
    doubled = [*bills([100] * 3), Bill("gas", "2021-01-15", "2021-02-15", 3100.0, "kWh")]
    assert [period.row for period in ledger(doubled).meters[0].uses] == [1, 2, 3]


# Several files.


def imported(*files, rivals=None):
    rows = [{}]
    for some in files:
        rows = with_bills(rows, BillsRead({("", ""): some}), rivals=rivals).buildings
    return bills_in(rows[0]["bills"])


def test_the_same_bills_under_another_name_or_in_another_unit_count_once():
    renamed = [
        b._replace(meter="4471", amount=b.amount * 3.6, unit="MJ") for b in bills(HEATING * 2)
    ]
    found, _ = year(imported(bills(HEATING, meter="Main"), renamed), 2021)
    assert found.kwh == {"gas": pytest.approx(total(HEATING))}


def test_a_correction_without_a_meter_belongs_to_the_only_one():
    found, _ = year(imported(MAIN, bills([200], "electricity")))
    assert found.kwh == {"electricity": 36_500 + 3100}


def test_a_second_account_is_not_taken_for_a_correction():
    files = bills(HEATING), bills([7] * 12)
    assert not year(imported(*files))[0].kwh
    assert year(imported(*files, rivals="replace"))[0].kwh == {"gas": 7 * 365}
    assert year(imported(*files, rivals="another meter"))[0].kwh == {"gas": total(HEATING) + 2555}


def test_a_copy_without_costs_keeps_those_already_known():
    assert {bill.cost for bill in imported(bills([5, 5], cost=9.0), bills([5, 5]))} == {9}


# What must never matter.

RATES = st.lists(st.integers(20, 400), min_size=12, max_size=26).map(
    lambda rates: [*rates[:5], 500, 10, *rates[7:]]
)
QUICK = settings(max_examples=25, deadline=None, derandomize=True)


@QUICK
@given(RATES, st.data())
def test_the_unit_of_a_bill(rates, data):
    units = st.sampled_from(["kWh", "GJ", "therms", "m³", "ccf", "MMBtu"])
    other = [
        bill._replace(amount=bill.amount / kwh_per_unit("gas", unit, "CA"), unit=unit)
        for bill in bills(rates)
        for unit in [data.draw(units)]
    ]
    assert year_of(ledger(other, "CA")).kwh == pytest.approx(year(bills(rates))[0].kwh)


@QUICK
@given(RATES, st.integers(1, 8), st.permutations(range(3)), st.randoms())
def test_the_order_of_files_and_of_rows(rates, cut, order, random):
    gas = bills(rates)
    files = [gas[: cut + 3], gas[cut:], bills(rates[::-1], "electricity")]
    whole = year(gas + files[2])[0].kwh
    for some in files:
        random.shuffle(some)
    assert whole
    assert year(imported(*(files[at] for at in order)))[0].kwh == pytest.approx(whole)


@QUICK
@given(RATES, st.floats(0.01, 0.99), st.integers(1, 11))
def test_splitting_a_meter_in_two(rates, share, cut):
    whole = year(bills(rates))[0].kwh
    parts = [
        bills([part * rate for rate in rates], meter=m)
        for m, part in (("A", share), ("B", 1 - share))
    ]
    assert year(parts[0] + parts[1])[0].kwh == pytest.approx(whole)
    in_turn = bills(rates, meter="A")[:cut] + bills(rates, meter="B")[cut:]
    assert year(in_turn)[0].kwh == pytest.approx(whole)


@QUICK
@given(RATES, st.sampled_from([None, "A"]))
def test_importing_a_file_twice(rates, meter):
    some = [*bills(rates, meter=meter), *[Bill("propane", None, "2021-06-01", 50.0, "L")] * 2]
    assert imported(some, some) == some


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change a process's zone")
@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "America/Los_Angeles"])
def test_the_computers_time_zone(zone, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setitem(os.environ, "TZ", zone)
        time.tzset()
        day_number.cache_clear()
        found, _ = year(bills(HEATING))
    time.tzset()
    assert (found.start, found.end, found.kwh) == (18_628, 18_993, {"gas": total(HEATING)})


# The edges of the rules.


def test_240_billed_days_are_the_fewest():
    def ending(end):
        return year([Bill("gas", "2021-01-01", end, 24_000.0, "kWh")])[0].kwh

    assert (ending("2021-08-28"), ending("2021-08-29")) == ({}, {"gas": pytest.approx(36_500)})


def test_a_week_short_of_a_year_is_drift_and_eight_days_are_a_gap():
    for start, estimated in (("2021-01-08", False), ("2021-01-09", True)):
        assert year(changed(bills([100] * 12), 0, start=start))[0].estimated is estimated
    assert year(changed(bills([100] * 12), 5, start="2021-06-04"))[0].estimated


def test_bills_of_a_day_last_one_day():
    days = [Bill("gas", day, day, 5.0, "kWh") for day in ("2021-01-01", "2021-01-03")]
    assert periods(days)[0] == [(1, 5), (1, 5)]


def test_a_bill_across_the_years_start_gives_its_share_of_the_cost():
    some = [
        Bill("gas", "2020-12-22", "2021-01-11", 2000.0, "kWh", 1000.0),
        Bill("gas", "2021-01-11", "2022-01-01", 35_500.0, "kWh", 3550.0),
    ]
    assert year(some)[0].cost == {"gas": pytest.approx(500 + 3550)}


def test_one_skipped_day_among_several_bills_is_a_gap():
    some = changed(changed(bills([100] * 5), 1, start="2021-02-03"), 3, start="2021-04-03")
    assert [days for days, _ in periods(some)[0]] == [31, 26, 31, 28, 31]


def read_in_mid_month(a_day, times=1.0, **more):
    """The same use as `bills(a_day)`, from the 15th of each month."""
    made = []
    for month, (rate, following) in enumerate(pairwise(a_day)):
        kwh = times * (rate * (DAYS[month] - 14) + following * 14)
        dates = (f"2021-{month + n:02}-15" for n in (1, 2))
        made.append(Bill("gas", *dates, kwh, "kWh", **more))
    return made


@pytest.mark.parametrize("a_day", [HEATING, (100,) * 12])
def test_one_meter_under_two_names_and_read_dates_is_not_added_twice(a_day):
    def year(times=1.0, **more):
        copy = read_in_mid_month(a_day, times, meter="Utility", **more)
        return year_of(ledger([*bills(a_day, meter="Main"), *copy]), 2021)

    assert not year().kwh
    assert not year(1.01).kwh
    assert "meter Main and Utility show the same energy" in " ".join(year().remarks)
    assert year(note="keep").kwh["gas"] == pytest.approx(2 * total(a_day), rel=0.03)
    assert year(1.1).kwh["gas"] == pytest.approx(2.1 * total(a_day), rel=0.03)
    assert year(note="leave out").kwh["gas"] == pytest.approx(total(a_day))


def test_meters_of_one_size_are_two_if_they_are_read_together_or_follow_other_seasons():
    main, steady = bills(HEATING, meter="A"), (total(HEATING) / 365,) * 12
    for other in (bills(HEATING, meter="B"), read_in_mid_month(steady, meter="B")):
        year = year_of(ledger([*main, *other]), 2021)
        assert year.kwh["gas"] == pytest.approx(2 * total(HEATING))
