"""The Data page of a tab that works on readings: its files, channels and plots."""
