"""Reading the signals' names: a character at a time with the symbol domain, then each in the light of the others."""

import math
import string
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache

from inkrec.domains import Options, Reader, open_reader
from inkrec.ink import Stroke, enclosing
from inkrec.result import Candidate

NameReader = Callable[[tuple[Stroke, ...]], list[Candidate]]  # best first

_KEPT = 1024
_READINGS = 6
_CUSTOMARY, _CUSTOMARY_ODDS = "ABCDXYZFQS", 6.0  # the letters that signals are usually called by
_REPEAT_ODDS, _RUN_ODDS = 0.15, 3.0
_WIDEST_LETTER = 1.25  # of its height
_SPECK = 0.25  # of a name's height


def name_reader(alphabet: Sequence[str] | None) -> NameReader:
    """Without an alphabet, a name is a letter and then letters or digits, all read as capitals."""

    @cache
    def reader(is_first: bool) -> Reader:
        characters = string.ascii_letters + ("" if is_first else string.digits)
        return open_reader("symbol", Options(alphabet=list(characters) if alphabet is None else alphabet))

    def character(strokes: Sequence[Stroke], is_first: bool) -> dict[str, float]:
        result = reader(is_first).read(dict(enumerate(strokes)))
        chances = {result.text: result.confidence} | {rival.text: rival.confidence for rival in result.alternatives}
        if alphabet is not None:
            return chances
        odds: dict[str, float] = {}
        for text, chance in chances.items():
            is_customary = text.upper() in _CUSTOMARY if is_first else text.isdigit()
            odds[text.upper()] = odds.get(text.upper(), 0.0) + chance * (_CUSTOMARY_ODDS if is_customary else 1)
        return odds

    @lru_cache(_KEPT)
    def read(strokes: tuple[Stroke, ...]) -> list[Candidate]:
        readings = [Candidate("", 1.0)]
        for place, own in enumerate(_characters(strokes)):
            odds = character(own, place == 0)
            readings = _ranked({r.label + text: r.confidence * odds[text] for r in readings for text in odds})
        return readings

    if alphabet is not None:
        reader(True)  # so that a bad alphabet is refused at once
    return read


def read_together(names: Mapping[int, Sequence[Candidate]]) -> dict[int, list[Candidate]]:
    """A circuit's names seldom repeat, and tend to run on: A, B, C or X1, X2. The least sure is settled first."""
    settled = {number: list(readings) for number, readings in names.items()}
    taken = Counter(_spelling(readings[0]) for readings in names.values())

    def odds(name: Candidate) -> float:
        stem, last = _spelling(name)
        beside = bool(taken[stem, last - 1]) + bool(taken[stem, last + 1])
        return name.confidence * (_REPEAT_ODDS if taken[stem, last] else _RUN_ODDS**beside)

    for number in 2 * sorted(names, key=lambda number: names[number][0].confidence):
        taken[_spelling(settled[number][0])] -= 1
        settled[number] = _ranked({each.label: odds(each) for each in names[number]})
        taken[_spelling(settled[number][0])] += 1
    return settled


def _spelling(name: Candidate) -> tuple[str, int]:
    return name.label[:-1], ord(name.label[-1])


def _ranked(odds: Mapping[str, float]) -> list[Candidate]:
    total = sum(odds.values()) or 1
    return [Candidate(name, odds[name] / total) for name in sorted(odds, key=lambda name: -odds[name])[:_READINGS]]


def _characters(strokes: Sequence[Stroke]) -> list[list[Stroke]]:
    """Left to right, split where no stroke spans a gap. Each character's strokes keep their writing order."""
    left, top, right, bottom = enclosing(stroke.box for stroke in strokes)
    if right - left < _WIDEST_LETTER * (bottom - top):
        return [list(strokes)]
    spans: list[list[float]] = []
    for start, _, end, _ in sorted(stroke.box for stroke in strokes):
        if not spans or start > spans[-1][1]:
            spans.append([start, end])
        spans[-1][1] = max(spans[-1][1], end)
    characters = [[stroke for stroke in strokes if start <= stroke.box[0] <= end] for start, end in spans]
    boxes = [enclosing(stroke.box for stroke in own) for own in characters]
    sizes = [math.dist(box[:2], box[2:]) for box in boxes]
    return [
        own for own, size in zip(characters, sizes, strict=True) if size >= min(_SPECK * (bottom - top), max(sizes))
    ]
