"""Made-up rows under the headers of tables that cities, assessors and researchers publish."""

from typing import NamedTuple

import pytest

from engine.airtightness.fields import HOUSE
from engine.api.options import AnswerOptions
from engine.benchmarking.files.sources import read_portfolio
from engine.inputs.problems import InputError
from engine.inputs.schema import to_rows
from engine.readers.importing import import_file

FT2, KBTU, THERM = 0.09290304, 0.29307107, 29.307107
EUI = "reported_site_eui_kwh_m2"
OFFICE = {"building_type": "office", "floor_area_m2": 50_000 * FT2, EUI: 80 * KBTU / FT2}
FUELS = {"electricity_kwh": 2e6 * KBTU, "gas_kwh": 2e6 * KBTU}


class Table(NamedTuple):
    text: str
    first_row: dict
    """None stands for a field that must stay blank."""
    answers: dict | None = None
    """Where the file itself cannot tell."""


BUILDINGS = {
    "Philadelphia, city buildings": Table(
        "FACILITY_DESCRIPTION,ASSET_ADDR,ASSET_ZIP,ASSET_ID,BLDG_FLOOR_AREA,YEAR_BUILT,"
        "PROPERTY_TYPE,SECTOR,NUMBER_OF_BUILDINGS,ENERGY_STAR_SCORE,SITE_EUI (kBtu/ft2),"
        "WEATHER_NORMALIZED_SITE_EUI (kBtu/ft2),SOURCE _EUI (kBtu/ft2),"
        "TOTAL_GHG_EMISSIONS (MtCO2e),ELECTRIC_USE (kWh),GAS_USE (therms),STEAM_USE (kBtu),"
        "OIL_USE (kBtu)\n"
        "Annex,1 Elm St,19102,77,50000,1960,Office,Admin,1,60,80,83,170,300,586142,20000,0,0",
        OFFICE | FUELS | {"year_built": 1960, "building_id": "77", "postal_code": "19102"},
    ),
    "Philadelphia, large buildings": Table(
        "objectid,data_year,portfolio_manager_id,property_name,street_address,postal_code,"
        "year_built,primary_prop_type_epa_calc,total_floor_area_bld_pk_ft2,electric_use_kbtu,"
        "natural_gas_use_kbtu,fuel_oil_02_use_kbtu,steam_use_kbtu,energy_star_score,"
        "site_eui_kbtuft2,source_eui_kbtuft2,water_use_all_kgal,total_ghg_emissions_mtco2e\n"
        "1,2023,77,Annex,1 Elm St,19102,1960,Office,50000,2000000,1900000,100000,,60,80,170,9,300",
        OFFICE | {"gas_kwh": 1.9e6 * KBTU, "fuel_oil_kwh": 1e5 * KBTU, "year": 2023},
    ),
    "Chicago": Table(
        "Data Year,ID,Property Name,Reporting Status,Address,ZIP Code,Chicago Energy Rating,"
        "Community Area,Primary Property Type,Gross Floor Area - Buildings (sq ft),Year Built,"
        "# of Buildings,Water Use (kGal),ENERGY STAR Score,Electricity Use (kBtu),"
        "Natural Gas Use (kBtu),District Steam Use (kBtu),District Chilled Water Use (kBtu),"
        "All Other Fuel Use (kBtu),Site EUI (kBtu/sq ft),Source EUI (kBtu/sq ft),"
        "Weather Normalized Site EUI (kBtu/sq ft),GHG Intensity (kg CO2e/sq ft)\n"
        "2022,77,Annex,Submitted,1 Elm St,60601,3,LOOP,Office,50000,1960,1,900,60,2000000,"
        "2000000,,,,80,170,83,7",
        OFFICE | FUELS | {"year": 2022},
    ),
    "Seattle": Table(
        "OSEBuildingID,DataYear,BuildingType,PrimaryPropertyType,PropertyName,Address,City,State,"
        "ZipCode,YearBuilt,NumberofBuildings,NumberofFloors,PropertyGFATotal,PropertyGFAParking,"
        "PropertyGFABuilding(s),LargestPropertyUseType,LargestPropertyUseTypeGFA,"
        "SecondLargestPropertyUseType,SecondLargestPropertyUseTypeGFA,ENERGYSTARScore,"
        "SiteEUI(kBtu/sf),SiteEUIWN(kBtu/sf),SourceEUI(kBtu/sf),SiteEnergyUse(kBtu),"
        "SiteEnergyUseWN(kBtu),SteamUse(kBtu),Electricity(kWh),Electricity(kBtu),"
        "NaturalGas(therms),NaturalGas(kBtu)\n"
        "77,2016,NonResidential,Small- and Mid-Sized Office,Annex,1 Elm St,Seattle,WA,98101,1960,"
        "1,4,62000,12000,50000,Office,50000,Parking,12000,60,80,83,170,4000000,4150000,0,586142,"
        "2000000,20000,2000000",
        OFFICE | FUELS | {"floors": 4, "building_id": "77"},
    ),
    "Washington": Table(
        "PID,PMPROPERTYID,PROPERTYNAME,REPORTINGYEAR,REPORTEDADDRESS,YEARBUILT,"
        "PRIMARYPROPERTYTYPE_SELFSELECT,PRIMARYPROPERTYTYPE_EPACALC,TAXRECORDFLOORAREA,"
        "REPORTEDBUILDINGGROSSFLOORAREA,ENERGYSTARSCORE,SITEEUI_KBTU_FT,"
        "WEATHERNORMALZEDSITEEUI_KBTUFT,SOURCEEUI_KBTU_FT,WATERUSE_ALLWATERSOURCES_KGAL,"
        "NATURALGASUSE_THERMS,ELECTRICITYUSE_RENEWABLE_KWH,ELECTRICITYUSE_GRID_KWH,"
        "DISTRSTEAM_KBTU,FUELOILANDDIESELFUELUSEKBTU,NATURALGAS_KBTU_JANUARY\n"
        "PM77,77,Annex,2022,1 Elm St,1960,Office,Office,57000,50000,60,80,83,170,900,18000,0,"
        "586142,150000,50000,400000",
        OFFICE | {"electricity_kwh": 586_142, "gas_kwh": 18_000 * THERM, "steam_kwh": 1.5e5 * KBTU},
    ),
    "Boston, to 2020": Table(
        "Property Name,Property Type,Address,ZIP, Gross Area (sq ft) ,Site EUI (kBTU/sf),"
        "Energy Star Score,Property Uses,Year Built,GHG Intensity (kgCO2/sf),"
        " Total Site Energy (kBTU) ,% Electricity,% Gas, Onsite Renewable (kWh) \n"
        'Annex,Office,1 Elm St,2110,"50,000",80,60,Office,1960,7,"4,000,000",50%,50%,',
        OFFICE | {"electricity_kwh": None, "gas_kwh": None},
    ),
    "Ontario public sector, 2019": Table(
        "Year,Sector,Organization,Operation,Operation Type,Address,City,Postal Code,"
        "Total Indoor Space_x,Unit of Measure,Weekly Average Hours,Electricity_Quantity,"
        "Electricity_Unit,NaturalGas_Quantity,NaturalGas_Unit,FuelOil12_Quantity,FuelOil12_Unit,"
        "GHG Emissions KG,Energy Intensity GJ_m2\n"
        '2019,School Board,A Board,Elm P.S.,School,1 Elm St,Ajax,L1S1A1,"50,000",Square feet,60,'
        '"500,000",kWh,2000,Giga Joule,0,,"45,000",0.82\n'
        "2019,School Board,A Board,Oak P.S.,School,2 Oak St,Ajax,L1S1A1,4000,Square meters,50,"
        "300000,kWh,30000,Cubic Meter,900,Litre,60000,0.57",
        {"building_type": "school", "floor_area_m2": 50_000 * FT2, "weekly_hours": 60}
        | {"electricity_kwh": 500_000, "gas_kwh": 2e6 / 3.6},
    ),
    "Ontario public sector, 2011": Table(
        "Sector Name,Organization Name,Operation Name,Operation Type,City,Total Floor Area,Unit1,"
        "Average Hours Per Week,Electricity,Unit2,Natural Gas,Unit3,Propane,Unit6\n"
        "Municipal,A Town,Town Hall,Administrative offices and related facilities,Ajax,3000,"
        "Square meters,45,400000,kWh,900,Giga Joule,0,",
        {"building_type": "office", "floor_area_m2": 3000, "weekly_hours": 45}
        | {"electricity_kwh": 400_000, "gas_kwh": 250_000, "building_name": "Town Hall"},
    ),
    "Building Data Genome": Table(
        "building_id,site_id,primaryspaceusage,sub_primaryspaceusage,sqm,timezone,electricity\n"
        "Elm_office_Ann,Elm,Office,Office,4000,US/Eastern,Yes",
        {"building_id": "Elm_office_Ann", "building_type": "office", "floor_area_m2": 4000},
    ),
    "Boston, 2025": Table(
        "Building information,,,,,,,Energy,,\n"
        "BERDO ID,Property Owner Name,Building Address,Building Address City,"
        "Building Address Zip  Code,Reported Gross Floor Area (Sq Ft),Largest Property Type,"
        "Site EUI (Energy Use Intensity kBtu/ft²),Electricity Usage (kWh),"
        "Natural Gas Usage (kBtu)\n"
        "77,Elm LLC,1 Elm St,Boston,2110,50000,Office,80,586142,2000000",
        OFFICE | FUELS | {"building_id": "77", "city": "Boston", "address": "1 Elm St"},
    ),
    "California": Table(
        "Building Energy Benchmarking\n\nPortfolio Manager Property ID,Property Name,Address 1,"
        "City,Postal Code,Primary Property Type - Portfolio Manager-Calculated,"
        "Property GFA - Calculated (Buildings) (ft²),Weather Normalized Site EUI (kBtu/ft²),"
        "Electricity Use - Grid Purchase (kBtu),Natural Gas Use (kBtu)\n"
        "77,Annex,1 Elm St,Fresno,93701,Office,50000,83,2000000,2000000",
        OFFICE | FUELS | {EUI: None, "city": "Fresno"},
    ),
    "Denver": Table(
        "Building_ID,Property_Name,Street,Zipcode,Master_Property_Type,Master_Sq_Ft,Year_Built,"
        "Reporting_Year,Electricity_Use_Grid_Purchase__,Natural_Gas_Use__kBtu_,"
        "Site_EUI__kBtu_Sq_Ft_,Energy_Star_Score\n"
        "77,Annex,1 Elm St,80202,Office,50000,1960,2023,586142,2000000,80,60",
        OFFICE | FUELS,
    ),
    "Montgomery County": Table(
        "ESPM Property ID,Building Name,Address,City,Zip,Primary Property Type Self Selected,"
        "Reported Property Gross Floor Area,Year Built,Reporting Year Start Date,Electricity (kWh),"
        "Natural Gas (therms),Site EUI,ENERGY STAR Score\n"
        "77,Annex,1 Elm St,Bethesda,20814,Office,50000,1960,01/01/2024,586142,20000,80,60",
        OFFICE | FUELS | {"building_id": "77"},
    ),
    "San Francisco": Table(
        "Parcel Number,Building Name,Building Address,Postal Code,Floor Area,"
        "Property Type - Self Selected,Year Built,Benchmark Year,ENERGY STAR Score,"
        "Site EUI (kBtu/ft2),Electricity Use - Grid Purchase (kWh),Natural Gas Use (kBtu)\n"
        "0311/012,Annex,1 Elm St,94102,50000,Office,1960,2022,60,80,586142,2000000",
        OFFICE | FUELS | {"address": "1 Elm St"},
    ),
    "San Jose": Table(
        "SAN JOSE BUILDING ID,STREET,CITY,ZIP CODE,PRIMARY PROPERTY TYPE,"
        "REPORTED GROSS FLOOR AREA (ft^2),YEAR BUILT,ANNUAL REPORTING YEAR,"
        "TOTAL ELECTRICITY USE (kWh),TOTAL NATURAL GAS USE (therms),"
        "SITE ENERGY USE INTENSITY (kBTU/ft^2),ENERGY STAR SCORE\n"
        "77,1 Elm St,San Jose,95110,Office,50000,1960,2024,586142,20000,80,60",
        OFFICE | FUELS | {"building_id": "77"},
    ),
    "Berkeley": Table(
        "BESO ID,Building Name,Building Address,BESO Property Type,Floor Area,"
        "2023 Site EUI (kBtu/ft2),2023 Electricity Use Grid Purchase (kWh),"
        "2023 Natural Gas Use (therms),2024 Site EUI (kBtu/ft2),"
        "2024 Electricity Use Grid Purchase (kWh),2024 Natural Gas Use (therms)\n"
        "77,Annex,1 Elm St,Office,50000,100,732678,25000,80,586142,20000",
        OFFICE | FUELS | {"building_id": "77"},
    ),
    "Honolulu": Table(
        "Better Buildings Benchmarking\nO\u02bbahu Building ID,Building Name,Building Street,"
        "Building City,Primary Use Type,Building Gross Floor Area,Year Built,Reporting Year,"
        "Aggregated Grid Electricity Use (kWh),Aggregated Natural Gas Use (Therms),"
        "Energy Use Intensity (Site EUI),ENERGY STAR® score\n"
        "77,Annex,1 Elm St,Honolulu,Office,50000,1960,2023,586142,20000,80,60",
        OFFICE | FUELS | {"city": "Honolulu"},
    ),
    "Minneapolis": Table(
        "address,zip_code,energy_star_score,prop_type,floor_area,floor_area_parking,year_built,"
        "total_GHG_emissions,site_EUI\n1 Elm St,55404,88,Office,50000,9000,1996,847,80",
        OFFICE,
        {"column": ["floor_area=ft2", "site_EUI=kBtu/ft2"]},
    ),
}

