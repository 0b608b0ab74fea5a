"""Estimating with a model made from a user's own records. `study` makes one."""
