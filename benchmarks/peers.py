"""Math beside PyPI's mathnote-ocr, on the same expressions and one thread.

It is left out of the `[bench]` extra, as it brings torch: pip install mathnote-ocr
"""

import time
from importlib.util import find_spec

import numpy as np
from common import arguments, data_set, milliseconds, spread

import inkrec
from inkrec.evaluation import Scores, judge
from inkrec.features.resample import ink_scale

EXPRESSIONS = 40
STROKE_PIXELS = 50  # the peer expects ink as large as on its own canvas


def in_pixels(ink):
    left, top = (min(stroke.box[axis] for stroke in ink.strokes) for axis in (0, 1))
    zoom = STROKE_PIXELS / ink_scale(np.array([stroke.box for stroke in ink.strokes]))
    return [list(map(tuple, ((stroke.xy - (left, top)) * zoom + STROKE_PIXELS).tolist())) for stroke in ink.strokes]


def report(name, inks, read, start_writing):
    """`start_writing()` gives a function that takes the next stroke and reads the ink so far."""
    scores, whole, live = Scores(), [], []
    read(in_pixels(inks[0]))
    for ink in inks:
        strokes, start = in_pixels(ink), time.perf_counter()
        text = read(strokes)
        whole.append((time.perf_counter() - start) * 1000)
        scores.add(judge(ink, inkrec.Result(text), "math"))
        write = start_writing()
        live += [milliseconds(write, stroke) for stroke in strokes]
    print(
        f"{name}: {scores.rates['exact']:.0f}% exact\n  whole expression: {spread(whole)}\n  a stroke: {spread(live)}"
    )


def main():
    args = arguments(__doc__)
    if find_spec("mathnote_ocr") is None:
        print("mathnote-ocr is not installed")
        return
    from mathnote_ocr import MathOCR

    peer = MathOCR()

    def peer_session():
        session = peer.session()
        return lambda stroke: (session.add_stroke(stroke), session.detect())

    inks, count = data_set(args.data, "math/crohme2016-test"), args.limit or EXPRESSIONS
    inks = inks[:: len(inks) // count][:count]
    report("inkrec", inks, lambda strokes: inkrec.recognize(strokes).text, lambda: inkrec.Recognizer().add_stroke)
    report("mathnote-ocr", inks, lambda strokes: peer.detect(strokes).latex, peer_session)


if __name__ == "__main__":
    main()
