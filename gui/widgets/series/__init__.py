"""The Meters page and what other tabs borrow from it: its files, channels and plots."""
