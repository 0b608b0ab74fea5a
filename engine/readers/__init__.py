"""Every file format to plain tables, bills and readings."""
