"""Checks of when a building runs, against its healthy period or its opening hours."""
