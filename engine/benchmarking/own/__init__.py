"""A model made from a user's records, as it is served. `engine.benchmarking.study` fits it."""
