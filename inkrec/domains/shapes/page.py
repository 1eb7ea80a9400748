"""Reading a page of shapes, and again only where the ink has changed."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import partial
from heapq import nlargest
from itertools import pairwise
from math import prod

from inkrec.classifiers.roles import RoleModel
from inkrec.domains import Pin
from inkrec.domains.shapes.exports import EXPORTS, listed
from inkrec.domains.shapes.reading import INK, Reading, as_ink, read_pinned, read_region
from inkrec.domains.shapes.regions import dash_chains, grouped, nearby, ties
from inkrec.domains.shapes.survey import Survey, View
from inkrec.domains.shapes.units import Unit, unjudged
from inkrec.grammar.rules import Grammar
from inkrec.grammar.usage import restricted
from inkrec.ink import InkError, Stroke
from inkrec.result import Alternative, Result, Symbol

MAX_STROKES = 10_000
_ALTERNATIVES = 3


class PageReader:
    """The role model knows which strokes make one of the usual shapes, but nothing of a user's own symbols.

    Those are sought first, among strokes that lie close together. Then they compete with the usual shapes.
    """

    def __init__(self, grammar: Grammar, model: RoleModel) -> None:
        self._grammar, self._model, self._survey = grammar, model, Survey(model)
        self._usual = _starts_asking_for(grammar, "solid", "dashed")
        own = grammar.starts - self._usual
        has_own = not self._usual or own - _starts_asking_for(grammar, "writing")
        self._own = restricted(grammar, own) if has_own else None
        self._known: dict[Hashable, Reading] = {}
        self._used: dict[Hashable, Reading] = {}

    def read(self, strokes: Mapping[int, Stroke], pins: Sequence[Pin] = ()) -> Result:
        if len(strokes) > MAX_STROKES:
            raise InkError(
                f"the shapes domain reads at most {MAX_STROKES:,} strokes, and this ink has {len(strokes):,}"
            )
        views = dict(zip(strokes, self._survey.views(list(strokes.items())), strict=True))
        self._known, self._used = self._used, {}
        pinned = [self._cached(self._pinned, _unit(sorted(pin.strokes), strokes), pin.label) for pin in pins]
        for pin in pins:
            for stroke in pin.strokes:
                del views[stroke]
        readings = self._own_symbols(self._own, strokes, views) if self._own else []
        if self._usual:
            found = [symbol.strokes for reading in readings for symbol in reading.symbols if symbol.label != INK]
            readings = self._all_symbols(strokes, views, found)
        return _joined(pinned + readings, dict(strokes))

    def _own_symbols(self, grammar: Grammar, strokes: Mapping[int, Stroke], views: dict[int, View]) -> list[Reading]:
        groups = grouped(views, nearby(views))
        regions = [unjudged({stroke: strokes[stroke] for stroke in group}) for group in groups]
        return [self._cached(read_region, grammar, self._model, region, True) for region in regions]

    def _all_symbols(
        self, strokes: Mapping[int, Stroke], views: dict[int, View], found: Sequence[Sequence[int]]
    ) -> list[Reading]:
        """`found` are the strokes of what may be a user's symbols."""
        claimed = {stroke for symbol in found for stroke in symbol}
        words = _words(views, claimed)
        views = {stroke: view for stroke, view in views.items() if not view.is_writing or stroke in claimed}
        chains, doubtful = dash_chains({stroke: view for stroke, view in views.items() if stroke not in claimed})
        leader = {dash: chain[0] for chain in chains for dash in chain}
        units = {one: Unit((one,), (strokes[one],), view.costs) for one, view in views.items() if one not in leader}
        units |= {chain[0]: _unit(chain, strokes) for chain in chains}
        likely, possible = ties(views)
        pairs = [*(pair for symbol in found for pair in pairwise(symbol)), *likely], [*doubtful, *possible]
        readings = [self._cached(_word, _unit(word, strokes)) for word in words]
        for group in grouped(units, *([(leader.get(a, a), leader.get(b, b)) for a, b in own] for own in pairs)):
            region, thorough = tuple(map(units.__getitem__, group)), not claimed.isdisjoint(group)
            readings.append(self._cached(read_region, self._grammar, self._model, region, thorough))
        return readings

    def _pinned(self, unit: Unit, label: str | None) -> Reading:
        return read_pinned(self._grammar, self._model, unit, label)

    def _cached(self, read: Callable[..., Reading], *arguments: Hashable) -> Reading:
        """Only what the last page needed is kept."""
        key = read, arguments
        reading = self._used[key] = self._known.get(key) or read(*arguments)
        return reading


def _starts_asking_for(grammar: Grammar, *roles: str) -> frozenset[str]:
    asking = (rule.name for rule in grammar.rules for each in rule.constraints if set(roles) & set(each.values))
    return grammar.starts.intersection(asking)


def _unit(ids: Sequence[int], strokes: Mapping[int, Stroke]) -> Unit:
    return Unit(tuple(ids), tuple(map(strokes.__getitem__, ids)))


def _word(unit: Unit) -> Reading:
    return Reading((as_ink(unit),))


def _words(views: Mapping[int, View], claimed: Collection[int]) -> list[list[int]]:
    """The strokes that are surely handwriting, in runs."""
    words: list[list[int]] = []
    writing = False
    for stroke, view in views.items():
        continues, writing = writing and view.follows, view.is_writing and stroke not in claimed
        if writing and continues:
            words[-1].append(stroke)
        elif writing:
            words.append([stroke])
    return words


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
