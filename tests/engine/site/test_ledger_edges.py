"""Each rule of the ledger and of the year, tried on either side of its limit.

Days count from 1 January 2021, so the year 2021 is days 0 to 365.
"""

import datetime as dt
from itertools import accumulate, pairwise

import pytest

from engine.inputs.problems import Problem
from engine.site.billing_year import year_before, year_of
from engine.site.bills import Bill
from engine.site.ledger import ledger
from engine.site.meters import by_day, day_number, gaps, joined, overlaps, within

ZERO = day_number("2021-01-01")
BAD = Problem("x", "no.")


def bill(start, end, kwh=100, fuel="gas", **more):
    dates = (
        None if d is None else str(dt.date(2021, 1, 1) + dt.timedelta(d)) for d in (start, end)
    )
    return Bill(fuel, *dates, float(kwh), "kWh")._replace(**more)


def run(a_day, start=0, days=30, **more):
    """Bills that follow one another. None is a missing one."""
    starts = range(start, start + len(a_day) * days, days)
    pairs = zip(starts, a_day, strict=True)
    return [bill(day, day + days, rate * days, **more) for day, rate in pairs if rate is not None]


def steady(start, end, a_day=10, **more):
    """In two bills, so that their dates need no settling."""
    days = pairwise((start, (start + end) // 2, end))
    return [bill(a, b, a_day * (b - a), **more) for a, b in days]


def meter(some):
    return ledger(some).meters[0]


def spans(periods):
    return [(period.start - ZERO, period.end - ZERO) for period in periods]


def amounts(some):
    return [period.kwh for period in meter(some).periods]


def said(some):
    return " ".join(ledger(some).remarks)


def year(some, *more):
    return year_of(ledger(some), *more)


def told(some, *more):
    return " ".join(year(some, *more).remarks)


# Reading a bill.


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"amount": None}, "no amount"), ({"unit": None}, "no unit is given"),
        ({"unit": "cords"}, "cords is no unit"), ({"start": None, "end": None}, "no date"),
        ({"end": "2021-01-01"}, "the end is before"), ({"start": BAD}, "of bill 7"),
        ({"fuel": None, "unit": "GJ"}, "no fuel is named: the bill in row 7"),
        ({"fuel": BAD}, "of bill 7"),
    ],
)  # fmt: skip
def test_a_bill_that_cannot_be_read_is_left_out_for_one_reason(cells, words):
    book = ledger([bill(60, 90, row=7.0)._replace(**cells), *run([1, 2])])
    (remark,) = book.remarks
    assert words in remark
    assert [period.kwh for period in book.meters[0].periods] == [30, 60]
    assert bool(book.unknown_fuels) == ("cannot be counted" in " ".join(year_of(book).remarks))
    assert bool(book.unknown_fuels) == ("fuel" in cells)


def test_a_bad_cost_or_temperature_spoils_only_itself():
    (period,) = meter([bill(0, 30, cost=BAD, temperature_c=BAD)]).periods
    assert (period.kwh, period.cost, period.temperature_c) == (100, None, None)


def test_a_unit_may_tell_the_fuel_and_a_meter_is_named_only_beside_another():
    some = [bill(0, 9, fuel=None, meter="A"), bill(0, 9, meter="B"), bill(0, 9, meter="C")]
    left_out = bill(0, 9, meter="D", note="void")
    assert [(one.fuel, one.name) for one in ledger([left_out, *some]).meters] == [
        ("electricity", ""), ("gas", "B"), ("gas", "C"),
    ]  # fmt: skip


# Dates.


