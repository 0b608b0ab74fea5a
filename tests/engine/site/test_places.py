import pytest

from engine.site.emissions import factors_of
from engine.site.places import Place, city_names, locate, place_of, regional_climate


@pytest.mark.parametrize(
    ("entered", "name", "timezone", "grid", "holidays"),
    [
        (["Sudbury"], "Sudbury, ON", "America/Toronto", "ON", "CA-ON"),
        (["Whitby"], "Whitby, ON", "America/Toronto", "ON", "CA-ON"),
        (["Ottawa"], "Ottawa, ON", "America/Toronto", "ON", "CA-ON"),
        (["Scarborough", "ON"], "Scarborough, ON", "America/Toronto", "ON", "CA-ON"),
        (["Town of Kenora (Ont.)"], "Kenora, ON", "America/Winnipeg", "ON", "CA-ON"),
        (["ft mcmurray alberta"], "Fort McMurray, AB", "America/Edmonton", "AB", "CA-AB"),
        (["Washington, DC"], "Washington, DC", "America/New_York", "RFCE", "US"),
        (["Buffalo"], "Buffalo, NY", "America/New_York", "NYUP", "US"),
        (["NYC"], "New York City, NY", "America/New_York", "NYCW", "US"),
        (["saint louis mo"], "St. Louis, MO", "America/Chicago", "SRMW", "US"),
        (["El Paso, TX 79901"], "El Paso, TX", "America/Denver", "AZNM", "US"),
        (["San Juan", "PR", "US", "00901"], "San Juan, PR", "America/Puerto_Rico", "PRMS", "US"),
        (["Springfield", "", "", "1103"], "Springfield, MA", "America/New_York", "NEWE", "US"),
        (["", "", "", "s4p 3y2"], "Regina, SK", "America/Regina", "SK", "CA-SK"),
        (["14202-1234"], "Buffalo, NY", "America/New_York", "NYUP", "US"),
        (["Nowhere", "Manitoba"], "Manitoba", "America/Winnipeg", "MB", "CA-MB"),
        (["", "ON"], "Ontario", "", "ON", "CA-ON"),
        (["", "NY"], "New York", "America/New_York", "", "US"),
        (["Paris", "", "", "75001"], "Paris, France", "Europe/Paris", "", ""),
        (["Perth", "WA", "Australia", "6000"], "Perth, Australia", "Australia/Perth", "", ""),
        ([""], "", "", "", ""),
    ],
)
def test_a_town_or_postal_code_gives_the_place(entered, name, timezone, grid, holidays):
    place = locate(*entered)
    assert (place.name, place.timezone, place.grid) == (name, timezone, grid)
    assert (place.holidays, place.remark) == (holidays, "")


def test_an_ambiguous_town_is_asked_about_and_gives_nothing():
    place = locate("Springfield")
    assert (place.country, place.city, place.timezone, place.grid) == ("US", None, "", "")
    assert "“Springfield, MO”" in place.remark
    assert "“Springfield, MA”" in place.remark
    assert locate("London").country == ""
    assert locate("London", country="Canada").name == "London, ON"


def test_a_postal_code_elsewhere_is_asked_about():
    assert locate("Toronto", postal_code="14202") == Place(
        remark="Postal code 14202 is not in Toronto. Which of the two is right?"
    )
    place = locate("Toronto", "ON", postal_code="V6B 1A1")
    assert (place.name, "not in Ontario" in place.remark) == ("Toronto, ON", True)


def test_a_house_and_a_building_name_their_place_alike():
    assert place_of({"province": "ON", "fsa": "K1P"}) == locate("", "ON", "", "K1P")
    assert place_of({"fsa": "K1P"}).station == place_of({"city": "Ottawa"}).station != ""


def test_climates_follow_the_map():
    towns = ("Miami", "Atlanta", "Vancouver", "Toronto", "Sudbury", "Winnipeg", "Yellowknife")
    heating = [locate(town).city.hdd_base65f for town in towns]
    assert heating == sorted(heating)
    assert locate("Whistler").city.hdd_base65f > 1.2 * locate("Vancouver").city.hdd_base65f
    assert regional_climate("CA", "")[0] == "Canada"
    assert regional_climate("US", "") is None
    assert city_names().index("Toronto, ON") < city_names().index("Whitby, ON")


@pytest.mark.parametrize(
    ("values", "g_kwh"),
    [
        ({"city": "Buffalo"}, 124.91),
        ({"postal_code": "96813"}, 719.64),
        ({"city": "St. Louis"}, 625.89),
        ({"city": "Buffalo", "grid_region": "NYCW"}, 402.14),
        ({"city": "Buffalo", "electricity_g_kwh": 90.0}, 90),
        ({"city": "Calgary"}, 520),
        ({"state": "NY"}, None),
        ({"country": "Canada"}, None),
        ({}, None),
    ],
)
def test_electricity_emits_as_its_grid_does(values, g_kwh):
    assert (
        factors_of(values, place_of(values), ["electricity"])[0].g_kwh.get("electricity") == g_kwh
    )


def test_source_factors_are_the_country_s():
    canada, us = (factors_of({}, locate(city), [])[0] for city in ("Calgary", "Boston"))
    assert (canada.source["electricity"], canada.source["gas"]) == (1.83, 1.06)
    assert (us.source["electricity"], us.source["gas"]) == (2.8, 1.05)
    assert (canada.g_kwh["gas"], canada.g_kwh["oil"], us.g_kwh["gas"]) == (184.75, 256.25, 181.23)
