"""Wattwalk's calculations, files and reports. Imports no Qt."""

import os

__version__ = "0.3.0"

# Our matrices are small: waking more threads for them costs more than it saves.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
