"""Rebuild the example job from made-up records. It holds no results, so it never goes stale."""

import example_baseline
import example_benchmarking
import example_faults

import resources
from engine.airtightness.fields import HOUSE
from engine.inputs.schema import to_rows
from engine.job import Job, Site
from engine.job_file import SUFFIX, save_job
from engine.readers.importing import import_file

FOLDER = resources.ROOT / "examples"

if __name__ == "__main__":
    houses = to_rows(import_file(FOLDER / "houses.csv", HOUSE).columns)
    buildings = (
        *example_benchmarking.sites(),
        example_baseline.site(),
        *(Site.of("faults", one.values) for one in example_faults.records()),
    )
    job = Job(
        {"house": tuple(Site.of("airtightness", one) for one in houses), "building": buildings},
        {
            "client": "Example: everything in it is made up or simulated",
            "auditor": "Example auditor",
        },
    )
    save_job(job, FOLDER / f"example{SUFFIX}")
