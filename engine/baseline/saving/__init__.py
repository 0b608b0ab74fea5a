"""The saving against a baseline, with its range."""
