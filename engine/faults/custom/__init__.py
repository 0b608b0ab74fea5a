"""A fault model trained on a user's records, as it is served. `engine.faults.study` fits it."""
