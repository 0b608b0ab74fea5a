"""Utility bills: as they were entered, as periods of use, and as a year's energy."""
