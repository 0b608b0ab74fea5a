"""Rebuild the example job from made-up records. It holds no results, so it never goes stale."""

import example_baseline
import example_benchmarking
import example_faults

import resources
from engine.airtightness.fields import HOUSE
from engine.inputs.records import Record
from engine.inputs.schema import to_rows
from engine.job import SUFFIX, Job, save_job
from engine.readers.importing import import_file

FOLDER = resources.ROOT / "examples"

if __name__ == "__main__":
    tables = {
        "airtightness": tuple(
            map(Record, to_rows(import_file(FOLDER / "houses.csv", HOUSE).columns))
        ),
        "benchmarking": tuple(example_benchmarking.records()),
        "faults": tuple(example_faults.records()),
        "baseline": tuple(example_baseline.records()),
    }
    job = Job({"client": "Example: everything in it is made up or simulated"}, tables=tables)
    save_job(job, FOLDER / f"example{SUFFIX}")
