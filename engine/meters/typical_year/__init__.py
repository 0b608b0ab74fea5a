"""A typical year's monthly weather, from a bundled station or a weather file."""
