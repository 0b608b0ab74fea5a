"""Headers and cells in their author's own words."""

import pytest

from engine.airtightness.fields import HOUSE
from engine.api.options import AnswerOptions
from engine.benchmarking.fields import BUILDING
from engine.benchmarking.files.sources import read_portfolio
from engine.inputs.other_columns import OTHER_COLUMNS, other_columns
from engine.inputs.problems import InputError, Problem
from engine.inputs.schema import Schema, to_rows
from engine.readers.delimited import read_delimited
from engine.readers.importing import import_layouts
from engine.readers.layout import find_layout

FT2, R, THERM = 0.09290304, 0.1761101837, 29.307107


def imported(text, schema=HOUSE):
    return import_layouts([find_layout(read_delimited(text.encode(), "a"), schema)], schema)


def read(header, cell, schema=HOUSE):
    """What a table takes from one more column."""
    (row,) = to_rows(imported(f'Address,City,"{header}"\n1 Elm,Ajax,"{cell}"', schema).columns)
    return {
        name: one for name, one in row.items() if name not in ("address", "city", "other_columns")
    }


@pytest.fixture
def building(text_file):
    def first(headers, cells, title="", **options):
        path = text_file(f"{title}\nType,{headers}\nOffice,{cells}")
        with AnswerOptions(**options).answering() as answers:
            return read_portfolio(path, answers=answers).buildings[0]

    return first


@pytest.mark.parametrize(
    ("header", "cell", "expected"),
    [
        ("Clg Ht (ft)", "8", {"ceiling_height_m": 2.4384}),
        ("HEIGHT OF CEILING IN METRES", "2.4", {"ceiling_height_m": 2.4}),
        ("YEAROFCONSTRUCTION", "1950", {"year_built": 1950}),
        ("Built yr", "late 1950s", {"year_built": 1958}),
        ("Contsruction year", "1946-60", {"year_built": 1953}),
        ("Total square footage", "1,040 approx", {"listed_area_m2": 1040 * FT2}),
        ("Existing attic insul. R", "2x6 joists, R-20 batts", {"ceiling_rsi": 20 * R}),
        ("Unit #", "7", {"house_id": "7"}),
        ("# Floors", "1½", {"storeys": "one_and_half"}),
        ("Bsmt?", "Y", {"foundation_type": "basement"}),
        ("Basement", "Full", {"foundation_type": "basement"}),
        ("HRV", "yes", {"ventilation": "hrv"}),
        ("Foundation", "Slab, no basement", {"foundation_type": "slab_or_none"}),
        ("Heat", "Gas furnace", {"heating_system": "furnace", "heating_fuel": "natural_gas"}),
        ("Fuel", "Elec BB", {"heating_system": "baseboard", "heating_fuel": "electricity"}),
        ("Heating", "Oil boiler, wood backup", {"heating_system": "boiler", "heating_fuel": "oil"}),
        ("Primary heat source", "Natural gas", {"heating_fuel": "natural_gas"}),
        ("Pre-retrofit ACH50", "7", {"ach50": 7}),
        ("Storeys", "2 + bsmt", {"storeys": "two"}),
        ("Gas price ($/therm)", "1.2", {"gas_price": "1.2/therm"}),
        ("Elec rate, cents per kWh", "14", {"electricity_price": "0.14/kWh"}),
        ("Heating", "LP gas", {"heating_fuel": "propane"}),
        ("Style", "Bungalow", {"dwelling_type": "single_detached", "storeys": "one"}),
        ("Type", "Semi-detatched bungalow", {"dwelling_type": "semi_detached", "storeys": "one"}),
        ("Type", "3 bed two-storey end townhouse", {"dwelling_type": "row_end", "storeys": "two"}),
        ("Type", "Single family", {"dwelling_type": "single_detached"}),
        ("What it is", "Hi ranch", {"dwelling_type": "single_detached", "storeys": "split_entry"}),
        ("Windows", "Dual pane vinyl", {"window_glazing": "double", "window_frame": "vinyl"}),
    ],
)  # fmt: skip
def test_a_surveyor_s_own_words(header, cell, expected):
    assert read(header, cell) == {
        name: one if isinstance(one, str) else pytest.approx(one) for name, one in expected.items()
    }


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Lot area (sq ft)", "4000"), ("Garage sq ft", "500"), ("Main floor area (m2)", "90"),
        ("Wall area (m2)", "200"), ("Bsmt sq ft", "800"), ("Year renovated", "1999"),
        ("Furnace year", "2005"), ("Water heater fuel", "Gas"), ("Dryer fuel", "Electric"),
        ("Garage type", "Detached"), ("Phone number", "555"), ("Mailing address", "2 Oak"),
        ("Estimated ACH50", "4"), ("Height (m)", "6"), ("Area", "North End"),
        ("Elevation m", "250"), ("Gas (m3)", "2500"), ("Street number", "12"),
        ("Roof", "Metal"), ("Price", "749000"),
    ],
)  # fmt: skip
def test_a_column_about_something_else_is_not_read(header, cell):
    assert read(header, cell) == {}


