"""Flowcharts and logic circuits: accuracy on the test sets, and the wait after a stroke with 1 and 10 diagrams."""

from dataclasses import replace
from itertools import product

import numpy as np
from common import arguments, data_set, milliseconds, spread

import inkrec
from inkrec.evaluation import Scores, judge

TIMED = 10  # diagrams, spread evenly over the set
# What the EQ1 and EQ2 pages were to compute, model-labelled from the training drawings. Writers got either first.
EQUATIONS = (
    lambda a, b, c: b or c or (not (a and b or c)) != (not (a and c)),
    lambda a, b, c: (not a or b and c) and (b or a and not b or a and c),
)
TABLES = [
    ["A,B,C", *(",".join(str(int(bit)) for bit in (*row, equation(*row))) for row in product((0, 1), repeat=3))]
    for equation in EQUATIONS
]


def computes_an_equation(result):
    try:
        header, *rows = result.export("truth-table").split("\n")
    except inkrec.InkError:
        return False
    return [header.rpartition(",")[0], *rows] in TABLES


def accuracy(domain, inks):
    scores, results = Scores(), [inkrec.recognize(ink, domain) for ink in inks]
    for ink, result in zip(inks, results, strict=True):
        scores.add(judge(ink, result, domain))
    print(f"{domain}, {len(inks)} pages:", ", ".join(f"{name} {rate}%" for name, rate in scores.rates.items()))
    free = [r for ink, r in zip(inks, results, strict=True) if ink.annotations.get("task", "").startswith("EQ")]
    if free:
        print(
            f"  EQ pages with the truth table of their equation: {sum(map(computes_an_equation, free))} of {len(free)}"
        )


def tiled(inks):
    """Each ink's strokes, scaled to fit a square, in rows of four with a third of a square between."""
    tiles = []
    for place, ink in enumerate(inks):
        points = np.concatenate([stroke.xy for stroke in ink.strokes])
        corner, size, offset = (
            points.min(axis=0),
            np.ptp(points, axis=0).max(),
            np.array(divmod(place, 4)[::-1]) * 4 / 3,
        )
        tiles.append([inkrec.Stroke((stroke.xy - corner) / size + offset) for stroke in ink.strokes])
    return tiles


def latency(domain, inks):
    tiles = tiled(inks[:: max(1, len(inks) // TIMED)][:TIMED])
    alone, crowded = [], []
    for tile in tiles:
        others = [stroke for other in tiles if other is not tile for stroke in other]
        for times, before in ((alone, []), (crowded, others)):
            pad = inkrec.Recognizer(domain, on_result=lambda result: None)
            pad.add_strokes(before)
            times += [milliseconds(pad.add_stroke, replace(stroke)) for stroke in tile]  # a copy: nothing is cached
    print("  a stroke added, one diagram:", spread(alone))
    print(f"  a stroke added, {len(tiles)} diagrams of {sum(map(len, tiles))} strokes:", spread(crowded))


def main():
    args = arguments(__doc__)
    for domain, name in (("flowchart", "sketch/flowcharts-test"), ("logic", "sketch/logic-test")):
        inks = data_set(args.data, name, args.limit)
        accuracy(domain, inks)
        latency(domain, [ink for ink in inks if ink.annotations.get("task", "EQ").startswith(("EQ", "COPY"))] or inks)


if __name__ == "__main__":
    main()
