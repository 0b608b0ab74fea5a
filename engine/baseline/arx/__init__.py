"""Automatic ARX models, after Antonucci et al. (2017): see docs/arx-method.md."""
