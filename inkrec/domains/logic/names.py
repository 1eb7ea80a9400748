"""Reading a signal's name, a character at a time, with the symbol domain."""

import math
import string
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from inkrec.domains import Options, Reader, open_reader
from inkrec.ink import Stroke, enclosing
from inkrec.result import Candidate

NameReader = Callable[[tuple[Stroke, ...]], Candidate]

_KEPT = 1024
_CUSTOMARY, _CUSTOMARY_ODDS = "ABCDXYZFQS", 6.0  # the letters that signals are usually called by
_WIDEST_LETTER = 1.25  # of its height


def name_reader(alphabet: Sequence[str] | None) -> NameReader:
    """Without an alphabet, a name is a letter and then letters or digits, all read as capitals."""

    @cache
    def reader(is_first: bool) -> Reader:
        characters = string.ascii_letters + ("" if is_first else string.digits)
        return open_reader("symbol", Options(alphabet=list(characters) if alphabet is None else alphabet))

    def character(strokes: Sequence[Stroke], is_first: bool) -> Candidate:
        result = reader(is_first).read(dict(enumerate(strokes)))
        if alphabet is not None:
            return Candidate(result.text, result.confidence)
        odds: dict[str, float] = {}
        for text, chance in [(result.text, result.confidence), *((a.text, a.confidence) for a in result.alternatives)]:
            is_customary = text.upper() in _CUSTOMARY if is_first else text.isdigit()
            odds[text.upper()] = odds.get(text.upper(), 0.0) + chance * (_CUSTOMARY_ODDS if is_customary else 1)
        best = max(odds, key=odds.__getitem__)
        return Candidate(best, odds[best] / (sum(odds.values()) or 1))

    @lru_cache(_KEPT)
    def read(strokes: tuple[Stroke, ...]) -> Candidate:
        letters = [character(own, place == 0) for place, own in enumerate(_characters(strokes))]
        return Candidate(
            "".join(letter.label for letter in letters), math.prod(letter.confidence for letter in letters)
        )

    if alphabet is not None:
        reader(True)  # so that a bad alphabet is refused at once
    return read


def _characters(strokes: Sequence[Stroke]) -> list[list[Stroke]]:
    """Left to right, split where no stroke spans a gap. Each character's strokes keep their writing order."""
    left, top, right, bottom = enclosing(stroke.box for stroke in strokes)
    if right - left < _WIDEST_LETTER * (bottom - top):
        return [list(strokes)]
    starts, reached = [], -math.inf
    for start, _, end, _ in sorted(stroke.box for stroke in strokes):
        starts += [start] if start > reached else []
        reached = max(reached, end)
    return [
        [stroke for stroke in strokes if start <= stroke.box[0] < end]
        for start, end in zip(starts, [*starts[1:], math.inf], strict=True)
    ]
