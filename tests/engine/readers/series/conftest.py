import textwrap

import pytest

from engine.readers.series.questions import SeriesAnswers
from engine.readers.series.reading import read_source
from engine.site.series.joining import join


@pytest.fixture
def read(tmp_path):
    """Readings from the texts of some files, named a.csv, b.csv and so on."""

    def read_texts(*texts, zone="", units=None, **answers):
        paths = [tmp_path / f"{letter}.csv" for letter, _ in zip("abcd", texts, strict=False)]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return join(
            [read_source(path, SeriesAnswers(**answers)) for path in paths], zone, units or {}
        )

    return read_texts
