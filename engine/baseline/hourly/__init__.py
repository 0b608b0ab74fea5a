"""The hourly baseline: a regression, boosted trees, and the seasons that the regression leaves."""