HOUSES = {
    "NRCan's evaluations": Table(
        "HOUSEID,PROVINCE,CLIENTCITY,CLIENTPCODE,YEARBUILT,TYPEOFHOUSE,STOREYS,HSEVOL,"
        "BASEMENTFLOORAR,FURNACEFUEL,FURNACETYPE,CEILINS,MAINWALLINS,FNDWALLINS,AIR50P,"
        "UGRAIR50P,UGRCEILINS,CENVENTSYSTYPE\n"
        "77,ON,Ajax,L1S,1974,Single Detached,Two storeys,520,70,Natural Gas,Condensing furnace,"
        "4.9,2.1,1.2,5.5,4.6,8.8,No ventilation system",
        {"house_id": "77", "dwelling_type": "single_detached", "storeys": "two", "fsa": "L1S"}
        | {"volume_m3": 520, "heating_fuel": "natural_gas", "ceiling_rsi": 4.9, "wall_rsi": 2.1}
        | {"foundation_rsi": 1.2, "ach50": 5.5, "heated_floor_area_m2": None},
        {"column": "UGRCEILINS=RSI"},
    ),
    "ResStock": Table(
        "bldg_id,in.state,in.sqft,in.vintage,in.geometry_building_type_recs,in.geometry_stories,"
        "in.geometry_foundation_type,in.heating_fuel,in.hvac_heating_type_and_fuel,"
        "in.insulation_ceiling,in.insulation_wall,in.infiltration,in.windows,in.water_heater_fuel\n"
        "77,MN,1690,1970s,Single-Family Detached,2,Heated Basement,Natural Gas,"
        'Natural Gas Fuel Furnace,R-30,"Wood Stud, R-7",15 ACH50,"Double, Clear, Metal, Air",'
        "Electricity",
        {"dwelling_type": "single_detached", "storeys": "two", "year_built": 1975}
        | {"listed_area_m2": 1690 * FT2, "foundation_type": "basement"}
        | {"heating_fuel": "natural_gas", "heating_system": "furnace", "window_glazing": "double"}
        | {"ceiling_rsi": 30 * 0.17611, "wall_rsi": 7 * 0.17611},
    ),
    "An assessor's roll (Ames)": Table(
        "Id,LotArea,BldgType,HouseStyle,YearBuilt,YearRemodAdd,RoofStyle,TotalBsmtSF,Heating,"
        "1stFlrSF,GrLivArea,GarageYrBlt,GarageArea\n"
        "77,8450,1Fam,2Story,1974,2003,Gable,0,GasA,856,1710,1990,548",
        {"dwelling_type": "single_detached", "storeys": "two", "year_built": 1974}
        | {"listed_area_m2": 1710 * FT2},
        {"for_all": "state=IA"},
    ),
    "A broker's listings (Redfin)": Table(
        "SALE TYPE,SOLD DATE,PROPERTY TYPE,ADDRESS,CITY,STATE OR PROVINCE,ZIP OR POSTAL CODE,PRICE,"
        "BEDS,BATHS,LOCATION,SQUARE FEET,LOT SIZE,YEAR BUILT,DAYS ON MARKET,$/SQUARE FEET,STATUS\n"
        "MLS Listing,,Single Family Residential,1 Elm St,Ottawa,ON,K1S 2B3,749000,3,2,Glebe,1500,"
        "4000,1925,12,499,Active",
        {"dwelling_type": "single_detached", "state": "ON", "fsa": "K1S 2B3", "year_built": 1925}
        | {"listed_area_m2": 1500 * FT2, "city": "Ottawa", "fuel_price": None},
        {"for_all": "storeys=2"},
    ),
}


def first_row(name, path, **options):
    path.write_text((BUILDINGS | HOUSES)[name].text, encoding="utf-8")
    with AnswerOptions(**options).answering() as answers:
        if name in BUILDINGS:
            return read_portfolio(path, answers=answers).buildings[0]
        return to_rows(import_file(path, HOUSE, answers).columns)[0]


@pytest.mark.parametrize("name", BUILDINGS | HOUSES)
def test_a_published_layout_is_read(name, tmp_path):
    table = (BUILDINGS | HOUSES)[name]
    if table.answers:
        with pytest.raises(InputError, match="Give --"):
            first_row(name, tmp_path / "a.csv")
    row = first_row(name, tmp_path / "a.csv", **table.answers or {})
    assert {field: row.get(field) for field in table.first_row} == {
        field: pytest.approx(cell, rel=1e-4) if isinstance(cell, int | float) else cell
        for field, cell in table.first_row.items()
    }
