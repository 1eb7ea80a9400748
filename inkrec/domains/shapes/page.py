"""Reading a page of shapes, and again only where the ink has changed."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial
from heapq import nlargest
from math import prod

from inkrec.classifiers.roles import RoleModel
from inkrec.domains import Pin
from inkrec.domains.shapes.exports import EXPORTS, listed
from inkrec.domains.shapes.reading import INK, Reading, Unit, as_ink, read_pinned, read_region
from inkrec.domains.shapes.regions import SURELY_WRITING, dash_chains, grouped, ties
from inkrec.domains.shapes.survey import Survey, View
from inkrec.grammar.rules import Grammar
from inkrec.ink import InkError, Stroke
from inkrec.result import Alternative, Result, Symbol

MAX_STROKES = 10_000
_ALTERNATIVES = 3


class PageReader:
    def __init__(self, grammar: Grammar, model: RoleModel, users_own: bool) -> None:
        """A user's rules may put any ink together, so their regions go by distance alone."""
        self._grammar, self._survey, self._users_own = grammar, Survey(model), users_own
        named = {
            value
            for rule in grammar.rules
            for each in rule.constraints
            if each.name == "drawn_as"
            for value in each.values
        }
        self._spares_writing, self._strings_dashes = "writing" in named, "dashed" in named
        self._readings: dict[Hashable, Reading] = {}

    def read(self, strokes: Mapping[int, Stroke], pins: Sequence[Pin] = ()) -> Result:
        if len(strokes) > MAX_STROKES:
            raise InkError(
                f"the shapes domain reads at most {MAX_STROKES:,} strokes, and this ink has {len(strokes):,}"
            )
        views = dict(zip(strokes, self._survey.views(list(strokes.items())), strict=True))
        known, readings = self._readings, {}
        for pin in pins:
            pinned = {stroke: strokes[stroke] for stroke in sorted(pin.strokes)}
            key: Hashable = (pin, *pinned.values())
            readings[key] = known.get(key) or read_pinned(self._grammar, pinned, pin.label)
            for stroke in pinned:
                del views[stroke]
        for word in self._take_words(views) if self._spares_writing else ():
            key = (word, *map(strokes.__getitem__, word))
            readings[key] = known.get(key) or Reading((as_ink({stroke: strokes[stroke] for stroke in word}),))
        for region in self._regions(strokes, views):
            readings[region] = known.get(region) or read_region(self._grammar, [Unit(*unit) for unit in region])
        self._readings = readings
        return _joined(list(readings.values()), dict(strokes))

    def _take_words(self, views: dict[int, View]) -> list[tuple[int, ...]]:
        """Remove the strokes that are surely handwriting, and give them back in runs."""
        words: list[list[int]] = []
        writing = False
        for stroke, view in views.items():
            continues, writing = writing and view.follows, view.roles == SURELY_WRITING
            if writing and continues:
                words[-1].append(stroke)
            elif writing:
                words.append([stroke])
        for word in words:
            for stroke in word:
                del views[stroke]
        return list(map(tuple, words))

    def _regions(self, strokes: Mapping[int, Stroke], views: Mapping[int, View]) -> Iterator[tuple]:
        """Each as the fields of its units."""
        chains, pairs = dash_chains(views) if self._strings_dashes else ([], [])
        leader = {dash: chain[0] for chain in chains for dash in chain}
        units: dict[int, tuple] = {
            stroke: ((stroke,), (strokes[stroke],), view.costs)
            for stroke, view in views.items()
            if stroke not in leader
        }
        units |= {chain[0]: (tuple(chain), tuple(map(strokes.__getitem__, chain)), ()) for chain in chains}
        if self._users_own:
            pairs += [(one, other) for one, view in views.items() for other in view.near if other in views]
        else:
            pairs += ties(views, leader)
        for group in grouped(units, [(leader.get(one, one), leader.get(other, other)) for one, other in pairs]):
            yield tuple(map(units.__getitem__, group))


def _joined(readings: Sequence[Reading], strokes: Mapping[int, Stroke]) -> Result:
    symbols = sorted([symbol for reading in readings for symbol in reading.symbols], key=lambda symbol: symbol.strokes)
    shapes = [symbol for symbol in symbols if symbol.label != INK]
    confidence = round(prod([symbol.confidence for symbol in shapes]), 4)
    return Result(
        listed([symbol.label for symbol in shapes]),
        confidence,
        _alternatives(shapes, confidence),
        tuple(symbols),
        trees=tuple(sorted([tree for reading in readings for tree in reading.trees], key=lambda tree: tree.strokes)),
        exporters={name: partial(export, strokes=strokes) for name, export in EXPORTS.items()},
    )


def _alternatives(shapes: Sequence[Symbol], confidence: float) -> tuple[Alternative, ...]:
    """The page with one of its most doubtful shapes read another way."""
    labels = [symbol.label for symbol in shapes]
    rivals = [
        (min(1.0, rival.confidence / (symbol.confidence or 1)), number, rival.label)
        for number, symbol in enumerate(shapes)
        for rival in symbol.alternatives
    ]
    texts: dict[str, float] = {}
    for odds, number, label in nlargest(_ALTERNATIVES, rivals):
        texts.setdefault(listed([*labels[:number], *[label] * (label != INK), *labels[number + 1 :]]), odds)
    return tuple(Alternative(text, round(confidence * odds, 4)) for text, odds in texts.items())