@pytest.mark.parametrize(
    ("header", "cell"),
    [
        ("Weather normalized site EUI (kBtu/ft2)", "80"), ("Electricity (kWh/sq ft)", "12"),
        ("# of Buildings", "1"), ("Parking GFA (ft2)", "9000"), ("Site area (m2)", "9000"),
        ("% Electricity", "50"), ("Second largest property use type", "Bank"),
        ("Office - Gross Floor Area (ft²)", "900"), ("Electricity GHG (t)", "9"),
    ],
)  # fmt: skip
def test_nor_is_one_of_a_building(header, cell):
    assert read(header, cell, BUILDING) == {}


@pytest.mark.parametrize(
    ("name", "text", "offered"),
    [
        ("dwelling_type", "Townhouse bungalow", ["row_end", "row_middle"]),
        ("heating_fuel", "Oil/wood", ["oil", "wood"]),
        ("heating_fuel", "Coal furnace", []),
        ("ventilation", "HRV not working", []),
        ("foundation_type", "Basement or crawl", []),
        ("dwelling_type", "Basement apartment", []),
        ("storeys", "4 storey, 2 units", []),
    ],
)
def test_an_unclear_phrase_is_offered_only_what_it_allows(name, text, offered):
    assert isinstance(HOUSE[name].parse(text), Problem)
    assert HOUSE[name].readings(text) == offered
    assert "Did you mean" not in HOUSE[name].parse(text).message


def test_a_building_s_use_in_other_words():
    use = BUILDING["building_type"]
    assert use.parse("Public libraries") == "library"
    assert use.parse("Biblioth\ufffdque") == use.parse("BibliothÃ¨que") == "library"
    assert use.parse("Food bank").message == "“Food bank” is not one of the choices."
    assert "Did you mean" not in use.parse("NonResidential").message


def test_a_field_s_own_column_outranks_a_phrase_and_its_labels_say_no_more():
    columns = imported("Type,Floors,Heating\nBungalow,2,Electric baseboards\nBungalow,,").columns
    assert columns["storeys"] == ["two", "one"]
    assert "heating_fuel" not in columns


def test_an_unknown_word_is_noted_once():
    (note,) = imported("Type,Floors\nDuplex,1\nduplex,2\nDUPLEX,2").word_notes()
    assert "in 3 rows" in note
    assert '--means "Duplex=Detached duplex"' in note


def test_a_bare_column_takes_the_unit_of_its_like():
    assert imported("Attic R,Wall\n40,5.5").columns["wall_rsi"] == [pytest.approx(5.5 * R)]


def test_a_bare_column_that_differs_from_its_like_is_asked_about():
    layout = find_layout(read_delimited(b"Attic,Wall\n40,5", "a"), HOUSE)
    assert [bool(match.question) for match in layout.matches] == [False, True]


def test_control_characters_become_spaces():
    assert HOUSE["house_id"].parse("Main\x0bAnnex\x1b\r\nWest\ufffe") == "Main Annex \nWest"


def test_the_user_s_other_columns_are_kept():
    schema = Schema("house", (HOUSE["house_id"], HOUSE["storeys"], OTHER_COLUMNS))
    rows = to_rows(
        imported('ID,Rent,Storeys,Rent,Pets\nA,900,2,"=1;""x""",\nB,,1,,', schema).columns
    )
    assert list(map(other_columns, rows)) == [{"Rent": "900", "Rent (D)": '=1;"x"'}, {}]
    assert other_columns({OTHER_COLUMNS.name: "[typed over"}) == {}


def test_units_stated_in_a_title(building):
    row = building(
        "Area,Electricity,Gas", "900,5,7", "Areas in sq. ft. Electricity in MWh; gas in GJ"
    )
    expected = 900 * FT2, 5000, 7000 / 3.6
    assert (row["floor_area_m2"], row["electricity_kwh"], row["gas_kwh"]) == pytest.approx(expected)
    with pytest.raises(InputError, match='--column "Gas=UNIT"'):
        building("Area (m2),Electricity,Gas", "900,5,7", "Electricity in kWh")


