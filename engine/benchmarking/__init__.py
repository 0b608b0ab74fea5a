"""How much energy a commercial building uses, how much it should, and what the gap is worth."""

SUBJECT = "benchmarking"