@pytest.mark.parametrize(
    ("written", "taken"),
    [
        # With one date, a bill reaches to its neighbour unless that is 1.6 usual periods away.
        ([(0, None), (30, None), (60, None), (108, None)],
         [(0, 30), (30, 60), (60, 108), (108, 138)]),
        ([(0, None), (30, None), (60, None), (109, None)],
         [(0, 30), (30, 60), (60, 90), (109, 139)]),
        ([(None, 30), (None, 60), (None, 90), (None, 150)],
         [(0, 30), (30, 60), (60, 90), (120, 150)]),
        ([(None, 2), (None, 4)], [(0, 2), (2, 4)]),
        ([(None, 2), (None, 3)], []),
        # The last bill follows the habit of the others.
        ([(4, 20), (21, 40)], [(4, 21), (21, 41)]),
        ([(0, 10), (10, 30), (31, 58), (58, 89)], [(0, 10), (10, 31), (31, 58), (58, 89)]),
        ([(4, 20), (20, 30), (31, 40), (41, 50)], [(4, 20), (20, 31), (31, 41), (41, 51)]),
        # With no habit, a bill of whole months or of a year holds its last day.
        ([(0, 30)], [(0, 31)]), ([(0, 31)], [(0, 31)]), ([(14, 378)], [(14, 379)]),
        ([(14, 44)], [(14, 44)]), ([(1, 31)], [(1, 31)]), ([(0, 20)], [(0, 20)]),
        ([(0, 10), (10, 30), (31, 58)], [(0, 10), (10, 31), (31, 59)]),
        # Most bills of 25 days or more skip their read date.
        ([(4, 29), (31, 56), (58, 83)], [(4, 31), (31, 58), (58, 85)]),
        ([(4, 28), (30, 54), (56, 80)], [(4, 28), (30, 54), (56, 80)]),
        ([(4, 29), (31, 56)], [(4, 29), (31, 56)]),
    ],
)  # fmt: skip
def test_the_days_of_a_bill(written, taken):
    assert spans(meter([bill(*dates) for dates in written]).periods) == taken


def test_a_lone_bill_follows_the_habit_of_the_other_meters():
    others = [bill(4, 20, fuel="electricity"), bill(21, 40, fuel="electricity")]
    assert spans(meter([bill(14, 44), *others]).periods) == [(14, 45)]


def test_oil_is_a_delivery_unless_its_bill_has_a_period():
    dates = [(None, 3), (5, 5), (7, 8), (9, None), (20, 22), (22, 50)]
    oil = meter([bill(*pair, fuel="fuel_oil") for pair in dates])
    assert spans(oil.deliveries) == [(3, 4), (5, 6), (7, 8), (9, 10)]
    assert spans(oil.periods) == [(20, 22), (22, 50)]


def test_bills_may_share_a_quarter_of_the_shorter_ones_days():
    first = [bill(-40, -20), bill(-20, 0), bill(0, 20)]
    assert [len(meter([*first, bill(start, 60)]).uses) for start in (15, 14)] == [4, 3]


# Bills with the same dates.


@pytest.mark.parametrize(
    ("rivals", "kept", "words"),
    [
        ([(1000, 90.0), (1000.9, 90.0)], [(1000, 90)], "a duplicate"),
        ([(0, None), (0, None)], [(0, None)], "a duplicate"),
        ([(0.5, None), (0.5, None)], [(0.5, None)], "a duplicate"),
        ([(100, 9.0), (-30, -2.0)], [(70, 7)], "the credit"),
        ([(100, 9.0), (-100, -9.0), (80, 7.0)], [(80, 7)], "the credit"),
        ([(100, 9.0), (-100, -9.0)], [], "the credit"),
        ([(1000, None), (1001.1, None)], [], ""),
    ],
)
def test_rival_bills(rivals, kept, words):
    some = [bill(0, 31, kwh, "export", cost=cost) for kwh, cost in rivals]
    found = meter(some)
    assert [(period.kwh, period.cost) for period in found.periods] == kept
    assert spans(found.disputes) == ([] if words else [(0, 31)])
    assert words in said(some)


