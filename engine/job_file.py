"""The saved job, and the migrations that open those of earlier releases."""

import io
import json
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import engine
from engine.files import check_format, pack, read_file, unpack, write_file
from engine.inputs.attachments import Attachment
from engine.inputs.fields import as_text
from engine.inputs.problems import Cell, Place, Problem, Row, with_cells
from engine.inputs.records import Record
from engine.inputs.units import Unit, UnitSystem
from engine.job import ANALYSES, KINDS, PER_METER, Job, Site
from engine.measures.finding import Finding
from engine.measures.measure import Measure
from engine.measures.review import Item
from engine.site import prices
from engine.site.bills import bills_in
from engine.site.fields import BUILDING_FIELDS
from engine.site.fuels import FUEL_OF_UNIT

FORMAT = 3
SUFFIX = ".wattwalk"
_ROWS_OF_AN_ITEM = ("proposed", "typed", "basis")
T = TypeVar("T", bound=Item)


def save_job(job: Job, path: Path) -> None:
    write_file(path, job_bytes(job))


def job_bytes(job: Job) -> bytes:
    attached: dict[str, bytes] = {}

    def stored(part: Attachment | Problem | Record | Item) -> dict[str, Any]:
        if isinstance(part, Problem):
            return asdict(part)
        if isinstance(part, Record):
            return {"values": part.values, "result": part.result}
        if isinstance(part, Item):
            names = ("key", "origin", "dismissed", *_ROWS_OF_AN_ITEM)
            return {name: getattr(part, name) for name in names}
        attached[f"attachments/{part.id}"] = part.content
        return {"name": part.name, "attachment": part.id}

    about = {
        "format": FORMAT,
        "saved_by": engine.__version__,
        "details": job.details,
        "units": job.units,
        "cards": job.cards,
        "models": job.models,
        "photos": job.photos,
    }
    encode = json.JSONEncoder(default=stored, allow_nan=False, separators=(",", ":")).encode
    members = {"job.json": encode(about).encode()}
    for kind in KINDS:
        lines = io.BytesIO()  # one join of them all would stop the window
        for site in job.of_kind(kind):
            parts = {name: part for name in Site.__slots__ if (part := getattr(site, name))}
            lines.write(encode(parts).encode() + b"\n")
        members[f"{kind}s.jsonl"] = lines.getvalue()
    return pack(members | attached, level=3)


def load_job(path: Path) -> Job:
    return read_job(read_file(path), path.name)


def details_of(path: Path) -> Row:
    """Those that are text, without reading the sites. Empty if the file is damaged."""
    try:
        with zipfile.ZipFile(path) as archive:
            details = json.loads(archive.read("job.json"))["details"]
    except (OSError, zipfile.BadZipFile, LookupError, ValueError):
        return {}
    return {name: cell for name, cell in details.items() if isinstance(cell, str)}


def read_job(content: bytes, name: str) -> Job:
    with unpack(content, name, "a Wattwalk job") as archive:
        about, reader = json.loads(archive.read("job.json")), _Reader(archive)
        check_format(about["format"], FORMAT, name)
        models = {} if about["format"] == 1 else about["models"]
        job = Job(
            details=reader.row(about["details"]),
            units=UnitSystem(about["units"]),
            cards=dict(about["cards"]),
            models={analysis: reader.attachment(**cell) for analysis, cell in models.items()},
        )
        if about["format"] < FORMAT:
            tables = {one: list(map(reader.record, reader.lines(one))) for one in about["subjects"]}
            return _from_tables(job, tables)
        sites = {kind: tuple(map(reader.site, reader.lines(f"{kind}s"))) for kind in KINDS}
        return replace(job, sites=sites, photos=tuple(map(reader.row, about["photos"])))


