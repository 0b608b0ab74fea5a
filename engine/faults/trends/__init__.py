"""Diagnosis from a control system's trends, with no healthy period."""
