import gzip

import pytest

from engine.inputs.problems import InputError
from engine.readers import green_button
from engine.readers.green_button import bills_of_feed, read_green_button

MIDNIGHT = 1_672_549_200  # 1 January 2023 at UTC-5


def feed(readings, uom=169, multiplier=-3, more=""):
    rows = "".join(
        f"<IntervalReading><cost>123456</cost><timePeriod><duration>{duration}</duration>"
        f"<start>{MIDNIGHT + start}</start></timePeriod><value>12345</value></IntervalReading>"
        for start, duration in readings
    )
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><content><ReadingType>'
        f"{more}<powerOfTenMultiplier>{multiplier}</powerOfTenMultiplier><uom>{uom}</uom>"
        f"</ReadingType></content></entry><entry><content><IntervalBlock>{rows}</IntervalBlock>"
        "</content></entry></feed>"
    )


@pytest.fixture
def read(text_file):
    return lambda text: read_green_button(text_file(text, "use.xml"))


def test_cases_13_and_14_the_multiplier_scales_the_energy_and_not_the_cost(read):
    (bill,) = bills_of_feed(read(feed([(0, 31 * 86_400)])))
    assert bill[:6] == ("gas", "2023-01-01", "2023-01-31", 12.345, "therms", 1.23)


def test_short_intervals_become_months_that_break_at_a_missing_day(read):
    hours = [(hour * 3600, 3600) for hour in range(24 * 40) if hour // 24 != 9]
    bills = bills_of_feed(read(feed(hours, uom=72, multiplier=0)))
    assert [(b.start[5:], b.end[5:]) for b in bills] == [
        ("01-01", "01-09"), ("01-11", "01-31"), ("02-01", "02-09"),
    ]  # fmt: skip
    assert bills[0].amount == pytest.approx(9 * 24 * 12.345)


def test_reverse_flow_is_an_export_and_water_is_not_energy(read):
    day = [(0, 86_400)]
    assert read(feed(day, 72, more="<flowDirection>19</flowDirection>")).meters[0].fuel == "export"
    with pytest.raises(InputError, match="not energy"):
        read(feed(day, 119, more="<commodity>9</commodity>"))


def test_xml_that_expands_or_is_huge_or_broken_is_refused(read, tmp_path, monkeypatch):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(InputError, match="DOCTYPE"):
        read(f'<!DOCTYPE feed [<!ENTITY e0 "x">{entities}]><feed>&e9;</feed>')
    with pytest.raises(InputError, match="not Green Button XML"):
        read(feed([(0, 3600)])[:-20])
    with pytest.raises(InputError, match="no Green Button energy use"):
        read(f"<feed>{'<entry>' * 20_000}{'</entry>' * 20_000}</feed>")
    monkeypatch.setattr(green_button, "MAX_BYTES", 1_000_000)
    (packed := tmp_path / "use.xml.gz").write_bytes(gzip.compress(b" " * 2_000_000))
    with pytest.raises(InputError, match="more than 1 MB"):
        read_green_button(packed)


def test_the_sample_files(shared):
    daily = read_green_button(shared / "user_files" / "green_button_nist_daily_one_year.xml")
    bills = bills_of_feed(daily)
    assert (bills[0].start, bills[-1].end, len(bills)) == ("2013-01-01", "2014-03-20", 15)
    assert sum(bill.amount for bill in bills) == pytest.approx(sum(daily.meters[0].amounts))
    summaries = read_green_button(shared / "user_files" / "green_button_pge_usage_summaries.xml")
    assert [(b.amount, b.cost) for b in bills_of_feed(summaries)] == [
        (55, None),
        (128, None),
        (146, 233.64),
    ]


MONTH_S = 30 * 86_400


def entry(link, content, **links):
    more = "".join(f'<link rel="{rel.rstrip("_")}" href="{to}"/>' for rel, to in links.items())
    return f'<entry><link rel="self" href="{link}"/>{more}<content>{content}</content></entry>'


def stream(number, values, step=MONTH_S, first=0, flat=False, point=1, **codes):
    """A MeterReading with its type and its readings."""
    codes = {"commodity": 1, "uom": 72, "powerOfTenMultiplier": 3} | codes
    own = f"/MeterReading/{number}" if flat else f"/UsagePoint/{point}/MeterReading/{number}"
    rows = "".join(
        f"<IntervalReading><timePeriod><duration>{step}</duration><start>{MIDNIGHT + at * step}"
        f"</start></timePeriod><value>{value}</value></IntervalReading>"
        for at, value in enumerate(values, first)
    )
    kind = "".join(f"<{name}>{code}</{name}>" for name, code in codes.items())
    block = f"/IntervalBlock/{number}" if flat else f"{own}/IntervalBlock/1"
    return (
        entry(f"/ReadingType/{number}", f"<ReadingType>{kind}</ReadingType>")
        + entry(own, "<MeterReading/>", related=f"/ReadingType/{number}")
        + entry(block, f"<IntervalBlock>{rows}</IntervalBlock>", up=f"{own}/IntervalBlock")
    )


USE = stream(1, [30, 60, 30])
DAILY = [1] * 30 + [2] * 30 + [1] * 30
REGISTER = stream(2, [530, 590, 620], accumulationBehaviour=1)


@pytest.mark.parametrize(
    ("streams", "meters", "kwh"),
    [
        ((USE, stream(2, DAILY, 86_400)), 1, 120),
        ((USE, stream(2, DAILY[:20], 86_400)), 1, 120),
        ((USE, REGISTER), 1, 120),
        ((REGISTER,), 1, 90),
        ((stream(1, [30, 60, 30], accumulationBehaviour=1),), 1, 120),
        ((USE, stream(2, [20, 50, 20], flowDirection=4)), 1, 120),
        ((stream(2, [20, 50, 20], flowDirection=4),), 1, 90),
        ((USE, stream(2, [30, 60, 30])), 1, 120),
        ((USE, stream(2, [5, 5, 5])), 2, 135),
        ((USE, stream(2, [30, 60, 30], point=2)), 2, 240),
        ([stream(n, [40], first=n) for n in range(3)], 1, 120),
        ((stream(1, [30, 90], flat=True), stream(2, [5], flat=True, flowDirection=19)), 2, 120),
    ],
)
def test_the_same_energy_is_counted_once(read, streams, meters, kwh):
    found = read(f"<feed>{''.join(streams)}</feed>")
    assert len(found.meters) == meters
    assert sum(b.amount for b in bills_of_feed(found) if b.fuel == "electricity") == kwh


def test_gas_in_two_units_is_taken_as_energy(read):
    volume = stream(1, [280, 280], commodity=7, uom=167, powerOfTenMultiplier=0)
    assert read(f"<feed>{volume}</feed>").meters[0].unit == "m³"
    therms = stream(2, [100, 100], commodity=7, uom=169, powerOfTenMultiplier=0)
    assert [meter.unit for meter in read(f"<feed>{volume}{therms}</feed>").meters] == ["therms"]


@pytest.mark.parametrize("written", [250_000, 25_000_000])
def test_a_bills_own_scale_is_believed_where_the_standards_price_is_impossible(read, written):
    summary = (
        f"<UsageSummary><billingPeriod><duration>{MONTH_S}</duration><start>{MIDNIGHT}</start>"
        f"</billingPeriod><billLastPeriod>{written}</billLastPeriod><costAdditionalDetailLastPeriod>"
        "<measurement><powerOfTenMultiplier>-3</powerOfTenMultiplier><uom>80</uom></measurement>"
        "</costAdditionalDetailLastPeriod><overallConsumptionLastPeriod><uom>42</uom>"
        "<value>500</value></overallConsumptionLastPeriod></UsageSummary>"
    )
    (bill,) = bills_of_feed(read(f"<feed>{entry('/UsageSummary/1', summary)}</feed>"))
    assert (bill.fuel, bill.amount, bill.cost) == ("gas", 500, 250)


def test_readings_without_a_type_have_no_unit_and_take_their_length_from_their_steps(read):
    rows = "".join(
        f"<IntervalReading><timePeriod><start>{MIDNIGHT + 900 * at}</start></timePeriod>"
        "<value>0.5</value></IntervalReading>"
        for at in range(3)
    )
    (meter,) = read(
        f"<entry><content><IntervalBlock>{rows}</IntervalBlock></content></entry>"
    ).meters
    assert (meter.fuel, meter.unit, meter.durations_s) == ("", "", [900] * 3)
