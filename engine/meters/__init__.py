"""Bills, interval series and weather, whatever layout they came in."""