def test_the_last_correction_stands():
    some = [bill(0, 31, 7), *(bill(0, 31, kwh, note="Revised") for kwh in (8, 9, 10))]
    assert amounts(some) == [10]
    assert "the correction replaces" in said(some)


# A register.


def dials(values, days=75, first=(), last=(), periods=False, **more):
    some = [
        bill(days * (at - 1) if periods else None, days * at, value, **more)
        for at, value in enumerate(values)
    ]
    return [some[0]._replace(**dict(first)), *some[1:-1], some[-1]._replace(**dict(last))]


DOUBLING = [100, 110, 130, 160, 201]


@pytest.mark.parametrize(
    ("some", "is_register"),
    [
        (dials(DOUBLING), True), (dials([100, 110, 130, 160, 200]), False),
        (dials([0.5, 0.6, 0.7, 0.8, 0.9]), False), (dials(DOUBLING, periods=True), True),
        (dials(DOUBLING, last={"end": "2021-10-27"}), False),
        (dials([100, 110, 130, 201], 100), False), (dials([100, 131, 130, 160, 201]), False),
        (dials(DOUBLING, fuel="propane"), False), (dials(DOUBLING, last={"note": "keep"}), False),
        (dials([100, 110, 110, 160, 201]), True), (dials([100, 110, 110, 160, 160, 201]), False),
        (dials(range(100, 110)), True), (dials(range(100, 109)), False),
        (dials(range(100, 110), periods=True), False),
        (dials([100, 110, 130, 160, 300], first={"cost": 10.0}, last={"cost": 20.0}), True),
        (dials([100, 110, 130, 160, 300], first={"cost": 10.0}, last={"cost": 20.1}), False),
        (dials(DOUBLING, last={"cost": 20.0}), True), (dials(DOUBLING, first={"cost": 9.0}), True),
        (dials([*range(100, 109), 200], first={"cost": 10.0}, last={"cost": 20.0}), True),
    ],
)  # fmt: skip
def test_amounts_are_a_registers_only_on_good_evidence(some, is_register):
    assert ("taken as meter readings" in said(some)) is is_register


@pytest.mark.parametrize(
    ("count", "falls", "is_register"), [(11, 1, 1), (11, 2, 0), (12, 2, 1), (12, 3, 0)]
)
def test_a_register_may_fall_once_and_once_more_each_year(count, falls, is_register):
    values = accumulate([500, 0, *[-1] * falls, *[9] * (count - 2 - falls)])
    assert (max(amounts(dials(values, 30, reading="register", fuel="export"))) == 9) == is_register


@pytest.mark.parametrize(
    ("before", "after", "use"),
    [(9_900, 150, [250]), (8_000, 150, []), (9_000, 4_499, [5_499]), (9_000, 4_500, []),
     (9_900, 9_900, [0]), (9_900, 9_900.5, [0.5]), (9, 0.5, [1.5])],
)  # fmt: skip
def test_a_dial_goes_round_only_from_near_its_end(before, after, use):
    some = dials([before, after], reading="register", unit="MWh")
    assert amounts(some) == [1000 * one for one in use]
    assert bool(said(some)) == (not use)


# Bills that do not tell their own days' use.


@pytest.mark.parametrize(
    ("usual_days", "long_days", "kwh", "is_typo"),
    [([100, 100], [301], 200, True), ([100, 100], [300], 200, False),
     ([100, 101], [301], 200, False),
     ([30, 30], [301], 201, False), ([30], [301], 200, False), ([30, 30], [301, 301], 200, False)],
)  # fmt: skip
def test_a_mistyped_year(usual_days, long_days, kwh, is_typo):
    days = pairwise(accumulate([0, *usual_days, *long_days]))
    assert (
        bool(meter([bill(a, b, kwh if b - a > 200 else 100) for a, b in days]).disputes) is is_typo
    )


