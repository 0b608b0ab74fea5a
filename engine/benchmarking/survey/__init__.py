"""The regressions on the US survey: their terms, serving, training and validation."""