def test_a_unit_beside_the_figure_that_is_none_is_a_bad_cell():
    gas = imported("Type,Gas,Unit\nOffice,2,therms\nOffice,3,bags\nOffice,0,", BUILDING).columns[
        "gas_kwh"
    ]
    assert (gas[0], gas[1].text, gas[2]) == (pytest.approx(2 * THERM), "3 bags", 0)


@pytest.mark.parametrize(("energy", "area"), [("80000", 1000 * FT2), ("861113", 1000)])
def test_an_area_s_unit_is_the_one_in_which_the_figures_agree(building, energy, area):
    row = building("GFA,Site EUI (kBtu/ft2),Site energy (kBtu)", f"1000,80,{energy}")
    assert row["floor_area_m2"] == pytest.approx(area)


def test_therms_are_taken_over_ccf(building):
    row = building("Area (m2),Natural gas (ccf),Gas use (therms)", "900,1000,1045")
    assert row["gas_kwh"] == pytest.approx(1045 * THERM)


@pytest.mark.parametrize(
    ("headers", "cells", "answer", "gas_kwh"),
    [
        ("Gas (MCF)", "10", "Gas (MCF)=kcf", 10 * 10.26 * THERM),
        ("Gas x1000 (therms)", "10", "Gas x1000 (therms)=", None),
        ("Natural gas (kWh),Gas use (kWh)", "10,5", "Gas use (kWh)=+", 15),
        ("Gas (kWh),Gas annex (kWh)", "10,5", "Gas annex (kWh)=+", 15),
        ("Other fuel (kWh)", "10", "Other fuel (kWh)=gas_kwh:kWh", 10),
        ("Gas January (kWh)", "10", "Gas January (kWh)=", None),
    ],
)
def test_a_fuel_is_never_dropped_unasked(building, headers, cells, answer, gas_kwh):
    table = f"Area (m2),Electricity (kWh),{headers}", f"900,7,{cells}"
    with pytest.raises(InputError, match="Give --column"):
        building(*table)
    assert building(*table, column=answer).get("gas_kwh") == (gas_kwh and pytest.approx(gas_kwh))


def test_what_is_no_lost_fuel_raises_no_question(building):
    headers = (
        "Area (m2),Annual kWh,Total gas (kWh),Gas annex (kWh),Gas ($),Oil (MCF),Electricity (kW)"
    )
    row = building(headers, "900,7,10,5,80,0,3")
    assert (row["electricity_kwh"], row["gas_kwh"], row["gas_cost"]) == (7, 10, 80)


def test_bare_electricity_is_asked_about_beside_kbtu(building):
    with pytest.raises(InputError, match=r"Electricity.*kWh or kBtu"):
        building("Area (m2),Electricity,Gas (kBtu)", "900,7,10")


def test_a_row_of_units_under_headers_in_other_words():
    text = "Prop type,Gross sq ft,Annual elec (kWh),Nat gas used\n,ft2,kWh,GJ\nOffice,900,7,36"
    (row,) = to_rows(imported(text, BUILDING).columns)
    expected = 900 * FT2, 7, 10_000
    assert (row["floor_area_m2"], row["electricity_kwh"], row["gas_kwh"]) == pytest.approx(expected)


@pytest.mark.parametrize("written", ["1.5E+00", "\uff11\uff0e\uff15"])
def test_storeys_as_programs_write_numbers(written):
    assert HOUSE["storeys"].parse(written) == "one_and_half"


@pytest.mark.parametrize(
    ("cell", "storeys"),
    [("ONE & 1/2 STOREY", "one_and_half"), ("2 and 1/2 sty", "two_and_half"), ("1.2 storey", None)],
)
def test_a_fraction_of_a_storey_is_never_a_whole_one(cell, storeys):
    found = read("Storeys", cell)["storeys"]
    assert (None if isinstance(found, Problem) else found) == storeys


def test_a_flag_or_a_code_is_no_measurement():
    text = (
        "City,Built,Blower door test,Basement,Basement desc\nAjax,1950,1,5,Full\nAjax,1960,0,5,Full"
    )
    assert imported(text).columns.keys() - {"other_columns"} == {
        "city",
        "year_built",
        "foundation_type",
    }


def test_a_fuel_that_only_its_unit_betrays_is_asked_about(building):
    with pytest.raises(InputError, match=r"Boiler \(gal\)”\): which fuel is it"):
        building("Area (m2),Electricity (kWh),Boiler (gal)", "900,90000,4000")
    assert building("Area (m2),2022 kWh,2023 kWh,Sewer (gal)", "900,7000,8000,50")[
        "electricity_kwh"
    ] == pytest.approx(8000)