def test_joined_bills_have_a_cost_and_a_temperature_only_if_each_has():
    both = joined(meter([bill(0, 9, cost=5.0, temperature_c=3.0), bill(9, 20)]).periods)
    assert (both.kwh, both.cost, both.temperature_c) == (200, None, None)


def test_every_estimate_that_is_joined_is_named():
    some = [
        b._replace(reading="estimated") if at in (0, 2) else b
        for at, b in enumerate(run([1, 2, 3, 4]))
    ]
    assert amounts(some) == [90, 210]
    assert "rows 1 and 3: estimated" in said(some)


@pytest.mark.parametrize(
    ("a_day", "kept"),
    [
        ([7, 1, 10, 30, -8], [7, 1, 10, 22]), ([9, 9, 10, 12, -4], [9, 9, 10, 12]),
        ([10, 30, None, -8], [10, 30]), ([-8, 30], [30]), ([30, -8], [22]), ([30, -30], [30]),
        ([30, -29], [1]), ([10, 14, -2], [10, 14]), ([10, 14, -1.9], [10, 12.1]),
    ],
)  # fmt: skip
def test_a_credit_is_taken_off_only_if_that_brings_the_bill_nearer_its_neighbour(a_day, kept):
    assert amounts(run(a_day)) == pytest.approx([30 * rate for rate in kept])


@pytest.mark.parametrize(
    ("a_day", "caught_up"),
    [
        ([99, 10, 0, 15.1, 9, 99], True), ([10, 0, 15, 9], False), ([9, 0, 15, 10], False),
        ([9, 9, 10, 0, 15], False), ([10, 0, 0, 0, 20.1], True), ([10, 0, 0, 0, 20], False),
        ([10, 10, 0, None, 40], False), ([0, 40], False),
    ],
)  # fmt: skip
def test_a_bill_makes_up_for_zeros_if_it_stands_out_and_is_enough(a_day, caught_up):
    assert ("makes up for it" in said(run(a_day))) is caught_up


def test_all_zeros_that_are_made_up_for_are_named():
    assert "rows 2 and 5: no use" in said(run([10, 0, 20, 10, 0, 20, 10]))


@pytest.mark.parametrize(
    ("fuel", "a_day", "real"),
    [
        # The mean is 10 a day. Use must taper to under 9, or under 5 for electricity.
        ("gas", [11.1, 8.9, 0, 10, 10], True), ("gas", [11, 9, 0, 10, 10], False),
        ("gas", [8, 12, 0, 12, 8], False), ("gas", [10, 11.1, 0, 8.9, 10], True),
        ("gas", [8, 8, 13, 11, 0], False), ("gas", [0.01, 0.01, 0, 0.01], False),
        ("electricity", [15.1, 4.9, 0], True), ("electricity", [15, 5, 0], False),
        ("export", [10, 10, 0, 10], True),
    ],
)  # fmt: skip
def test_zeros_of_a_lone_year_are_real_if_use_tapers_towards_them(fuel, a_day, real):
    assert (0 in amounts(run(a_day, fuel=fuel))) is real


@pytest.mark.parametrize(
    ("fuel", "then", "apart", "real"),
    [
        ("gas", 4.9, 365, True), ("gas", 5, 365, False), ("electricity", 0.9, 365, True),
        ("electricity", 1, 365, False), ("gas", 1, 385, True), ("gas", 1, 386, False),
        ("gas", 1, 345, True), ("gas", 1, 730, True),
    ],
)  # fmt: skip
def test_a_zero_is_real_if_little_was_used_at_that_time_of_another_year(fuel, then, apart, real):
    some = run([then, None, 20 - then], -apart, fuel=fuel) + run([10, 0], -30, fuel=fuel)
    assert (0 in amounts(some)) is real


@pytest.mark.parametrize(
    ("year_before", "real"), [([1, 40], False), ([1, 1, 40], True), ([1, 1, 1, 40, 40], False)]
)
def test_one_month_of_a_longer_run_of_zeros_may_have_been_mild(year_before, real):
    some = run([40, *year_before], -395) + run([40] + [0] * len(year_before), -30)
    assert (0 in amounts(some)) is real


