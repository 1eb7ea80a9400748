"""The text reader: find the blocks and their directions, split them into lines, and read the lines that changed."""

from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple, TypeVar

import numpy as np

from inkrec.domains import Pin
from inkrec.domains.text.decoder import RIVALS, Decoder
from inkrec.domains.text.direction import Block, angle_between, find_blocks
from inkrec.domains.text.line_reader import Held, InkedWord, Sighting
from inkrec.domains.text.lines import split_lines
from inkrec.domains.text.model import LineNetwork
from inkrec.domains.text.normalize import ink_samples, rotation
from inkrec.ink import Array, InkError, Stroke, enclosing
from inkrec.result import Alternative, Line, Result, Symbol

MOST_STROKES = 20_000
HEADINGS = 24  # a line is read at the nearest of these, so that a new stroke elsewhere leaves its reading valid
SURE = 1.5  # a direction with less doubt than this is not compared with others
TILT_COST = 1.0  # the doubt that any direction but upright starts with,
SHORT_COST = 12.0  # and this more, divided by the amount of ink: a turned N is a Z
SHORT = 15.0  # letter sizes of ink, up to which upright is tried first

_EXPORTERS = {"text": lambda result: result.text}

Value = TypeVar("Value")


class _Layout(NamedTuple):
    heading: int
    lines: list[list[int]]  # positions on the page
    doubt: float


class TextReader:
    def __init__(self, network: LineNetwork, decoder: Decoder) -> None:
        self._network, self._decoder = network, decoder
        self._earlier: dict[Any, Any] = {}
        self._current: dict[Any, Any] = {}

    def read(self, strokes: Mapping[int, Stroke], pins: Sequence[Pin] = ()) -> Result:
        if len(strokes) > MOST_STROKES:
            raise InkError(f"the text domain reads at most {MOST_STROKES} strokes a page, not {len(strokes)}")
        self._earlier, self._current = self._current, {}
        ids, page = list(strokes), list(strokes.values())
        layouts = [self._lay_out(page, block) for block in find_blocks([s.xy for s in page])] if page else []
        lines = [(layout.heading, [ids[position] for position in line]) for layout in layouts for line in layout.lines]
        _gather_pins([line for _, line in lines], pins, ids)
        return _result([self._symbols(strokes, line, heading, pins) for heading, line in lines if line])

    def _lay_out(self, page: Sequence[Stroke], block: Block) -> _Layout:
        """Try the likeliest direction, and while in doubt its reverse, upright and the rest; keep the best."""
        likeliest = (
            [0.0, block.angle] if block.ink < SHORT and angle_between(block.angle, 0) < 1 else [block.angle, 0.0]
        )
        others = [block.angle + np.pi, block.angle + np.pi / 2, block.angle - np.pi / 2]
        if block.ink < SHORT:
            others += [block.angle + np.pi / 4, block.angle - np.pi / 4]
        best = self._lay_out_at(page, block, likeliest[0])
        for angle in likeliest[1:] + others:
            if best.doubt < SURE or (angle in others and best.doubt < 2 * SURE + _tilt_cost(block)):
                break
            best = min(best, self._lay_out_at(page, block, angle), key=lambda layout: layout.doubt)
        return best

    def _lay_out_at(self, page: Sequence[Stroke], block: Block, angle: float) -> _Layout:
        strokes = [page[position] for position in block.positions]
        level = _turned(strokes, angle)
        lines = split_lines(level)
        correction = _pooled_skew(level, lines)
        angle += correction
        if abs(correction) > 0.05:
            lines = split_lines(_turned(strokes, angle))
        heading = round(angle / (2 * np.pi) * HEADINGS) % HEADINGS
        if block.ink < SHORT and heading in (1, HEADINGS - 1):
            heading = 0
        longest = max(lines, key=lambda line: sum(len(strokes[position]) for position in line))
        doubt = self._sighting(tuple(strokes[position] for position in longest), heading).doubt
        doubt += _tilt_cost(block) * (angle_between(angle, 0) > 0.4)
        return _Layout(heading, [[block.positions[position] for position in line] for line in lines], doubt)

    def _sighting(self, line: tuple[Stroke, ...], heading: int) -> Sighting:
        angle = 2 * np.pi * heading / HEADINGS
        return self._kept((line, heading), lambda: Sighting(self._network, _turned(line, angle)))

    def _symbols(
        self, strokes: Mapping[int, Stroke], ids: list[int], heading: int, pins: Sequence[Pin]
    ) -> list[Symbol]:
        line = tuple(strokes[each] for each in ids)
        held = tuple(
            Held(tuple(sorted(map(ids.index, pin.strokes))), pin.label) for pin in pins if pin.strokes <= {*ids}
        )
        sighting = self._sighting(line, heading)

        def symbol(word: InkedWord) -> Symbol:
            best, *rivals = word.readings
            box = enclosing(line[position].box for position in word.strokes)
            own = tuple(ids[position] for position in sorted(word.strokes))
            return Symbol(best.label, own, box, best.confidence, tuple(rivals))

        return self._kept((sighting, tuple(ids), held), lambda: list(map(symbol, sighting.words(self._decoder, held))))

    def _kept(self, key: Any, make: Callable[[], Value]) -> Value:
        """Work is kept for as long as each call has a use for it."""
        if key not in self._current:
            self._current[key] = self._earlier[key] if key in self._earlier else make()
        return self._current[key]