class _Reader:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._content = cache(archive.read)  # sites that share data share it in memory too

    def lines(self, member: str) -> Iterator[dict[str, Any]]:
        return map(json.loads, io.TextIOWrapper(self._archive.open(f"{member}.jsonl"), "utf-8"))

    def site(self, stored: dict[str, Any]) -> Site:
        return Site(
            self.row(stored.get("values", {})),
            {name: self._result(one) for name, one in stored.get("results", {}).items()},
            tuple(map(self.record, stored.get("baselines", ()))),
            tuple(self._item(Finding, one) for one in stored.get("findings", ())),
            tuple(self._item(Measure, one) for one in stored.get("measures", ())),
            tuple(map(self.row, stored.get("photos", ()))),
        )

    def record(self, stored: dict[str, Any]) -> Record:
        return Record(self.row(stored["values"]), self._result(stored["result"]))

    def row(self, stored: dict[str, Any]) -> Row:
        return {name: self._cell(c) if type(c) is dict else c for name, c in stored.items()}

    def attachment(self, name: str, attachment: str) -> Attachment:
        return Attachment(name, self._content(f"attachments/{attachment}"))

    def _result(self, stored: dict[str, Any] | None) -> Row | None:
        return None if stored is None else self.row(stored)

    def _item(self, kind: Callable[..., T], stored: dict[str, Any]) -> T:
        return kind(**stored | {name: self.row(stored[name]) for name in _ROWS_OF_AN_ITEM})

    def _cell(self, stored: dict[str, Any]) -> Cell:
        if "attachment" in stored:
            return self.attachment(**stored)
        place = stored["place"]
        return Problem(stored["text"], stored["message"], Place(**place) if place else None)


# Formats 1 and 2 kept one table of rows for each analysis.


def _from_tables(job: Job, tables: dict[str, list[Record]]) -> Job:
    """Each row becomes a site. Whose the job's client, notes and photos were is known only if it
    has one row, so otherwise they head the report on the whole job."""
    as_site: dict[str, Callable[[Record], Site]] = {
        "airtightness": _house,
        "benchmarking": lambda row: Site.of("benchmarking", row.values, row.result),
        "faults": _diagnosed_building,
        PER_METER: _metered_building,
    }
    for analysis, kind in ANALYSES.items():
        sites = map(as_site[analysis], tables.get(analysis, ()))
        job = job.with_sites(kind, [*job.of_kind(kind), *sites])
    photos = tuple(photo.values for photo in tables.get("photos", ()))
    return replace(job, photos=photos).with_heading_on_its_site()


def _renamed(values: Row, **names: str) -> Row:
    return {names.get(name, name): cell for name, cell in values.items()}


def _house(row: Record) -> Site:
    """Its shelter keeps its class, which now has HOT2000's name."""
    shelter = {"normal": "heavy", "heavy": "very_heavy"}.get(row.text("shelter"))
    values = row.values | {"shelter": shelter} if shelter else row.values
    return Site.of("airtightness", values, row.result)


def _diagnosed_building(row: Record) -> Site:
    """Its price was for a kWh, and priced the stored result when that was shown."""
    values, result = _renamed(row.values, source="building_name"), row.result
    if (price := values.pop("price_per_kwh", None)) is not None:
        field = prices.FIELDS["electricity"]
        values[field.name] = field.parse(price)
        if result is not None and isinstance(price, float | int):
            result = result | {"price_per_kwh": price}
    return Site.of("faults", values, result)


def _metered_building(row: Record) -> Site:
    """Its price was for the unit of its result: the channel's, or that of all its bills."""
    values = _renamed(row.values, temperature="outdoor_c")
    shared = {field.name for field in BUILDING_FIELDS}
    settings = {name: cell for name, cell in values.items() if name not in shared}
    site = {name: cell for name, cell in values.items() if name in shared}
    unit = row.text("unit") or "kWh"
    if "target" not in values and (bills := bills_in(values.get("bills"))):
        bills = [bill for bill in bills if row.text("fuel") in ("", bill.fuel)]
        fuels = {bill.fuel or FUEL_OF_UNIT.get(as_text(bill.unit)) for bill in bills}
        units = {bill.unit for bill in bills if isinstance(bill.unit, str)}
        unit = units.pop() if len(units) == 1 else "kWh"
        if len(fuels) == 1 and isinstance(fuel := fuels.pop(), str):
            settings["fuel"] = fuel
    price = prices.PriceField("energy_price", "").parse(settings.get("energy_price"), Unit(unit))
    return Site(
        with_cells(site, {"building_name": settings.get("meter_name")}),
        baselines=(Record(with_cells(settings, {"energy_price": price}), row.result),),
    )