def test_periods_against_a_stretch_of_days():
    periods = meter(
        [bill(0, 4, 4), bill(4, 9, 10, cost=5.0), bill(5, 7, 8), bill(6, 9, 3), bill(12, 14, 2)]
    ).periods
    assert spans(within(periods, (ZERO + 4, ZERO + 6))) == [(4, 9), (5, 7)]
    assert [(a.row, b.row) for a, b in overlaps(periods)] == [(2, 3), (2, 4)]
    assert gaps(periods, (ZERO, ZERO + 14)) == [(ZERO + 9, ZERO + 12)]
    assert gaps(periods, (ZERO + 12, ZERO + 15)) == [(ZERO + 14, ZERO + 15)]
    assert by_day(periods, (ZERO - 1, ZERO + 6)) == [None, 1, 1, 1, 1, 2, 3]
    assert by_day(periods, (ZERO + 3, ZERO + 6), cost=True) == [None, 1, 1]


# The year.

POWER = steady(0, 365, fuel="electricity", meter="Main")


def test_the_year_before_a_leap_day():
    days = ("2024-02-28", "2024-02-29", "2024-03-29")
    assert [year_before(day_number(day)) for day in days] == [
        day_number(day) for day in ("2023-02-28", "2023-02-28", "2023-03-29")
    ]


def test_no_bills_give_no_year():
    assert (year([]).start, year([]).end, year([]).kwh) == (0, 0, {})
    assert "no bill of natural gas can be used" in told([*POWER, bill(0, 30, amount=None)])


def test_a_fuel_has_a_cost_only_if_each_of_its_meters_has():
    def cost(*costs):
        meters = (steady(0, 365, meter=str(at), cost=one) for at, one in enumerate(costs))
        return year(
            [b for some in meters for b in some] + steady(0, 365, fuel="steam", cost=7.0)
        ).cost

    assert cost(20.0, 0.0, 5.0) == {"gas": 50, "steam": 14}
    assert cost(None, 20.0) == {"steam": 14}


def test_a_meter_that_uses_nothing_still_has_its_standing_charge():
    assert year(steady(0, 365, 0, cost=20.0)).cost == {"gas": 40}
    assert year(steady(0, 365, 0)).cost == {}
    assert year([bill(0, 100, 0.5, cost=2.0), bill(100, 365, 1.5)]).cost == {"gas": 8}
    assert told(steady(0, 365, 0)) == ""


@pytest.mark.parametrize(("early", "meters"), [(7, ["New"]), (8, ["Old", "New"])])
def test_a_meter_replaces_one_that_stops_within_a_week_of_its_start(early, meters):
    old = steady(0, 200 + early, meter="Old", note="final bill")
    found = year(old + steady(200, 365, meter="New", note="first bill"))
    assert [one.name for one, _, _ in found.parts] == meters


@pytest.mark.parametrize(
    ("start", "end", "a_day", "kwh"),
    [
        (46, 365, 1, 319),
        (45, 365, 1, 365),
        (46, 365, 1.1, 401.5),
        (0, 274, 1, 274),
        (0, 275, 1, 365),
    ],
)
def test_a_small_meter_was_added_or_removed_if_more_than_a_bill_is_missing(start, end, a_day, kwh):
    some = POWER + steady(start, end, a_day, fuel="electricity", meter="Hut")
    assert year(some, 2021).kwh == {"electricity": pytest.approx(3650 + kwh)}
    assert ("only for those days" in told(some, 2021)) == (kwh < 365)


def test_a_small_meter_of_another_fuel_is_not_taken_for_new():
    assert year(POWER + steady(60, 365, 1)).kwh["gas"] == pytest.approx(365)


