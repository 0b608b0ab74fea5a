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
