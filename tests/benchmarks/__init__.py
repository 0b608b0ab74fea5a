"""The measurements behind docs/accuracy-and-speed.md: python -m tests.benchmarks --help

A line `<!-- houses.estimate -->` on that page names a function here. The function yields the rows
of the table beneath that line, the header first. Nothing else lists the benchmarks.
"""
