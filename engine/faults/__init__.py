"""Fault diagnosis: what changed since a building's healthy period, and what explains it."""

SUBJECT = "faults"
