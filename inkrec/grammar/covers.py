"""Choosing items that cover the ink exactly once: a beam search from the first piece to the last."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from heapq import nsmallest
from operator import attrgetter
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
    starting = defaultdict(list)
    for item, own in zip(items, members, strict=True):
        starting[own[0]].append((item.cost - sum([least[piece] for piece in own]), item))

    room = limit - sum(least) + 1e-6

    @cache
    def contents(item: Item) -> set[_Identity]:
        return set(map(_identity, item.walk()))

    def extended(partial: _Partial, excess: float, item: Item) -> _Partial | None:
        cost, chosen, leftover = partial.cover
        covered, chosen, awaited = partial.covered | item.mask, (*chosen, item), []
        for wanted in (*partial.awaited, *item.referred):
            if not wanted.mask & covered:
                awaited.append(wanted)
            elif not any(other.mask & wanted.mask and _identity(wanted) in contents(other) for other in chosen):
                return None
        return _Partial(partial.excess + excess, covered, Cover(cost + item.cost, chosen, leftover), tuple(awaited))

    # Partial covers wait at their first uncovered piece.
    waiting: list[list[_Partial]] = [[] for _ in range(pieces + 1)]
    waiting[0].append(_Partial(0.0, 0, Cover(0.0, (), 0), ()))
    for piece in range(pieces):
        bit = 1 << piece
        ranked = sorted(waiting[piece], key=attrgetter("excess"))
        # One that awaits nothing can always be finished, so one such is always kept.
        safe = [partial for partial in ranked if not partial.awaited][:1]
        for partial in ranked[:_WIDTH] + [partial for partial in safe if partial not in ranked[:_WIDTH]]:
            options = [
                extended(partial, excess, item)
                for excess, item in starting[piece]
                if not item.mask & partial.covered and partial.excess + excess <= room
            ]
            if not any(wanted.mask & bit for wanted in partial.awaited):
                cost, chosen, leftover = partial.cover
                skipped = Cover(cost + leftover_cost, chosen, leftover | bit)
                options.append(
                    _Partial(
                        partial.excess + leftover_cost - least[piece], partial.covered | bit, skipped, partial.awaited
                    )
                )
            for option in options:
                if option and option.excess <= room:
                    waiting[(~option.covered & (option.covered + 1)).bit_length() - 1].append(option)
    return nsmallest(count, (partial.cover for partial in waiting[pieces]), key=attrgetter("cost"))


def _identity(item: Item) -> _Identity:
    return item.name, item.mask, item.text
