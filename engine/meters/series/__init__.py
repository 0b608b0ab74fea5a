"""Meter, logger, trend and weather files as channels of readings on one clock."""
