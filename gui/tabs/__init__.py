"""The views of the selected house or building."""
