from engine.readers.series.reading import read_source
from engine.site.series.joining import join


def read_series(paths, timezone=None, units=None):
    """With nobody to ask: whatever is ambiguous is refused by name."""
    return join([read_source(path) for path in paths], timezone or "", units or {})
