"""Stored results as blocks: for the window, the summary table, the workbook and the PDF."""
