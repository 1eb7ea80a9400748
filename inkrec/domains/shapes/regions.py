"""Which strokes have to be parsed together. Regions stay small, so that a new stroke disturbs few others."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import pairwise

from inkrec.classifiers.roles import ANGULAR, CONNECTOR, DASH, HEAD, ROUND, WRITING
from inkrec.domains.shapes.survey import View
from inkrec.features.primitives.dashes import chains

MAX_REGION = 16  # strokes, with a chain of dashes as one
SURELY_WRITING = 1 << WRITING

_OUTLINE = 1 << ROUND | 1 << ANGULAR
_ARROW = 1 << HEAD | 1 << CONNECTOR
# Log odds that two dashes follow each other
_SURE, _DOUBTFUL = 1.0, -5.0
_ONE_SIDED = -1.0  # only one of the two sees the other
_IN_TURN, _CLOSING, _OUT_OF_TURN = 0.7, 3.5, -2.0  # a chain that strays ruins two shapes, and seldom does so in turn

Pair = tuple[int, int]


def dash_chains(views: Mapping[int, View]) -> tuple[list[list[int]], list[Pair]]:
    """The chains, and doubtful links between their ends, which are left to the parser."""
    links: dict[Pair, float] = {}
    for one, view in views.items():
        for other, odds in view.dash_links.items() if view.dash_links else ():
            if other in views and (back := views[other].dash_links):
                links[min(one, other), max(one, other)] = (odds + back[one]) / 2 if one in back else odds + _ONE_SIDED
    in_turn = {pair for pair in links if views[pair[1]].previous == pair[0]}
    sure = sorted(pair for pair in in_turn if links[pair] > _SURE)
    closing = {(chain[0], chain[-1]) for chain in chains(sure)}
    for pair in links:
        links[pair] += _IN_TURN if pair in in_turn else _CLOSING if pair in closing else _OUT_OF_TURN
    ranked = sorted((pair for pair, odds in links.items() if odds > _DOUBTFUL), key=lambda pair: -links[pair])
    found = chains(pair for pair in ranked if links[pair] > 0)
    made = {(min(pair), max(pair)) for chain in found for pair in pairwise(chain)}
    beside, doubtful = Counter(dash for pair in made for dash in pair), []
    for pair in ranked:
        if beside[pair[0]] < 2 and beside[pair[1]] < 2 and pair not in made:
            doubtful.append(pair)
            beside.update(pair)
    return found, doubtful


def ties(views: Mapping[int, View], chained: Collection[int]) -> list[Pair]:
    """Touching strokes whose roles let them be one symbol."""
    found = []
    for one, view in views.items():
        mates = _mates(1 << CONNECTOR if one in chained else view.roles)
        for other in view.touching:
            if seen := views.get(other):
                shared = mates & (1 << CONNECTOR if other in chained else seen.roles)
                # A closed outline is complete: only a stroke that traces it can add to it.
                if shared & _ARROW or shared and (not (view.closed or seen.closed) or other in view.tracing):
                    found.append((one, other))
    return found


@cache
def _mates(roles: int) -> int:
    outline = _OUTLINE if roles & _OUTLINE else 0
    return outline | (_ARROW if roles & _ARROW else 0) | (1 << HEAD if roles & 1 << DASH else 0)


def grouped(units: Iterable[int], pairs: Iterable[Pair]) -> list[list[int]]:
    """Connected components, each in ascending order. Those written together join first, while there is room."""
    group_of = {unit: [unit] for unit in units}
    for one, other in sorted(pairs, key=lambda pair: abs(pair[0] - pair[1])):
        first, second = group_of[one], group_of[other]
        if first is not second and len(first) + len(second) <= MAX_REGION:
            first += second
            for unit in second:
                group_of[unit] = first
    return [sorted(group) for unit, group in group_of.items() if group[0] == unit]
