"""The text reader: find the blocks and their directions, split them into lines, and read the lines that changed."""

from collections.abc import Callable, Mapping, Sequence
from math import prod
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np

from inkrec.domains import Pin
from inkrec.domains.text.decoder import RIVALS, Decoder
from inkrec.domains.text.direction import Block, angle_between, find_blocks
from inkrec.domains.text.line_reader import Held, Sighting
from inkrec.domains.text.lines import find_lines
from inkrec.domains.text.marks import attach, is_rule, is_tap, letter_size
from inkrec.domains.text.model import LineNetwork
from inkrec.domains.text.path import Path
from inkrec.domains.text.voting import InkedWord
from inkrec.ink import InkError, Stroke, enclosing
from inkrec.result import Alternative, Line, Result, Symbol

MOST_STROKES = 10_000
HEADINGS = 24  # a line is read at the nearest of these, so that a new stroke elsewhere leaves its reading valid
SURE = 1.6  # a direction with less doubt than this is not compared with others
TILT_COST = 0.2  # the doubt that any direction but upright starts with,
SHORT_COST = 8.0  # and this more, divided by the amount of ink: a turned N is a Z
SHORT = 15.0  # letter sizes of ink, up to which upright is tried first
SCATTER_COST = 3.0  # of lines with little ink: a vertical word is no column of letters
STRAY_COST = 2.0  # of a direction a radian or more from the way the pen advanced
LEVEL = np.radians(15)
OTHER_TURNS = np.radians([180, -35, -75, 45, 90, -120]).tolist()  # short lines seem to run down the page
LINES_JUDGED = 4

_DOUBT = attrgetter("doubt")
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
        letter, pinned = letter_size(list(strokes.values())), {each for pin in pins for each in pin.strokes}
        rules = {each: stroke for each, stroke in strokes.items() if each not in pinned and is_rule(stroke, letter)}
        rules = rules if len(rules) < len(strokes) else {}
        ids = [each for each in strokes if each not in rules]
        page = [strokes[each] for each in ids]
        layouts = [self._lay_out(page, block) for block in find_blocks(_path(page))] if page else []
        lines = [(layout.heading, [ids[position] for position in line]) for layout in layouts for line in layout.lines]
        _gather_pins([line for _, line in lines], pins, ids)

        def words(heading: int, line: list[int]) -> list[Symbol]:
            if pinned.isdisjoint(line) and is_tap([strokes[each] for each in line], letter):
                return [Symbol(".", tuple(sorted(line)), enclosing(strokes[each].box for each in line), 1.0)]
            return list(self._symbols(strokes, line, heading, pins))

        written = [words(heading, line) for heading, line in lines if line]
        attach(rules, written)
        return _result(written)

    def _lay_out(self, page: Sequence[Stroke], block: Block) -> _Layout:
        """Try the way the pen advanced and upright; while still in doubt, the reverse and the rest. Keep the best."""
        strokes = [page[position] for position in block.positions]
        path = _path(strokes)
        tilt_cost = TILT_COST + SHORT_COST / (block.ink + 1)
        is_short = block.ink < SHORT

        def attempt(angle: float) -> _Layout:
            lines, angle = find_lines(path, angle)
            is_level = angle_between(angle, 0) < LEVEL
            heading = 0 if is_level and is_short else round(angle / (2 * np.pi) * HEADINGS) % HEADINGS
            longest = sorted(lines, key=lambda line: path.sizes[line].sum())[-LINES_JUDGED:]
            doubts = [self._sighting(tuple(strokes[each] for each in line), heading).doubt for line in longest]
            doubt = np.average(doubts, weights=[path.sizes[line].sum() for line in longest])
            doubt += tilt_cost * (not is_level) + SCATTER_COST * len(lines) / (block.ink + 3)
            doubt += STRAY_COST * np.clip(block.ink / SHORT - 0.4, 0, 1) * min(angle_between(angle, block.angle), 1)
            return _Layout(heading, [[block.positions[each] for each in line] for line in lines], float(doubt))

        likeliest = [0.0, block.angle] if is_short and angle_between(block.angle, 0) < 1 else [block.angle, 0.0]
        best = attempt(likeliest[0])
        if best.doubt > SURE and angle_between(*likeliest) > 0.1:
            best = min(best, attempt(likeliest[1]), key=_DOUBT)
        for turn in OTHER_TURNS:
            if best.doubt > SURE + tilt_cost + 1:
                best = min(best, attempt(block.angle + turn), key=_DOUBT)
        return best

    def _sighting(self, line: tuple[Stroke, ...], heading: int) -> Sighting:
        angle = 2 * np.pi * heading / HEADINGS
        return self._kept((line, heading), lambda: Sighting(self._network, _path(line).turned(angle)))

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


def _path(strokes: Sequence[Stroke]) -> Path:
    return Path.of([stroke.xy for stroke in strokes])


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
