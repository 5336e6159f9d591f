"""One module for each part of the report. Its `run(bench)` prints that part."""
