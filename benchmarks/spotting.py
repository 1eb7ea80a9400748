"""Spotting: mean average precision and time, for gates in circuits and for music symbols that no model has seen."""

import time
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from common import arguments, data_set

import inkrec
from inkrec.evaluation.judge import GATES
from inkrec.features.resample import resample
from inkrec.ink import Box, Ink, Stroke, enclosing
from inkrec.spotting import DEFAULT_THRESHOLD, Hit, Index

QUERIES = 20  # of each gate
LEAST_OVERLAP = 0.5
STAFF_WRITERS, STAFF_SYMBOLS = 20, 32


class Drawn(NamedTuple):
    page: int
    writer: str
    label: str
    strokes: list[Stroke]
    box: Box


def symbols_on(pages: Sequence[Ink]) -> list[Drawn]:
    found = []
    for number, page in enumerate(pages):
        for symbol in page.annotations["symbols"]:
            strokes = [page.strokes[stroke] for stroke in symbol["strokes"]]
            box = enclosing(stroke.box for stroke in strokes)
            found.append(Drawn(number, page.annotations["writer"], symbol["label"], strokes, box))
    return found


def overlap(one: Box, other: Box) -> float:
    """Intersection over union."""
    width, height = (max(0, min(one[k + 2], other[k + 2]) - max(one[k], other[k])) for k in (0, 1))
    areas = sum((box[2] - box[0]) * (box[3] - box[1]) for box in (one, other))
    return width * height / (areas - width * height) if width * height else float(one == other)


def average_precision(hits: Sequence[Hit], wanted: Sequence[Drawn]) -> float:
    left = defaultdict(list)
    for symbol in wanted:
        left[symbol.page].append(symbol.box)
    precisions = []
    for rank, hit in enumerate(hits, 1):
        if box := next((box for box in left[hit.page] if overlap(box, hit.box) >= LEAST_OVERLAP), None):
            left[hit.page].remove(box)
            precisions.append((len(precisions) + 1) / rank)
    return sum(precisions) / len(wanted)


def report(name: str, pages: Sequence[Ink], truth: Sequence[Drawn], queries: int) -> None:
    """Each query's hits on all the other writers' pages are ranked together."""
    index, random = Index(pages), np.random.default_rng(0)
    precisions, times = defaultdict(list), []
    for label in sorted({symbol.label for symbol in truth}):
        own = [symbol for symbol in truth if symbol.label == label]
        for query in (own[row] for row in random.permutation(len(own))[:queries]):
            start = time.process_time()
            hits = inkrec.spot(query.strokes, index)
            times.append((time.process_time() - start) / len(pages))
            hits = [hit for hit in hits if pages[hit.page].annotations["writer"] != query.writer]
            if wanted := [symbol for symbol in own if symbol.writer != query.writer]:
                precisions[label].append(average_precision(hits, wanted))
    means = {label: np.mean(values) for label, values in precisions.items()}
    print(f"{name}: mean average precision {np.mean(list(means.values())):.3f} at threshold {DEFAULT_THRESHOLD}")
    if means.keys() <= GATES:
        print("  " + ", ".join(f"{label} {mean:.2f}" for label, mean in means.items()))
    print(f"  {len(pages)} pages, {len(truth)} symbols, {len(times)} queries; {np.median(times) * 1000:.2f} ms a page")


def report_times(query: Sequence[Stroke], pages: Sequence[Ink]) -> None:
    def cost(strokes: Sequence[Stroke]) -> float:
        start = time.process_time()
        inkrec.spot(query, [strokes])
        return (time.process_time() - start) * 1000

    times = [cost(page.strokes) for page in pages]
    strokes = np.median([len(page.strokes) for page in pages])
    print(f"indexing and searching {strokes:.0f} strokes: median {np.median(times):.0f} ms, worst {max(times):.0f} ms")
    width = max(stroke.box[2] for page in pages for stroke in page.strokes)
    wall = [Stroke(stroke.xy + (width * place, 0)) for place, page in enumerate(pages) for stroke in page.strokes]
    print(f"all as one page of {len(wall)} strokes: {cost(wall):.0f} ms")


def staves(symbols: Sequence[Ink]) -> list[Ink]:
    """For some writers, a page of their symbols side by side across five staff lines."""
    random, pages = np.random.default_rng(0), []
    for writer in sorted({ink.annotations["writer"] for ink in symbols})[:STAFF_WRITERS]:
        own = [ink for ink in symbols if ink.annotations["writer"] == writer]
        strokes: list[Stroke] = []
        marked, x = [], 0.0
        for ink in (own[row] for row in random.permutation(len(own))[:STAFF_SYMBOLS]):
            left, top, right, bottom = enclosing(stroke.box for stroke in ink.strokes)
            places = range(len(strokes), len(strokes) + len(ink.strokes))
            marked.append({"label": ink.annotations["label"], "strokes": places})
            strokes += [Stroke(stroke.xy + (x - left, -(top + bottom) / 2)) for stroke in ink.strokes]
            x += right - left + 14
        strokes += [Stroke(resample(np.array([[0, y], [x, y]]), 50)) for y in range(-28, 29, 14)]
        pages.append(Ink(tuple(strokes), annotations={"writer": writer, "symbols": marked}))
    return pages


def main() -> None:
    args = arguments(__doc__)
    logic = data_set(args.data, "sketch/logic-test")
    circuits = [page for page in logic if page.annotations["task"].lower() not in GATES][: args.limit]
    gates = [symbol for symbol in symbols_on(circuits) if symbol.label in GATES]
    report("gates", circuits, gates, QUERIES)
    report_times(gates[0].strokes, circuits)
    music = staves(data_set(args.data, "gestures/homus"))[: args.limit]
    report("music symbols", music, symbols_on(music), 3)


if __name__ == "__main__":
    main()
