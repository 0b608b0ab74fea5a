"""BuildingSync 2.7.0, the US exchange format for audits. Its units are ft², kBtu, and million Btu
for a fuel's year."""

from engine.reporting.buildingsync.reading import is_buildingsync, read_buildingsync
from engine.reporting.buildingsync.writing import to_buildingsync, write_buildingsync

__all__ = ["is_buildingsync", "read_buildingsync", "to_buildingsync", "write_buildingsync"]