@pytest.mark.parametrize(
    ("end", "fuels"), [(-365, ["electricity", "gas"]), (-366, ["electricity"])]
)
def test_a_fuel_whose_bills_stopped_over_two_years_ago_is_no_longer_used(end, fuels):
    some = steady(-1000, 365, fuel="electricity") + steady(end - 365, end)
    assert list(year(some).kwh) == fuels
    assert year(some).end - ZERO == (end if "gas" in fuels else 365)


def test_a_meter_that_was_closed_as_the_year_began_counts_for_nothing():
    some = POWER + steady(-365, 0, note="final bill")
    assert year(some).kwh == {"electricity": 3650}
    assert "for nothing in the year" in told(some)


@pytest.mark.parametrize(
    ("others", "end"),
    [
        (steady(-100, 399), 399), (steady(-100, 399, note="final bill"), 400),
        (steady(-100, 300, fuel="export"), 400), (steady(40, 405), 400),
        (steady(40, 405, note="first bill"), 400),
        ([bill(None, day, fuel="propane") for day in (-90, 300)], 400),
        # Each fuel lacks as many days as its worst meter does, and a tie goes to the later year.
        (steady(40, 405) + steady(40, 405, fuel="steam"), 405),
        (steady(40, 405, meter="A") + steady(36, 405, meter="B") + steady(-9, 400, fuel="steam"),
         400),
    ],
)  # fmt: skip
def test_the_year_ends_where_the_fewest_days_lack_a_bill(others, end):
    some = steady(-100, 400, fuel="electricity") + steady(-9, 400, fuel="chilled_water") * (
        end == 400
    )
    assert year(some + others).end - ZERO == end


@pytest.mark.parametrize(("last", "end"), [(179, 365), (180, 180), (364, 364), (366, 365)])
def test_a_reporting_year_is_named_for_the_year_that_most_of_it_falls_in(last, end):
    assert year(steady(-400, last), 2021).end - ZERO == end


def test_old_bills_stand_in_for_their_own_latest_year():
    def stand_ins(*others):
        found = year(POWER + steady(-365, 0, meter="A") + list(others))
        return {
            one.name: (a - ZERO, b - ZERO) for one, (a, b), _ in found.parts if one.fuel == "gas"
        }

    assert stand_ins(*steady(-380, -20, meter="B")) == {"A": (-366, 0), "B": (-366, 0)}
    assert year(POWER + steady(-365, 0, fuel="export")).kwh == {"electricity": 3650}
    assert not year(POWER + steady(365, 730), 2021).kwh


@pytest.mark.parametrize(
    ("days", "kwh"),
    [((0, 100, 365), 600), ((1, 100, 365), 300), ((0, 100, 357), 700), ((-107, 93, 358), 500)],
)
def test_fills_give_the_use_if_they_span_the_year_to_within_a_week(days, kwh):
    fills = [bill(None, d, k, "propane") for d, k in zip(days, (100, 200, 400), strict=True)]
    assert year(POWER + fills).kwh["propane"] == pytest.approx(kwh)


def test_a_tank_and_then_a_meter_add_up():
    some = [bill(None, 9, 50, "propane", cost=30.0), *steady(0, 365, fuel="propane", cost=100.0)]
    assert (year(some).kwh, year(some).cost) == ({"propane": 3700}, {"propane": pytest.approx(230)})


@pytest.mark.parametrize(("start", "given"), [(-30, True), (335, False), (365, True)])
def test_a_dispute_withholds_only_a_year_that_holds_it(start, given):
    some = [bill(start, start + 30, 999), *run([10], -30), *steady(0, 335), *run([10, 10], 335)]
    assert year(some, 2021).kwh == ({"gas": 3650} if given else {})
    assert told(some, 2021).count("disagree") == 1
    assert "no bill for" not in told(some, 2021)


