"""Reading buildings and their bills."""
