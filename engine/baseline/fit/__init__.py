"""Fitting a baseline, and judging it."""
