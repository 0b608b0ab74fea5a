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
AN_OFFICE = {"building_type": "office", "floor_area_m2": 50_000 * FT2}
DETACHED = {"dwelling_type": "single_detached"}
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
    "Boston University": Table(
        "Code,Address,Property Type,E (kWh),G (therms),O (gallons),"
        "Building Gross Square Footage\n77,1 Elm St,Office,586142,20000,0,50000",
        {"floor_area_m2": 50000 * FT2} | FUELS,
    ),
    "ComStock": Table(
        "bldg_id,in.state,in.comstock_building_type,in.sqft..ft2,in.number_of_stories,"
        "in.year_built,out.electricity.total.peak_demand..kw,"
        "out.electricity.cooling.energy_consumption..kwh,"
        "out.electricity.total.energy_consumption..kwh,"
        "out.natural_gas.total.energy_consumption..kwh,"
        "out.site_energy.total.energy_consumption..kwh\n77,CO,MediumOffice,50000,3,"
        "1960,200,90000,586142,586142,1172284",
        {"building_type": "office", "floor_area_m2": 50000 * FT2, "floors": 3} | FUELS,
    ),
    "A data lake": Table(
        "property_id,primary_property_type,gross_floor_area_ft2,site_eui_kbtu_ft2,"
        "wn_site_eui_kbtu_ft2,source_eui_kbtu_ft2,site_energy_kbtu,source_energy_kbtu,"
        "energy_star_score,ghg_emissions_tco2e,water_use_kgal,occupancy_pct\n77,Office,"
        "50000,80,83,170,4000000,8500000,60,300,900,100",
        OFFICE,
    ),
    "Ontario large buildings": Table(
        "EWRB_ID,City,Postal_Code,PrimPropTypCalc,PrimPropTypSelf,Largest_PropTyp,"
        "WN_Sit_Elc_Int1,WN_Sit_Gas_Int1,Site_EUI1,Site_EUI2,Source_EUI1,WN_Site_EUI1\n"
        "77,Ajax,L1S,Office,Office,Office,0.5,0.4,0.9,23.2,1.4,0.95",
        {"building_type": "office", EUI: 250},
        {"column": "Site_EUI2="},
    ),
    "Los Angeles": Table(
        "BUILDING ADDRESS,BUILDING ID,CARBON DIOXIDE EMISSIONS (Metric Ton CO2e),"
        "COMPLIANCE STATUS,% DIFFERENCE FROM NATIONAL MEDIAN SITE EUI,"
        "ENERGY STAR SCORE,GROSS BUILDING FLOOR AREA (ft²),OCCUPANCY,"
        "PRIMARY PROPERTY TYPE,PROGRAM YEAR,SITE ENERGY USE INTENSITY (EUI) (kBtu/ft²),"
        "WEATHER NORMALIZED SITE ENERGY USE INTENSITY (EUI) (kBtu/ft²),YEAR BUILT,"
        "POSTAL CODE\n1 Elm St,77,300,COMPLIED,-5,60,50000,100,Office,2022,80,83,1960,"
        "90012",
        OFFICE | {"year": 2022},
    ),
    "Cambridge": Table(
        "Reporting ID,Data Year,MapLot,Address,Year Built,"
        "Primary Property Type - Self Selected,Property GFA - Self Reported (ft2),"
        "Electricity Use (kWh),Natural Gas Use (therms),Fuel Oil #2 Use (kBtu),"
        "Site EUI (kBtu/ft2),Latitude,Longitude\n77,2021,1-2,1 Elm St,1960,Office,"
        "50000,586142,20000,,80,42.3,-71.1",
        OFFICE | FUELS,
    ),
    "Montreal": Table(
        "Nom du bâtiment;Adresse civique;Arrondissement;Usage principal;"
        "Superficie (m²);Année de construction;Électricité (kWh);Gaz naturel (m³);"
        "Mazout (L);Émissions GES (t)\nAnnexe;1 rue Elm;Verdun;Bureau;4000;1960;500000;"
        "30000;0;60",
        {
            "building_type": "office",
            "floor_area_m2": 4000,
            "electricity_kwh": 5e5,
            "year_built": 1960,
            "address": "1 rue Elm",
            "building_name": "Annexe",
        },
    ),
    "a school board": Table(
        "School,Level,Sq. Ft.,Yr Opened,Enrollment,FY23 kWh,FY23 Elec $,FY23 Therms,"
        "FY23 Gas $,kBtu/SF\nElm,Elementary,50000,1960,400,586142,70000,20000,22000,80",
        {
            "building_id": "Elm",
            "floor_area_m2": 50000 * FT2,
            "electricity_cost": 70000,
            "gas_cost": 22000,
            EUI: OFFICE[EUI],
        }
        | FUELS,
    ),
    "EnergyCAP": Table(
        "Place Code,Place Name,Primary Use,Floor Area,Floor Area Unit,Electric Use,"
        "Electric Unit,Electric Cost,Natural Gas Use,Natural Gas Unit,"
        "Natural Gas Cost\nB77,Annex,Office,50000,SqFt,586142,kWh,70000,20000,THERM,"
        "22000",
        {
            "building_name": "Annex",
            "building_type": "office",
            "floor_area_m2": 50000 * FT2,
            "electricity_cost": 70000,
        }
        | FUELS,
    ),
    "Great Energy Predictor": Table(
        "site_id,building_id,primary_use,square_feet,year_built,floor_count\n0,77,"
        "Education,50000,1960,4\n0,78,Office,9000,1970,2",
        {
            "building_id": "77",
            "building_type": "education",
            "floor_area_m2": 50000 * FT2,
            "floors": 4,
        },
    ),
    "New York, API": Table(
        "property_id,property_name,year_ending,address_1,postal_code,"
        "primary_property_type_self,year_built,property_gfa_self_reported,"
        "site_eui_kbtu_ft,weather_normalized_site_eui,natural_gas_use_kbtu,"
        "electricity_use_grid_purchase,electricity_use_grid_purchase_1\n77,Annex,"
        "2022-12-31T00:00:00.000,1 Elm St,10001,Office,1960,50000,80,83,2000000,"
        "2000000,586142",
        OFFICE | {"gas_kwh": FUELS["gas_kwh"], "year": 2022, "electricity_kwh": 586142},
    ),
    "New York, garbled": Table(
        "Property Id,Property Name,Largest Property Use Type,"
        "Largest Property Use Type - Gross Floor Area (ft¬≤),Year Built,"
        "Source EUI (kBtu/ft¬≤),Weather Normalized Site EUI (kBtu/ft¬≤),"
        "Site EUI (kBtu/ft¬≤),Property GFA - Self-Reported (ft¬≤)\n77,Annex,Office,"
        "50000,1960,170,83,80,50000",
        OFFICE,
    ),
    "New York, largest use": Table(
        "Largest Property Use Type,Borough,"
        "Largest Property Use Type - Gross Floor Area (ft²),Year Built,"
        "Number of Buildings,Site EUI (kBtu/ft²)\nOffice,Manhattan,50000,2000,1,80",
        {"building_type": "office", EUI: OFFICE[EUI]},
    ),
    "A broker": Table(
        "Property Name,Property Type,Building Class,Status,Listing Type,Address,City,"
        "State,ZIP Code,Total Square Footage,List Price,Lease Rate,Year Built,"
        "Description\nAnnex,office,A,available,sale,1 Elm St,New York,NY,10001,50000,"
        "5000000,45,2020,Modern office",
        AN_OFFICE,
    ),
    "An insurer": Table(
        "Location #,Address,City,Occupancy,Construction,Year Built,Sq Ft,"
        "Building Value,Contents Value\n1,1 Elm St,Albany,Office,Masonry,1960,50000,"
        "900000,10000",
        AN_OFFICE | {"year_built": 1960},
    ),
    "Edmonton": Table(
        "Building ID,Program Year,Building Name,Building Type,Gross Floor Area (m2),"
        "Year Built,Site EUI (GJ/m2),Source EUI (GJ/m2),GHG Intensity (kgCO2e/m2),"
        "Electricity Use (kWh),Natural Gas Use (GJ)\n77,Year 5,Annex,Office,4000,1960,"
        "0.9,1.4,80,500000,1800",
        {"building_type": "office", EUI: 250, "gas_kwh": 5e5},
    ),
    "Portland": Table(
        "Building ID,Building Name,Site Address,Primary Property Type,"
        "Floor Area (sq. ft.),Year Built,ENERGY STAR Score,Site EUI (kBtu/sq. ft.),"
        "Weather Normalized Site EUI (kBtu/sq. ft.),"
        'Total GHG Emissions (Metric Tons CO2e)\n77,Annex,1 Elm St,Office,"50,000",'
        "1960,60,80,83,300",
        OFFICE,
    ),
    "a campus": Table(
        "Bldg #,Bldg Name,Use,GSF,NASF,Constr Yr,Elec (MWh),Steam (klb),CHW (ton-hr),"
        "Water (kgal)\n77,Annex,Office,50000,31000,1960,586.142,1000,20000,900",
        AN_OFFICE
        | {"electricity_kwh": 586142, "year_built": 1960, "chilled_water_kwh": 20000 * 3.51685},
    ),
    "a town": Table(
        "Facility,Category,Area (ft2),Hydro (kWh),Hydro ($),Gas (m3),Gas ($),"
        "Water (m3),Water ($),Total ekWh,ekWh/ft2\nTown Hall,Office,50000,586142,70000,"
        "55000,20000,900,3000,1172284,23.45",
        AN_OFFICE | {"electricity_kwh": 586142, "gas_cost": 20000},
    ),
    "two rows": Table(
        "Site,Type,Area,Electricity,,Natural Gas,\n,,sq ft,kWh,$,therms,$\nAnnex,"
        "Office,50000,586142,70000,20000,22000",
        AN_OFFICE | FUELS | {"electricity_cost": 70000, "gas_cost": 22000},
    ),
    "two years": Table(
        "Building,Type,Area (sf),Electricity 2022 (kWh),Electricity 2023 (kWh),"
        "Gas 2022 (therms),Gas 2023 (therms),Change (%)\nAnnex,Office,50000,600000,"
        "586142,21000,20000,-3",
        AN_OFFICE | FUELS,
    ),
    "parking": Table(
        "Name,Property Type,Total GFA incl. parking (ft2),Parking GFA (ft2),"
        "Building GFA (ft2),Electricity (kWh),Gas (therms)\nAnnex,Office,62000,12000,"
        "50000,586142,20000",
        AN_OFFICE | FUELS,
    ),
    "intensities": Table(
        "Name,Type,Area (m2),Electricity (kWh/m2),Gas (kWh/m2),Total (kWh/m2)\nAnnex,"
        "Office,4000,150,100,250",
        {EUI: 250, "electricity_kwh": None},
    ),
    "monthly across": Table(
        "Name,Type,Area (ft2),Jan kWh,Feb kWh,Mar kWh,Annual kWh,Annual therms\nAnnex,"
        "Office,50000,50000,48000,47000,586142,20000",
        AN_OFFICE | FUELS,
    ),
    "owned": Table(
        "Asset ID,Asset Name,Asset Class,Land Area (m2),Net Leasable Area (m2),"
        "Gross Building Area (m2),Grid Electricity (kWh),Solar Generated (kWh),"
        "Natural Gas (GJ)\n77,Annex,Office,9000,3500,4000,500000,20000,1800",
        {"building_type": "office", "floor_area_m2": 4000, "electricity_kwh": 5e5, "gas_kwh": 5e5},
    ),
    "St. Louis": Table(
        "Building ID,Address,Primary Use,Square Footage,Site EUI,EUI Target,Year Built,"
        "Total Site Energy (kBtu)\n77,1 Elm St,Office,50000,80,71,1960,4000000",
        OFFICE,
    ),
    "oil number": Table(
        "Facility,Facility Type,SF,Electric (kWh),#2 Oil (gal),Propane (gal),"
        "Diesel - fleet (gal),Gasoline (gal)\nAnnex,Fire Station,50000,586142,3000,200,"
        "5000,900",
        {"electricity_kwh": 586142, "diesel_kwh": None},
        {"column": ["Diesel - fleet (gal)="]},
    ),
    "MMBtu": Table(
        "Site Name,Primary Function,Conditioned Sq Ft,Electric MMBtu,Gas MMBtu,"
        "Total MMBtu,Total Cost\nAnnex,Office,50000,2000,2000,4000,92000",
        AN_OFFICE | FUELS,
    ),
    "BC": Table(
        "Building Name,Primary Use,GFA (m²),Electricity (GJ),Natural Gas (GJ),RNG (GJ),"
        "District Energy (GJ),GHGi\nAnnex,Office,4000,1800,900,450,450,20",
        {"gas_kwh": 250000, "district_heat_kwh": 125000},
        {"column": ["RNG (GJ)=", "District Energy (GJ)=district_heat_kwh:GJ"]},
    ),
    "BERDO portfolios": Table(
        "Portfolio ID,Portfolio Owner Name,Gross Floor Area (sq ft),"
        "Largest Property Type,Portfolio Approval Date,Emissions Compliance Status,"
        "Total GHG Emissions (kgCO2e),GHG Emissions Intensity (kgCO2e/sq ft)\nP77,"
        "Elm LLC,50000,Office,2024-03-14,Compliant,300000,6",
        AN_OFFICE | {"building_id": "P77"},
    ),
    "Vancouver": Table(
        "Building ID,Civic Address,Primary Property Use,Gross Floor Area (m²),"
        "Year Built,Site EUI (kWh/m²),GHGi (kgCO2e/m²),Electricity (kWh),"
        "Natural Gas (GJ),District Steam (GJ)\n77,1 Elm St,Office,4000,1960,250,24,"
        "500000,1800,0",
        {"building_type": "office", "floor_area_m2": 4000, EUI: 250, "gas_kwh": 5e5},
    ),
    "MassEnergyInsight": Table(
        "Department,Complex,Facility,Facility Category,Facility Subcategory,"
        "Square Feet,Electric (kWh),Gas (therms),Oil (gallons),Total MMBTU,kBTU/sf\n"
        "Town,,Town Hall,Building,Office,50000,586142,20000,0,4000,80",
        OFFICE | FUELS,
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
    "Boston's roll": Table(
        "PID,ST_NUM,ST_NAME,ZIPCODE,LU,OWNER,MAIL_ADDRESS,MAIL_ZIPCODE,AV_TOTAL,"
        "LAND_SF,YR_BUILT,YR_REMOD,GROSS_AREA,LIVING_AREA,NUM_FLOORS,R_BLDG_STYL,"
        "R_ROOF_TYP,R_HEAT_TYP\n77,1,ELM,02128,R1,A B,9 Oak St,10001,500000,3000,1925,"
        "1990,2600,1500,2,Semi-Det,G,Forced Air",
        {
            "house_id": "77",
            "dwelling_type": "semi_detached",
            "storeys": "two",
            "year_built": 1925,
            "listed_area_m2": 1500 * FT2,
        },
        {"for_all": "state=MA"},
    ),
    "Allegheny": Table(
        "PARID,PROPERTYHOUSENUM,PROPERTYADDRESS,PROPERTYCITY,PROPERTYSTATE,PROPERTYZIP,"
        "USEDESC,LOTAREA,STYLEDESC,STORIES,YEARBLT,ROOFDESC,BASEMENT,BASEMENTDESC,"
        "HEATINGCOOLINGDESC,BSMTGARAGE,FINISHEDLIVINGAREA,TAXYEAR\n0077A,1,ELM ST,"
        "PITTSBURGH,PA,15213,SINGLE FAMILY,4000,COLONIAL,2,1925,SHINGLE,5,Full,"
        "Central Heat,0,1500,2024",
        DETACHED
        | {
            "storeys": "two",
            "year_built": 1925,
            "listed_area_m2": 1500 * FT2,
            "state": "PA",
            "foundation_type": "basement",
        },
    ),
    "Philadelphia's roll": Table(
        "parcel_number,location,zip_code,mailing_city_state,market_value,"
        "category_code_description,building_code_description,number_of_bedrooms,"
        "total_livable_area,total_area,year_built,number_stories,central_air\n77,"
        "1 ELM ST,19104,NEW YORK NY,200000,SINGLE FAMILY,SEMI/DET 2 STY MASONRY,3,1500,"
        "2400,1925,2,N",
        {
            "house_id": "77",
            "dwelling_type": "semi_detached",
            "storeys": "two",
            "year_built": 1925,
            "listed_area_m2": 1500 * FT2,
            "heated_floor_area_m2": None,
        },
        {"for_all": "state=PA"},
    ),
    "Cook County": Table(
        "pin,year,class,prop_address_full,prop_address_city_name,prop_address_state,"
        "char_yrblt,char_bldg_sf,char_land_sf,char_beds,char_type_resd,char_bsmt,"
        "char_heat,char_use\n77,2024,205,1 ELM ST,CHICAGO,IL,1925,1500,3000,3,2 Story,"
        "Full,Warm Air Furnace,Single-Family",
        DETACHED
        | {
            "storeys": "two",
            "year_built": 1925,
            "listed_area_m2": 1500 * FT2,
            "city": "CHICAGO",
            "heating_system": "furnace",
            "foundation_type": "basement",
        },
    ),
    "Utah's parcels": Table(
        "COUNTY_NAME,COUNTY_ID,PARCEL_ID,PARCEL_ADD,PARCEL_CITY,TOTAL_MKT_VALUE,"
        "PARCEL_ACRES,PROP_CLASS,HOUSE_CNT,BLDG_SQFT,FLOORS_CNT,BUILT_YR,EFFBUILT_YR,"
        "CONST_MATERIAL\nUtah,25,77,1 Elm St,Provo,400000,0.2,Residential,1,1500,2,"
        "1974,1995,Frame",
        {
            "house_id": "77",
            "storeys": "two",
            "year_built": 1974,
            "listed_area_m2": 1500 * FT2,
            "city": "Provo",
            "address": "1 Elm St",
            "window_frame": None,
        },
        {"for_all": ["dwelling_type=detached", "state=UT"]},
    ),
    "weatherization": Table(
        "Job #,Client Last Name,Street,City,St,Zip,Housing Type,Yr Blt,Stories,"
        "Heated Sq Ft,Primary Heat Fuel,Pre CFM50,Post CFM50,Target CFM50,Attic R Pre,"
        "Attic R Post\n77,Doe,1 Elm St,Duluth,MN,55802,Site Built Single Family,1948,"
        "1.5,1200,Natural Gas,2900,1900,1800,11,49",
        DETACHED
        | {
            "house_id": "77",
            "storeys": "one_and_half",
            "year_built": 1948,
            "heated_floor_area_m2": 1200 * FT2,
            "cfm50": 2900,
            "ceiling_rsi": 11 * 0.17611,
            "heating_fuel": "natural_gas",
            "state": "MN",
        },
    ),
    "RESO listing": Table(
        "ListingId,UnparsedAddress,City,StateOrProvince,PostalCode,PropertyType,"
        "PropertySubType,ArchitecturalStyle,StoriesTotal,YearBuilt,LivingArea,"
        "LivingAreaUnits,LotSizeArea,Heating,Basement,ListPrice\nX77,1 Elm St,Albany,"
        "NY,12203,Residential,Single Family Residence,Colonial,2,1925,1500,Square Feet,"
        '5000,"Forced Air, Natural Gas","Full, Unfinished",300000',
        DETACHED
        | {
            "house_id": "X77",
            "storeys": "two",
            "listed_area_m2": 1500 * FT2,
            "heating_fuel": "natural_gas",
            "heating_system": "furnace",
            "foundation_type": "basement",
            "address": "1 Elm St",
        },
    ),
    "Home Energy Score": Table(
        "building_id,address,city,state,zip_code,assessment_date,year_built,"
        "number_bedrooms,num_floor_above_grade,floor_to_ceiling_height,"
        "conditioned_floor_area,shape,blower_door_test,envelope_leakage,base_score\n77,"
        "1 Elm St,Portland,OR,97202,2022-03-14,1925,3,2,8,1500,rectangle,1,2900,4",
        {
            "storeys": "two",
            "ceiling_height_m": 2.4384,
            "heated_floor_area_m2": 1500 * FT2,
            "ach50": None,
        },
        {"for_all": "dwelling_type=detached"},
    ),
    "Winnipeg": Table(
        "Roll Number,Full Address,Neighbourhood Area,Total Living Area,Building Type,"
        "Basement,Basement Finish,Year Built,Rooms,Air Conditioning,Attached Garage,"
        'Property Use Code,Assessed Land Area\n77,1 ELM ST,OSBORNE,"1,500",'
        "ONE & 1/2 STOREY,Yes,No,1948,6,Yes,No,RESSD - DETACHED SINGLE DWELLING,5000",
        DETACHED
        | {
            "house_id": "77",
            "storeys": "one_and_half",
            "listed_area_m2": 1500 * FT2,
            "foundation_type": "basement",
            "address": "1 ELM ST",
        },
        {"for_all": "province=MB"},
    ),
    "King County": Table(
        "id,date,price,bedrooms,sqft_living,sqft_lot,floors,sqft_above,sqft_basement,"
        "yr_built,yr_renovated,zipcode,lat,long,sqft_living15\n77,20141013T000000,"
        "221900,3,1500,5650,2,1200,300,1955,0,98178,47.5112,-122.257,1340",
        {
            "storeys": "two",
            "listed_area_m2": 1500 * FT2,
            "year_built": 1955,
            "foundation_rsi": None,
        },
        {"for_all": ["dwelling_type=detached", "state=WA"]},
    ),
    "a form's answers": Table(
        "Timestamp,What is your address?,Which city or town do you live in?,Province,"
        "What type of home do you live in?,How many storeys does your home have?,"
        "What year was your home built?,"
        "What is the approximate floor area of your home (sq ft)?,"
        "What is your main heating fuel?\n2024/03/14 10:00:00,1 Elm St,Ottawa,Ontario,"
        "Semi-detached,2,1974,1500,Natural gas",
        {
            "dwelling_type": "semi_detached",
            "storeys": "two",
            "year_built": 1974,
            "listed_area_m2": 1500 * FT2,
            "heating_fuel": "natural_gas",
            "city": "Ottawa",
            "address": "1 Elm St",
        },
    ),
    "a co-op": Table(
        "Unit,Civic Address,Community,Prov,Unit Type,# Floors,Const. Year,Sq. Ft.,Bsmt,"
        "Heat Source,Attic R,Wall R,Windows\n12,1 Elm St,Truro,NS,Semi,2,1978,1100,"
        "Full,Elec BB,R28,R12,Vinyl double pane",
        {
            "dwelling_type": "semi_detached",
            "storeys": "two",
            "year_built": 1978,
            "listed_area_m2": 1100 * FT2,
            "foundation_type": "basement",
            "heating_fuel": "electricity",
            "heating_system": "baseboard",
            "ceiling_rsi": 28 * 0.17611,
            "window_glazing": "double",
            "city": "Truro",
        },
    ),
    "Quebec's roll": Table(
        "Matricule;Adresse;Municipalité;Code postal;Genre de construction;"
        "Lien physique;Nombre d'étages;Année de construction;Aire d'étages (m²);"
        "Superficie du terrain (m²);Nombre de logements\n77;1 rue Elm;Laval;H7A 1A1;"
        "De plain-pied;Détaché;1;1974;102,5;557,4;1",
        DETACHED | {"storeys": "one", "year_built": 1974, "listed_area_m2": 102.5},
    ),
    "MPAC": Table(
        "Roll Number,Location Address,Municipality,Postal Code,"
        "Property Code Description,Full Storeys,Year Built,Total Floor Area (sq ft),"
        "Basement Area (sq ft),Heating Type,Air Conditioning\n77,1 Elm St,Ajax,L1S 1A1,"
        "Single family detached (not on water),2,1974,1500,750,Forced air,Y",
        DETACHED
        | {
            "storeys": "two",
            "year_built": 1974,
            "heating_system": "furnace",
            "foundation_rsi": None,
            "address": "1 Elm St",
        },
    ),
    "a tester's log": Table(
        "Test Date,Builder,Lot,Address,City,Prov.,House Style,Storeys,Built,"
        "Volume (cu ft),Surface Area (sq ft),CFM@50,ACH@50,NLA,Pass/Fail\n2023-05-14,"
        'Acme,12,1 Elm St,Kelowna,BC,SFD,2,2023,"24,000",5200,900,2.25,0.9,Pass',
        DETACHED
        | {
            "volume_m3": 679.6,
            "cfm50": 900,
            "ach50": 2.25,
            "test_year": 2023,
            "envelope_area_m2": 5200 * FT2,
        },
    ),
    "Realtor": Table(
        "MLS®,Address,City,Province,Price,Building Type,Storeys,Built in,"
        "Square Footage,Land Size,Basement Type,Heating Type,Heating Fuel,"
        "Foundation Type\nX1,1 Elm St,Ottawa,Ontario,700000,Row / Townhouse End Unit,2,"
        "1988,1500 sqft,20 x 100,Full (Finished),Forced air,Natural gas,Poured Concrete",
        {
            "dwelling_type": "row_end",
            "storeys": "two",
            "listed_area_m2": 1500 * FT2,
            "foundation_type": "basement",
            "heating_fuel": "natural_gas",
        },
    ),
    "Vision": Table(
        "Parcel ID,Location,Town,State,Style,Stories,AYB,EYB,Living Area,Gross Area,"
        "Heat Fuel,Heat Type,Roof Cover,Exterior Wall 1\n77,1 ELM ST,Salem,MA,Ranch,1,"
        "1958,1990,1200,2600,Oil,Hot Water,Asphalt,Vinyl Siding",
        DETACHED
        | {
            "storeys": "one",
            "year_built": 1958,
            "listed_area_m2": 1200 * FT2,
            "heating_fuel": "oil",
            "heating_system": "boiler",
            "window_frame": None,
        },
    ),
    "a First Nation": Table(
        "House #,Community,Province,Year of Construction,House Type,No. of Levels,"
        "Main Floor Area (ft2),Total Heated Area (ft2),Foundation,Primary Heating,"
        "Secondary Heating,HRV (Y/N),Air Leakage (ACH50)\n12,Bella Coola,BC,1992,"
        "Single family,1,1000,2000,Crawl space,Electric furnace,Wood stove,N,7.2",
        DETACHED
        | {
            "house_id": "12",
            "storeys": "one",
            "heated_floor_area_m2": 2000 * FT2,
            "listed_area_m2": None,
            "foundation_type": "crawlspace",
            "heating_fuel": "electricity",
            "ventilation": "none",
            "ach50": 7.2,
            "city": "Bella Coola",
        },
    ),
    "RBSA": Table(
        "CK_SiteID,State,City,Building Type,Home Vintage,Qty Floors Above Grade,"
        "Conditioned Area,Conditioned Volume,Primary Heating Fuel,ACH_50,CFM_50\nS77,"
        'WA,Spokane,"Single-family, detached",1974,2,1800,14400,Gas,8.3,2000',
        DETACHED
        | {
            "storeys": "two",
            "year_built": 1974,
            "volume_m3": 407.76,
            "heated_floor_area_m2": 1800 * FT2,
            "ach50": 8.3,
            "cfm50": 2000,
        },
    ),
    "pre and post": Table(
        "File,Town,Prov,Type,Storeys,Year,Volume m3,D ACH,E ACH,Attic RSI (D),"
        "Attic RSI (E)\n77,Ajax,ON,Detached,2,1974,520,7.1,5.2,3.5,8.8",
        DETACHED | {"year_built": 1974, "volume_m3": 520, "ceiling_rsi": 3.5},
        {"column": ["Year=year_built", "Attic RSI (D)=ceiling_rsi:RSI"]},
    ),
    "age": Table(
        "Address,City,Province,Dwelling,Levels,Age (years),Size (sq ft),Heat\n1 Elm St,"
        "Ajax,ON,Bungalow,2,50,1100,Gas FA",
        DETACHED | {"listed_area_m2": 1100 * FT2, "heating_fuel": "natural_gas"},
        {"for_all": "year_built=1974"},
    ),
    "stock": Table(
        "UPRN,Address,Postcode,Property Type,Built Form,Storeys,Construction Year,"
        "Total Floor Area (m2),Main Fuel,Glazing\n77,1 Elm St,L1S 1A1,House,"
        "Semi-Detached,2,1974,120,mains gas,double glazing",
        {
            "dwelling_type": "semi_detached",
            "heating_fuel": "natural_gas",
            "heated_floor_area_m2": 120,
        },
    ),
    "garage": Table(
        "ID,City,Prov,Style,Garage,Attached/Detached,Stories,Year Built,"
        "Living Area (sf),Garage Area (sf)\n77,Ajax,ON,2 Storey,Attached,Detached,2,"
        "1974,1500,400",
        DETACHED | {"listed_area_m2": 1500 * FT2},
    ),
    "inches": Table(
        "ID,City,Prov,House Type,Stories,Year Built,Floor Area (sf),"
        "Attic Insulation (in),Wall Thickness (in),Attic Area (sf),Ceiling Height\n77,"
        "Ajax,ON,Detached,2,1974,1500,6,4,750,8'",
        DETACHED | {"ceiling_rsi": None, "wall_rsi": None, "ceiling_height_m": 2.4384},
    ),
    "natural": Table(
        "ID,City,Prov,House Type,Stories,Year Built,Volume (ft3),ACHnat,CFM25 Duct,"
        "Blower Door (CFM)\n77,Ajax,ON,Detached,2,1974,18000,0.4,200,2100",
        DETACHED | {"ach50": None, "q50_l_s": 991.1},
    ),
    "years": Table(
        "ID,City,Prov,House Type,Stories,Effective Year Built,Actual Year Built,"
        "Furnace Year,Roof Year,Heated Area (m2)\n77,Ajax,ON,Detached,2,1995,1974,2010,"
        "2015,150",
        DETACHED | {"year_built": 1974, "test_year": None},
    ),
    "assessment": Table(
        "Roll,Address,Municipality,Prov,Actual Use,Year Built,Storeys,"
        "Finished Area Above Grade (sf),Finished Area Below Grade (sf),Foundation\n77,"
        "1 Elm St,Surrey,BC,Single Family Dwelling,1974,1,1200,900,Basement",
        DETACHED | {"listed_area_m2": 1200 * FT2, "foundation_type": "basement"},
    ),
    "French": Table(
        "No dossier;Adresse;Ville;Code postal;Type de bâtiment;Nb étages;"
        "Année de constr.;Superficie habitable (pi²);Énergie de chauffage;Sous-sol\n77;"
        "1 rue Elm;Laval;H7A 1A1;Maison jumelée;2;1974;1 500;Électricité;Oui",
        {
            "dwelling_type": "semi_detached",
            "storeys": "two",
            "year_built": 1974,
            "listed_area_m2": 1500 * FT2,
            "heating_fuel": "electricity",
            "foundation_type": "basement",
        },
    ),
    "an MLS feed": Table(
        "ListingId,MlsStatus,ListPrice,BedsTotal,BathsTotal,BuildingAreaTotal,"
        "LotSizeArea,LotSizeAcres,YearBuilt,Stories,GarageSpaces,UnparsedAddress,City,"
        "StateOrProvince,CountyOrParish,PropertyType,PropertySubType\nX77,Active,"
        "300000,3,2,1500,5000,0.11,1974,2,1,1 Elm St,Regina,SK,Regina,Residential,"
        "Single Family Residence",
        DETACHED
        | {"storeys": "two", "year_built": 1974, "listed_area_m2": 1500 * FT2, "city": "Regina"},
    ),
    "a town's appraisals": Table(
        "YEAR,APPRAISED LAND,APPRAISED TOTAL,ADDRESS,SALE DATE,SALE PRICE,MODEL,STYLE,"
        "LIVING AREA,LAND AREA(SF),NBHD,STORIES,ROOMS,BEDROOMS,BATHS\n2014,90000,"
        "250000,1 ELM ST,03/14/2005,200000,Residential,Ranch,1200,9000,4,1,6,3,1",
        DETACHED | {"storeys": "one", "listed_area_m2": 1200 * FT2, "test_year": None},
        {"for_all": ["state=CT", "year_built=1960"]},
    ),
    "Miami's sales": Table(
        "Folio,SalePrice,Property.Address,Property.City,ActualSqFt,LivingSqFt,"
        "YearBuilt,EffectiveYearBuilt,Stories,Bath,Bed,LotSize,Zoning\n77,400000,"
        "1 ELM ST,Miami,1900,1500,1955,1980,1,2,3,6000,0100 - SINGLE FAMILY - GENERAL",
        DETACHED
        | {"storeys": "one", "year_built": 1955, "listed_area_m2": 1500 * FT2, "city": "Miami"},
    ),
    "a housing corporation": Table(
        "Asset No.,Street Address,Town,Prov,Bldg Type,No. of Storeys,Yr. Constructed,"
        "Gross Area (sq.ft.),Foundation Type,Heating Fuel,Heating System,Ventilation\n"
        "77,1 Elm St,Whitehorse,YT,Single Detached,1,1985,1100,Crawlspace,Oil,"
        "Forced Air,HRV",
        DETACHED
        | {
            "storeys": "one",
            "year_built": 1985,
            "listed_area_m2": 1100 * FT2,
            "heating_fuel": "oil",
            "heating_system": "furnace",
            "ventilation": "hrv",
            "foundation_type": "crawlspace",
        },
    ),
    "an audit program": Table(
        "Project ID,Audit Date,Site City,Site State,Home Type,Floors Above Grade,"
        "Year Home Built,Conditioned Area (sqft),Avg Wall Height (ft),"
        "Primary Heating Fuel,Test-In CFM50,Test-Out CFM50\n77,3/14/2023,Albany,NY,"
        "Single-Family Detached,2,1948,1800,8,Natural Gas,2900,1900",
        DETACHED
        | {
            "storeys": "two",
            "year_built": 1948,
            "heated_floor_area_m2": 1800 * FT2,
            "cfm50": 2900,
            "test_year": 2023,
        },
    ),
    "Calgary's roll": Table(
        "ROLL_YEAR,ROLL_NUMBER,ADDRESS,ASSESSED_VALUE,ASSESSMENT_CLASS_DESCRIPTION,"
        "COMM_NAME,YEAR_OF_CONSTRUCTION,LAND_SIZE_SF,BUILDING_TYPE,STOREYS,"
        "ABOVE_GRADE_LIVING_AREA_SF,PROVINCE\n2024,77,1 ELM ST NW,600000,Residential,"
        "Varsity,1974,6000,Detached,2,1500,AB",
        DETACHED
        | {"storeys": "two", "year_built": 1974, "listed_area_m2": 1500 * FT2, "house_id": "77"},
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
