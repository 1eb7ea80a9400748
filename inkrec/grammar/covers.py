"""Choosing items that cover the ink exactly once: a beam search from the first piece to the last."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from heapq import nsmallest
from itertools import islice, starmap
from operator import attrgetter, itemgetter
from typing import NamedTuple

from inkrec.grammar.items import Item
from inkrec.grammar.lattice import bits

_WIDTH = 12  # partial covers kept per piece

_Identity = tuple[str, int, str]


class Cover(NamedTuple):
    cost: float
    items: tuple[Item, ...]
    leftover: int  # the pieces that no item explains


class _Partial(NamedTuple):
    excess: float  # its cost above the least that its pieces could have, which makes partial covers comparable
    covered: int
    cover: Cover
    awaited: tuple[Item, ...]  # referred to, and not yet covered


def best_covers(items: Sequence[Item], pieces: int, leftover_cost: float, count: int, limit: float) -> list[Cover]:
    """`limit` is a cost that some cover is known not to pass, or infinity."""
    least = [leftover_cost] * pieces
    members = [list(bits(item.mask)) for item in items]
    for item, own in zip(items, members, strict=True):
        share = item.cost / len(own)
        for piece in own:
            if share < least[piece]:
                least[piece] = share
    starting: dict[int, list[tuple[float, Item]]] = defaultdict(list)
    for item, own in zip(items, members, strict=True):
        starting[own[0]].append((item.cost - sum([least[piece] for piece in own]), item))

    room = limit - sum(least) + 1e-6

    @cache
    def contents(item: Item) -> set[_Identity]:
        return set(map(_identity, item.walk()))

    def extended(excess: float, partial: _Partial, item: Item | None) -> _Partial | None:
        """With the item, or else with its first uncovered piece left over."""
        cost, chosen, leftover = partial.cover
        if item is None:
            bit = _first_gap(partial.covered)
            cover = Cover(cost + leftover_cost, chosen, leftover | bit)
            return _Partial(excess, partial.covered | bit, cover, partial.awaited)
        covered, chosen, awaited = partial.covered | item.mask, (*chosen, item), []
        for wanted in (*partial.awaited, *item.referred):
            if not wanted.mask & covered:
                awaited.append(wanted)
            elif not any(_identity(wanted) in contents(other) for other in chosen[::-1] if other.mask & wanted.mask):
                return None
        return _Partial(excess, covered, Cover(cost + item.cost, chosen, leftover), tuple(awaited))

    # Steps wait at the first piece that they leave uncovered. Most fall off the beam without being taken.
    waiting: list[list[tuple[float, _Partial, Item | None]]] = [[] for _ in range(pieces + 1)]
    kept = [_Partial(0.0, 0, Cover(0.0, (), 0), ())]
    for piece in range(pieces):
        bit = 1 << piece
        for partial in kept:
            steps: list[tuple[float, Item | None, int]]
            steps = [(partial.excess + excess, item, item.mask) for excess, item in starting[piece]]
            if not any(wanted.mask & bit for wanted in partial.awaited):
                steps.append((partial.excess + leftover_cost - least[piece], None, bit))
            for excess, step, mask in steps:
                if excess <= room and not mask & partial.covered:
                    waiting[_first_gap(partial.covered | mask).bit_length() - 1].append((excess, partial, step))
        ranked = sorted(waiting[piece + 1], key=itemgetter(0))
        kept = _beam(filter(None, starmap(extended, ranked))) if ranked else []
    finished = filter(None, starmap(extended, waiting[pieces])) if pieces else kept
    return nsmallest(count, (partial.cover for partial in finished), key=attrgetter("cost"))


def _beam(ranked: Iterator[_Partial]) -> list[_Partial]:
    """One that awaits nothing can always be finished, so one such is always kept."""
    kept = list(islice(ranked, _WIDTH))
    if all(partial.awaited for partial in kept):
        kept += islice((partial for partial in ranked if not partial.awaited), 1)
    return kept


def _first_gap(mask: int) -> int:
    return ~mask & (mask + 1)


def _identity(item: Item) -> _Identity:
    return item.name, item.mask, item.text
