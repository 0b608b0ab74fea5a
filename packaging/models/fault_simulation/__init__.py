"""The buildings of the fault corpus, and their runs in EnergyPlus."""