def test_a_negative_bill_that_is_kept_is_named():
    for fuel, words in (("electricity", "a net export"), ("gas", "a credit")):
        some = [bill(0, 300, fuel=fuel), bill(300, 365, -30, fuel, note="keep")]
        assert (year(some).kwh, words in told(some)) == ({fuel: 70}, True)


def test_bills_may_overlap_on_two_months():
    most, more = (year([*steady(0, 365), bill(10, 10 + days, 10 * days)]) for days in (62, 63))
    assert (most.kwh, most.estimated, more.kwh) == ({"gas": 3650}, True, {})


def test_a_week_that_is_missing_at_the_years_end_is_no_gap():
    found = year(steady(-9, 358) + steady(0, 366, fuel="electricity"), 2021)
    assert (found.kwh["gas"], found.estimated) == (3650, False)


@pytest.mark.parametrize(
    ("days", "after", "kwh"), [(45, 30, 6_900), (46, 30, None), (46, 16, 4_622), (46, 16.1, None)]
)
def test_a_line_bridges_45_days_or_any_gap_of_a_steady_meter(days, after, kwh):
    some = steady(0, 180) + steady(180 + days, 365, after)
    assert year(some).kwh.get("gas") == kwh
    assert "by degree-days" not in told(some) or not kwh


def test_a_gap_at_either_end_lies_between_the_last_bill_and_the_first():
    some = [
        bill(10, 11, 20),
        bill(11, 200, 1890),
        bill(200, 355, 4650),
        *steady(0, 366, fuel="steam"),
    ]
    assert year(some, 2021).kwh["gas"] == 6560 + 20 * 25


def test_a_gap_takes_the_same_days_of_the_year_before():
    some = [*steady(-365, -265), bill(-265, -205, 3000), *steady(-205, 100), *steady(160, 365)]
    assert year(some).kwh == {"gas": 3050 + 3000}


@pytest.mark.parametrize(("count", "words"), [(4, "2021. Bills cover"), (6, "and 2 more gaps")])
def test_every_short_gap_is_filled_and_four_are_named(count, words):
    some = [bill(20 * at + 1, 20 * at + 18, 170) for at in range(count)]
    some = [bill(-9, 1), *some, *steady(20 * count + 1, 365)]
    assert (year(some).kwh, year(some).days_billed) == ({"gas": 3650}, {"gas": 365 - 3 * count})
    assert words in told(some)


def test_days_before_a_first_bill_or_after_a_final_one_are_not_missing():
    def end(*gas):
        return year([*steady(-100, 400, fuel="electricity"), *gas]).end - ZERO

    assert end(*steady(45, 399, note="first bill")) == 399
    assert end(*steady(45, 399)) == 400
    assert (
        year(steady(0, 365, note="final bill") + steady(9, 380, fuel="steam", note="final")).end
        - ZERO
        == 380
    )


def test_exports_and_deliveries_do_not_set_the_year():
    for others in (steady(0, 500, fuel="export"), [bill(None, d, fuel="wood") for d in (9, 500)]):
        assert year(POWER + others, 2022).end - ZERO == 730
        assert year(steady(-400, 300) + others, 2021).end - ZERO == 300


def test_a_register_with_periods_is_used_from_reading_to_reading():
    assert spans(meter(dials(DOUBLING, periods=True)).periods) == [*pairwise(range(0, 301, 75))]


def test_a_new_meter_replaces_the_last_to_have_stopped():
    old = steady(-90, 100, meter="A", note="final bill") + steady(0, 200, meter="B")
    found = year(old + steady(200, 365, meter="C"))
    assert {one.name: kwh for one, _, kwh in found.parts} == {"A": 1000, "C": 3650}


def test_fills_that_end_a_few_days_early_give_the_year_up_to_the_last():
    drops = ((-10, 1), (10, 200), (360, 700))
    fills = [bill(None, day, kwh, "propane") for day, kwh in drops]
    assert year(POWER + fills).kwh["propane"] == 150 + 700