def _tilt_cost(block: Block) -> float:
    return TILT_COST + SHORT_COST / (block.ink + 1)


def _turned(strokes: Sequence[Stroke], angle: float) -> list[Array]:
    """As seen by a reader for whom `angle` is rightward."""
    turn = rotation(-angle)
    return [stroke.xy @ turn for stroke in strokes]


def _pooled_skew(strokes: Sequence[Array], lines: Sequence[Sequence[int]]) -> float:
    """The angle of the lines' common long axis, discounted where they are short."""
    xx = xy = yy = 0.0
    for line in sorted(lines, key=len)[-5:]:
        sizes = np.array([len(strokes[position]) for position in line])
        samples = ink_samples(np.concatenate([strokes[position] for position in line]), sizes.cumsum() - sizes)
        x, y = (samples - samples.mean(axis=0)).T
        xx, xy, yy = xx + x @ x, xy + x @ y, yy + y @ y
    return float(np.arctan(xy / (xx + 4 * (yy - xy * xy / xx)))) if xx > yy else 0.0


def _gather_pins(lines: list[list[int]], pins: Sequence[Pin], ids: Sequence[int]) -> None:
    """Move each pin's strokes into the line that has most of them."""
    for pin in pins:
        home = max(lines, key=lambda line: len(pin.strokes.intersection(line)))
        members = pin.strokes.union(home)
        for line in lines:
            line[:] = [each for each in line if each not in members]
        home[:] = [each for each in ids if each in members]


def _result(lines: Sequence[Sequence[Symbol]]) -> Result:
    words = [word for line in lines for word in line]
    confidence = prod(word.confidence for word in words)

    def text_with(changed: Symbol | None = None, label: str = "") -> str:
        return "\n".join(" ".join(label if word is changed else word.label for word in line) for line in lines)

    changes = [(rival.confidence / word.confidence, word, rival.label) for word in words for rival in word.alternatives]
    changes.sort(key=lambda change: -change[0])
    return Result(
        text=text_with(),
        confidence=confidence,
        alternatives=tuple(
            Alternative(text_with(word, label), confidence * odds) for odds, word, label in changes[:RIVALS]
        ),
        symbols=tuple(words),
        lines=tuple(
            Line(
                " ".join(word.label for word in line),
                tuple(sorted(each for word in line for each in word.strokes)),
                enclosing(word.box for word in line),
                prod(word.confidence for word in line),
            )
            for line in lines
        ),
        exporters=_EXPORTERS,
    )
