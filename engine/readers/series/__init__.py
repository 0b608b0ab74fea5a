"""Meter, logger, trend and weather files to readings."""
