"""Archives and growth: `inkrec recognize` on one and two jobs, ten times the input, and memory over a long session."""

import resource
import statistics
import tempfile
from itertools import cycle, islice
from pathlib import Path

from common import RSS_PER_MEGABYTE, arguments, data_set, milliseconds, page_of_lines, run_inkrec

import inkrec
from inkrec.features.resample import resample

LIVE_STROKES = 100_000


def batch(inks, folder):
    """Whole commands, start-up included."""
    inkrec.save(path := folder / "all.jsonl.gz", inks)
    one, two = (run_inkrec("recognize", path, "--format", "jsonl", "--jobs", jobs).seconds for jobs in (1, 2))
    print(f"{len(inks)} expressions: {len(inks) / one:.0f} a second on one job, {one / two:.2f} times that on two")


def more_records(inks, folder):
    runs = []
    for copies in (1, 10):
        inkrec.save(path := folder / "copies.jsonl.gz", inks * copies)
        runs.append(run_inkrec("recognize", path, "--format", "jsonl"))
    few, many = runs
    print(
        f"{len(inks)} records, then ten times: {many.seconds / few.seconds:.1f} times the time,"
        f" {few.megabytes:.0f} MB and {many.megabytes:.0f} MB"
    )


def reading_time(pages):
    """Each run takes plain arrays, so that nothing cached by stroke helps."""
    return statistics.median(sum(milliseconds(inkrec.recognize, page) for page in pages) for _ in range(3))


def more_strokes(inks):
    few, many = ([stroke.xy for line in page_of_lines(inks[:10], count) for stroke in line] for count in (10, 100))
    print(
        f"a page of {len(few)} strokes, then ten times: {reading_time([many]) / reading_time([few]):.1f} times the time"
    )


def more_points(inks):
    few, many = ([[resample(s.xy, factor * len(s)) for s in ink.strokes] for ink in inks] for factor in (1, 10))
    print(f"ten times the points in each stroke: {reading_time(many) / reading_time(few):.1f} times the time")


def long_session(data, strokes):
    """Peak memory after each tenth of the strokes. Every expression is written, read and cleared."""
    pad, peaks = inkrec.Recognizer("math"), []
    script = [
        (stroke.xy, stroke is ink.strokes[-1])
        for ink in data_set(data, "math/crohme2016-test", 100)
        for stroke in ink.strokes
    ]
    for count, (points, last) in enumerate(islice(cycle(script), strokes), 1):
        pad.add_stroke(points)
        if last:
            pad.clear()
        if count % (strokes // 10) == 0:
            peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / RSS_PER_MEGABYTE)
    return peaks


def main():
    args = arguments(__doc__)
    strokes = 20 * args.limit if args.limit else LIVE_STROKES
    peaks = long_session(args.data, strokes)  # first, before anything else raises this process's peak
    print(f"{strokes:,} live strokes, peak MB after each tenth:", *(f"{peak:.0f}" for peak in peaks), flush=True)
    inks = data_set(args.data, "math/crohme2016-test", args.limit)
    with tempfile.TemporaryDirectory() as folder:
        batch(inks, Path(folder))
        more_records(inks[:300], Path(folder))
    more_strokes(inks)
    more_points(inks[:100])


if __name__ == "__main__":
    main()
