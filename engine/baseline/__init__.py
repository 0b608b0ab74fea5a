"""How a building normally uses energy, and what it saved against that."""

SUBJECT = "baseline"
