"""NRCan's EnerGuide tables, read through the same field declarations as a user's survey."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from engine.airtightness.fields import DESCRIPTION
from engine.airtightness.retrofit.fields import MEASURES
from engine.inputs.fields import Choice
from engine.inputs.problems import Columns, Problem
from engine.learning.scoring import split_by_group

SPLIT_SEED = 1
HELD_OUT, ARCHETYPES_HELD_OUT = 0.1, 0.25

# Cities that are no weather region of the data, each with one of its postal areas.
_OTHER_CITIES = {
    "AB": "Airdrie T4B, Cold Lake T9M, Lloydminster T9V, Sherwood Park T8A, St. Albert T8N",
    "BC": "Burnaby V5H, Campbell River V9W, Chilliwack V2P, Coquitlam V3B, Courtenay V9N, "
    "Delta V4C, Kelowna V1Y, Langley V3A, Maple Ridge V2X, Nanaimo V9R, Nelson V1L, "
    "New Westminster V3L, North Vancouver V7L, Quesnel V2J, Richmond V6X, Saanich V8Z, "
    "Squamish V8B, Surrey V3T, Vernon V1T, West Vancouver V7V, Whistler V0N",
    "MB": "Selkirk R1A, Steinbach R5G",
    "NB": "Bathurst E2A, Charlo E8E, Chatham E1N, Dieppe E1A, Edmundston E3V, Miramichi E1V",
    "NL": "Mount Pearl A1N",
    "NS": "Bedford B4A, Dartmouth B2Y, New Glasgow B2H",
    "NT": "Fort Smith X0E, Hay River X0E, Inuvik X0E, Yellowknife X1A",
    "NU": "Cambridge Bay X0B, Iqaluit X0A, Rankin Inlet X0C, Resolute X0A",
    "ON": "Ajax L1S, Barrie L4N, Belleville K8N, Brampton L6Y, Brantford N3R, Burlington L7L, "
    "Cambridge N1R, Chatham N7M, Cornwall K6H, Etobicoke M9C, Greater Sudbury P3A, Guelph N1H, "
    "Hamilton L8P, Kitchener N2H, Markham L3R, Milton L9T, Mississauga L5B, Newmarket L3Y, "
    "Niagara Falls L2E, North York M2N, Oakville L6H, Oshawa L1G, Peterborough K9J, Pickering L1V, "
    "Richmond Hill L4C, Sarnia N7S, Scarborough M1P, Simcoe N3Y, St. Catharines L2N, "
    "Toronto Met Res Stn L4K, Vaughan L4K, Waterloo N2L, Whitby L1N, Wiarton N0H",
    "QC": "Baie-Comeau G4Z, Brossard J4W, Drummondville J2B, Gatineau J8T, Granby J2G, "
    "La Grande Rivière J0Y, Laval H7N, Lévis G6V, Longueuil J4K, Montréal Mirabel J7J, "
    "Québec City G1R, Repentigny J6A, Rimouski G5L, Rouyn-Noranda J9X, Saguenay G7H, "
    "Saint-Hubert J3Y, Saint-Jean-sur-Richelieu J3B, Saint-Jérôme J7Z, "
    "Sainte-Agathe-des-Monts J8C, Terrebonne J6W, Trois-Rivières G9A",
    "SK": "Broadview S0G, Lloydminster S9V, Yorkton S3N",
    "YT": "Dawson City Y0B, Whitehorse Y1A",
}
_SPELLED = {
    "Fort Mcmurray": "Fort McMurray",
    "Kuujjuarapik (Poste De La Baleine)": "Kuujjuarapik (Poste-de-la-Baleine)",
    "Mont Joli": "Mont-Joli",
    "Montreal": "Montréal",
    "Quebec": "Québec",
    "Sept Iles": "Sept-Îles",
    "St. John'S": "St. John's",
    "Val D'Or": "Val-d'Or",
}


@dataclass(frozen=True)
class Split:
    fitted: pd.DataFrame
    held_out: pd.DataFrame


def read_houses(folder: Path) -> Split:
    houses = _as_fields(pd.read_parquet(folder / "energuide_houses.parquet"))
    houses = houses[houses["test_year"].notna()]
    part = split_by_group(houses["group_id"], [HELD_OUT], SPLIT_SEED)
    return Split(houses[part == 1], houses[part == 0])


def read_archetypes(folder: Path) -> Split:
    """Each is its own group. Those with no test year get the median year of the rest."""
    table = pd.read_csv(folder / "nrcan_archetypes.csv.gz")
    usual_year = (table["year_built"] + 1).clip(lower=table["test_year"].median())
    table["test_year"] = table["test_year"].fillna(usual_year).clip(lower=table["year_built"])
    houses = _as_fields(table.assign(group_id=table.index))
    part = split_by_group(houses["group_id"], [ARCHETYPES_HELD_OUT], SPLIT_SEED)
    return Split(houses[part == 1], houses[part == 0])


def read_new_home_medians(folder: Path) -> pd.DataFrame:
    return pd.read_csv(folder / "new_home_medians.csv", index_col="province").drop("ALL")


def read_new_homes(folder: Path) -> pd.DataFrame:
    """About a hundred, tested at completion."""
    table = pd.read_csv(folder / "new_homes_sample.csv")
    return _as_fields(table.assign(weather_location=table["city"], group_id=table.index))


def cities(houses: pd.DataFrame) -> dict[str, dict[str, str]]:
    """For each province, its cities and the weather region that each lies in."""
    placed = houses[houses["city"] != ""]
    region_of_area = placed.groupby("fsa")["city"].first()
    table = {
        province: {entry[:-4]: region_of_area.get(entry[-3:], "") for entry in entries.split(", ")}
        for province, entries in _OTHER_CITIES.items()
    }
    for province, region in placed[["province", "city"]].drop_duplicates().itertuples(index=False):
        table.setdefault(province, {})[region] = region
    return table


def as_columns(houses: pd.DataFrame, names: list[str] | None = None) -> Columns:
    """The houses as the engine takes them from a form or a file."""
    return {
        name: [None if value == "" or value != value else value for value in houses[name].tolist()]
        for name in names or [field.name for field in DESCRIPTION]
    }


def _as_fields(table: pd.DataFrame) -> pd.DataFrame:
    table = table.assign(
        city=table["weather_location"].astype(object).str.title().replace(_SPELLED)
    ).reset_index(drop=True)
    houses = {"group_id": table["group_id"]}
    for field in (*DESCRIPTION, *MEASURES["A"]):
        numeric = hasattr(field, "low")
        column = table.get(field.name, pd.Series(index=table.index, dtype=float))
        if isinstance(field, Choice):
            codes = {raw: field.parse(raw) for raw in column.dropna().unique().tolist()}
            if unknown := [code.message for code in codes.values() if isinstance(code, Problem)]:
                raise ValueError(f"{field.name}: {unknown[0]}")
            column = column.astype(object).map(codes)
        houses[field.name] = (
            column.astype(float).round(4) if numeric else column.astype(object).fillna("")
        )
    if "post_ach50" in table:
        houses["post_ach50"] = table["post_ach50"].astype(float).round(4)
    return pd.DataFrame(houses)
