"""A model trained on a user's buildings, as it is served. `engine.benchmarking.study` fits it."""
