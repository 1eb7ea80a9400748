"""Which strokes have to be parsed together. Regions stay small, so that a new stroke disturbs few others."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, pairwise, repeat

from inkrec.domains.shapes.survey import View
from inkrec.features.primitives.dashes import chains

MAX_REGION = 16  # strokes, with a chain of dashes as one

_DOUBTFUL_REGION = 6  # no doubtful pair makes a larger one
_LIKELY, _TIED = 0.0, -3.0  # log odds that two strokes share a symbol
# Log odds that two dashes follow each other
_SURE, _DOUBTFUL = 2.0, -5.0
_ONE_SIDED = -1.0  # only one of the two sees the other
_IN_TURN, _CLOSING, _OUT_OF_TURN = 0.7, 3.5, -2.0  # a chain that strays ruins two shapes, and seldom does so in turn

Pair = tuple[int, int]


def dash_chains(views: Mapping[int, View]) -> tuple[list[list[int]], list[Pair]]:
    """The chains, and doubtful links between their ends, which are left to the parser."""
    links = _agreed({stroke: view.dash_links for stroke, view in views.items() if view.dash_links})
    in_turn = {pair for pair in links if views[pair[1]].previous == pair[0]}
    sure = sorted(pair for pair in in_turn if links[pair] > _SURE)
    closing = {(run[0], run[-1]) for run in chains(sure)}
    for pair in links:
        links[pair] += _IN_TURN if pair in in_turn else _CLOSING if pair in closing else _OUT_OF_TURN
    ranked = _ranked(links, _DOUBTFUL)
    found = chains(pair for pair in ranked if links[pair] > 0)
    made = {(min(pair), max(pair)) for run in found for pair in pairwise(run)}
    beside, doubtful = Counter(dash for pair in made for dash in pair), []
    for pair in ranked:
        if beside[pair[0]] < 2 and beside[pair[1]] < 2 and pair not in made:
            doubtful.append(pair)
            beside.update(pair)
    return found, doubtful


def ties(views: Mapping[int, View]) -> tuple[list[Pair], list[Pair]]:
    """Strokes that are likely to be one symbol, and those that may be; the likeliest first."""
    odds = _agreed({stroke: view.ties for stroke, view in views.items()})
    ranked = _ranked(odds, _TIED)
    return [pair for pair in ranked if odds[pair] > _LIKELY], [pair for pair in ranked if odds[pair] <= _LIKELY]


def nearby(views: Mapping[int, View]) -> list[Pair]:
    """Strokes that are close for their size, the closest first."""
    gaps = [(gap, one, other) for one, view in views.items() for other, gap in view.near.items() if other in views]
    return [(one, other) for _, one, other in sorted(gaps)]


def grouped(units: Iterable[int], pairs: Iterable[Pair], doubtful: Iterable[Pair] = ()) -> list[list[int]]:
    """Connected components, each in ascending order. Pairs are joined in turn, while there is room."""
    group_of = {unit: [unit] for unit in units}
    for (one, other), room in chain(zip(pairs, repeat(MAX_REGION)), zip(doubtful, repeat(_DOUBTFUL_REGION))):
        first, second = group_of[one], group_of[other]
        if first is not second and len(first) + len(second) <= room:
            first += second
            for unit in second:
                group_of[unit] = first
    return [sorted(group) for unit, group in group_of.items() if group[0] == unit]


def _agreed(opinions: Mapping[int, Mapping[int, float]]) -> dict[Pair, float]:
    """Per pair, the mean of the log odds that each stroke gives the other."""
    agreed = {}
    for one, own in opinions.items():
        for other, odds in own.items():
            if (back := opinions.get(other)) is not None:
                agreed[min(one, other), max(one, other)] = (odds + back[one]) / 2 if one in back else odds + _ONE_SIDED
    return agreed


def _ranked(odds: Mapping[Pair, float], least: float) -> list[Pair]:
    return sorted((pair for pair, own in odds.items() if own > least), key=lambda pair: -odds[pair])
