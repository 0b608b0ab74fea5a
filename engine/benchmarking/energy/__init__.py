"""A building's year of energy, with its cost and emissions."""
