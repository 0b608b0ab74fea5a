"""How long the airtightness reports take: a short one, a survey's, and one for each house."""

import io
import tempfile
import time
from pathlib import Path

import pypdf
from harness import DATA, show

from engine import audit, reporting
from engine.airtightness import sources
from engine.inputs.records import Record
from engine.job import Job
from engine.reporting.each import write_each

ADVICE = {"gas_price": "0.4/m³", "bedrooms": 3.0, "post_ceiling_rsi": 10.5, "post_cost": 3200.0}


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    made = work()
    return made, f"{time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)"


def report(label, job, target=""):
    pdf, took = timed(lambda: reporting.render(job, ".pdf"))
    show(f"{label}, {len(pypdf.PdfReader(io.BytesIO(pdf)).pages)} pages", took, target)


if __name__ == "__main__":
    houses = sources.read_houses([DATA / "nrcan_archetypes.csv.gz"])[0]
    records = tuple(Record(house | ADVICE) for house in houses[::15][:300])
    few, survey = (audit.completed(Job.of("airtightness", part)) for part in (records[:2], records))
    report("Two houses, the first report after a start", few, "2 s")
    report("Two houses", few, "2 s")
    report(f"{len(records)} houses", survey)
    with tempfile.TemporaryDirectory() as folder:
        paths, took = timed(lambda: write_each(survey, Path(folder)))
        show(f"A PDF for each of {len(paths)} houses", took)
