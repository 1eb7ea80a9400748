"""Scratch-out: how often ordinary writing sets it off, and how often synthetic scratches of several styles do."""

import time

import numpy as np
from common import arguments, data_set, spread

from inkrec import Stroke
from inkrec.ink import enclosing
from inkrec.live.scratch import scratched_out

WRITING = (
    "math/crohme2014-test",
    "math/crohme2016-test",
    "math/mathwriting-valid",
    "text/unipen-lines-test",
    "text/unipen-words-test",
    "sketch/flowcharts-test",
    "sketch/logic-test",
    "sketch/shapes-test",
)
STYLES = ("across", "up and down", "slanted", "rounded", "loops", "circles")


def scratch(box, style, rng):
    """A scratch over `box` of 7 to 16 sweeps, more over a long one, each a little off in place and length."""
    low, high = np.reshape(box, (2, 2))
    size = np.maximum(high - low, 0.3 * (high - low).max()) * rng.uniform(0.9, 1.4, 2)
    sweeps = int(rng.integers(7, 17) * (1 if style in ("across", "circles") else max(1, size[0] / size[1] / 2)))
    phase = np.linspace(0, sweeps, sweeps * rng.integers(4, 20))

    def wobble(amount):
        return np.interp(phase, range(sweeps + 1), rng.normal(0, amount, sweeps + 1))

    sharp = style in ("across", "up and down", "slanted")
    swing = (np.abs(phase % 2 - 1) - 0.5 if sharp else np.cos(np.pi * phase) / 2) * (1 + wobble(0.12)) + wobble(0.05)
    advance = phase / sweeps - 0.5 + wobble(0.03)
    turn = np.sin(np.pi * phase) / 2 * (1 + wobble(0.15))
    x, y = {
        "across": (swing, advance),
        "slanted": (advance - swing * rng.uniform(0.3, 0.9) * size[1] / size[0], swing),
        "loops": (0.8 * advance + 0.5 * turn * min(1, size[1] / size[0]), swing),
        "circles": (turn * (1 + wobble(0.25)) + wobble(0.1), swing * (1 + wobble(0.25))),
    }.get(style, (advance, swing))
    points = np.column_stack([x, y]) * size
    tilt = rng.normal(0, 0.1)
    return Stroke(points @ [[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]] + (low + high) / 2)


def trials(inks, style, rng):
    """Scratch over one symbol of each ink: was it all erased, and was anything else?"""
    for ink in inks:
        if symbols := ink.annotations.get("symbols"):
            target = set(symbols[rng.integers(len(symbols))]["strokes"])
            box = enclosing(ink.strokes[index].box for index in target)
            if box[:2] != box[2:]:
                erased = set(scratched_out(scratch(box, style, rng), dict(enumerate(ink.strokes))))
                yield erased >= target, bool(erased - target)


def main():
    args = arguments(__doc__)
    times = []
    for name in WRITING:
        strokes, hits = 0, []
        for ink in data_set(args.data, name, args.limit):
            page = {}
            for position, stroke in enumerate(ink.strokes):
                start = time.perf_counter()
                erased = scratched_out(stroke, page)
                times.append((time.perf_counter() - start) * 1000)
                if erased:
                    hits.append(f"{ink.id}#{position}")
                page[position] = stroke
            strokes += len(page)
        print(f"{name}: {len(hits)} of {strokes:,} strokes taken for a scratch", *hits)
    print("the check of one stroke:", spread(times))
    inks = data_set(args.data, WRITING[1], args.limit)
    for style in STYLES:
        erased, more = 100 * np.mean(list(trials(inks, style, np.random.default_rng(0))), axis=0)
        print(f"scratch {style}: erases the symbol in {erased:.1f}%, other ink too in {more:.1f}%")


if __name__ == "__main__":
    main()
