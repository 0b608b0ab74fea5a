"""Wattwalk's calculations, files and reports. Imports no Qt."""

__version__ = "0.3.1"
