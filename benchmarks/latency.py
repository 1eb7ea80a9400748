"""How long users wait, on one core: after each stroke, for a whole ink, on a full page, and from a cold start."""

import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

from common import arguments, data_set, milliseconds, page_of_lines, pen_up_latencies, run_inkrec, spread

import inkrec

# Replaying costs a recognition a stroke, so the larger sets are sampled evenly.
SETS = (
    ("math", "math/crohme2014-test", None),
    ("math", "math/crohme2016-test", None),
    ("symbol", "symbols/detexify-test", 500),
    ("text", "text/unipen-lines-test", 100),
    ("shapes", "sketch/shapes-test", 20),
    ("flowchart", "sketch/flowcharts-test", 20),
    ("logic", "sketch/logic-test", 20),
)
PAGE_LINES, ADDED_LINES = 50, 30


def cold_start(domain, inks):
    typical = sorted(inks, key=lambda ink: len(ink.strokes))[len(inks) // 2]
    with tempfile.TemporaryDirectory() as folder:
        inkrec.save(path := Path(folder, "ink.inkml"), typical)
        runs = [run_inkrec("recognize", path, "--domain", domain) for _ in range(3)]
    return f"{statistics.median(run.seconds for run in runs):.2f} s, {max(run.megabytes for run in runs):.0f} MB"


def full_page(inks, gap):
    """Fill all lines but the last few, then write those stroke by stroke."""
    lines = page_of_lines(inks, PAGE_LINES + ADDED_LINES, gap)
    pad = inkrec.Recognizer("math")
    opening = milliseconds(pad.add_strokes, [stroke for line in lines[:PAGE_LINES] for stroke in line])
    print(
        f"math, a page of {PAGE_LINES} lines {gap} apart and {len(pad.strokes)} strokes\n  whole page: {opening:.0f} ms"
    )
    times = [milliseconds(pad.add_stroke, stroke) for line in lines[PAGE_LINES:] for stroke in line]
    print("  a stroke added:", spread(times))


def main():
    args = arguments(__doc__, domains=True)
    for domain, name, sample in SETS:
        if domain not in args.domains:
            continue
        inks = data_set(args.data, name, args.limit)
        inks = inks[:: max(1, len(inks) // sample)][:sample] if sample else inks
        print(f"{domain}, {len(inks)} inks of {name}\n  cold start: {cold_start(domain, inks)}")
        inkrec.recognize(inks[0], domain)
        print("  pen-up to callback:", spread(pen_up_latencies(inks, domain)))
        fresh = [list(map(replace, ink.strokes)) for ink in inks]  # copies, so that nothing cached by stroke helps
        print("  whole ink:", spread([milliseconds(inkrec.recognize, ink, domain) for ink in fresh]), flush=True)
    if "math" in args.domains:
        for gap in (1.5, 0.8):
            full_page(data_set(args.data, "math/crohme2016-test", PAGE_LINES + ADDED_LINES), gap)


if __name__ == "__main__":
    main()
