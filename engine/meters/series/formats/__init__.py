"""From a file, however it is laid out, to its tracks."""
