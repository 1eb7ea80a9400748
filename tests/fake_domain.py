"""A reader whose result shows exactly what it was given, for testing what lies between readers and users."""

import os
import signal
from pathlib import Path

import inkrec.domains.math
from inkrec import InkError, Result, Symbol

REFUSED, FAULTY, DEADLY, DEADLY_ONCE = -1, -2, -3, -4  # a stroke that starts at such an x


class FakeReader:
    """Each stroke is a symbol named by its first x, unless a pin says otherwise."""

    def __init__(self, options):
        self.options = options

    def read(self, strokes, pins=()):
        pinned = [stroke_id for pin in pins for stroke_id in pin.strokes]
        assert list(strokes) == sorted(strokes) and len(pinned) == len(set(pinned)) and set(pinned) <= set(strokes)
        if any(pin.label == "unknown" for pin in pins):
            raise InkError("no such label")
        labels = {stroke_id: self.label(stroke) for stroke_id, stroke in strokes.items()}
        labels |= {stroke_id: f"{pin.label}*{len(pin.strokes)}" for pin in pins for stroke_id in pin.strokes}
        symbols = tuple(Symbol(label, (i,), strokes[i].box, 0.5) for i, label in labels.items())
        exporters = {"column": lambda result: "\n".join(result.text.split())}
        return Result(" ".join(labels.values()), symbols=symbols, exporters=exporters)

    def label(self, stroke):
        x = stroke.xy[0, 0]
        if x == REFUSED:
            raise InkError("refused")
        if x == FAULTY:
            raise ZeroDivisionError
        if x == DEADLY_ONCE and not Path(self.options.model).exists():
            Path(self.options.model).touch()
            x = DEADLY
        if x == DEADLY:
            os.kill(os.getpid(), signal.SIGKILL)
        return f"{x:g}"


def install(replace=setattr):
    """Let the fake stand in for the math domain."""
    replace(inkrec.domains.math, "open_reader", FakeReader)


def dash(x):
    return [(x, 0), (x + 1, 0)]


def text_of(record, ink, result):
    return result.text
