"""Interval readings: channels on one clock, in known units."""
