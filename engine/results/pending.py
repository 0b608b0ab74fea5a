"""Calculating only the records that have no result. One that has a result keeps it."""

from collections.abc import Callable, Iterable, Sequence

from engine.inputs.problems import Row
from engine.inputs.records import Record
from engine.progress import Progress, within


def all_at_once(
    records: Sequence[Record], results_for: Callable[[list[Row]], Iterable[Row]]
) -> tuple[Record, ...]:
    """`results_for` takes the entries of those records, and gives a result for each."""
    results = iter(results_for([record.values for record in records if record.result is None]))
    return tuple(Record(r.values, next(results)) if r.result is None else r for r in records)


def one_by_one(
    records: Sequence[Record], result_for: Callable[[Row, Progress], Row], progress: Progress
) -> tuple[Record, ...]:
    """Each record has an equal part of the progress."""

    def results_for(rows: list[Row]) -> Iterable[Row]:
        for at, values in enumerate(rows):
            yield result_for(values, within(progress, at / len(rows), (at + 1) / len(rows)))

    return all_at_once(records, results_for)
