"""Each stroke's role and neighbours, worked out again only around an edit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkrec.classifiers.roles import CIRCLE, DASH, WRITING, Context, RoleModel, chances, context, looks, role_costs
from inkrec.features.surroundings import ORDER_REACH, boxes_of, forms, paths_of, remoteness
from inkrec.ink import Array, Stroke

_BLOCK = 128  # strokes at a time, to bound the memory
_UNLIKELY = 4  # a role's cost
_NEAR, _WORD_GAP = 0.6, 1.0  # as shares of the larger stroke

Entry = tuple[int, Stroke]  # a stroke with its id


class View(NamedTuple):
    """What is known of a stroke from its neighbourhood. Other strokes are named by id."""

    costs: tuple[float, ...]  # per role
    is_writing: bool  # any other role is unlikely
    previous: int  # the stroke before it, or itself
    follows: bool  # it is close to the stroke before it
    near: dict[int, float]  # the gap to each stroke that is close
    ties: dict[int, float]  # the log odds that a stroke that touches it is of the same symbol
    dash_links: dict[int, float]  # the log odds that another stroke is the next dash; empty unless this is one


class Survey:
    def __init__(self, model: RoleModel) -> None:
        self._model = model
        self._entries: list[Entry] = []
        self._views: list[View] = []
        self._columns: list[Array] = []  # paths, boxes, looks, and the remoteness of the last neighbour

    def views(self, entries: list[Entry]) -> list[View]:
        old = self._entries
        start = len(old) if entries[: len(old)] == old else _shared(old, entries)
        end = _shared(old[start:][::-1], entries[start:][::-1])
        gone, added = slice(start, len(old) - end), entries[start : len(entries) - end]
        if not added and gone.start == gone.stop:
            return self._views
        paths = paths_of([stroke for _, stroke in added])
        fresh = [paths, boxes_of(paths), looks(self._model.alone, forms(paths)), np.full(len(added), np.inf)]
        before = self._columns or [column[:0] for column in fresh]
        columns = [np.concatenate([a[:start], b, a[gone.stop :]]) for a, b in zip(before, fresh, strict=True)]
        paths, boxes, own_looks, radii = columns

        changed = np.concatenate([before[1][gone], fresh[1]])
        stale = np.ones(len(entries), bool)
        if len(changed) < _BLOCK:
            stale = remoteness(paths, changed).min(axis=1) <= radii
            stale[max(0, start - ORDER_REACH) : start + len(added) + ORDER_REACH] = True
        views = self._views[:start] + [_UNSEEN] * len(added) + self._views[gone.stop :]
        rows = np.flatnonzero(stale)
        for block in range(0, len(rows), _BLOCK):
            own = rows[block : block + _BLOCK]
            seen = context(paths, boxes, own_looks, own)
            radii[own] = seen.radii
            for row, view in zip(own.tolist(), self._viewed(entries, seen), strict=True):
                views[row] = view
        self._entries, self._views, self._columns = entries, views, columns
        return views

    def _viewed(self, entries: Sequence[Entry], seen: Context) -> list[View]:
        def by_id(chosen: Array, values: Array) -> list[dict[int, float]]:
            found: list[dict[int, float]] = [{} for _ in chosen]
            rows, others = np.nonzero(chosen)[0].tolist(), seen.near[chosen].tolist()
            for row, other, value in zip(rows, others, values.round(6).tolist(), strict=True):
                found[row][entries[other][0]] = value
            return found

        costs = role_costs(chances(self._model.together, seen.features))
        is_writing = np.minimum(costs[:, DASH:CIRCLE].min(axis=1), costs[:, -2:].min(axis=1)) >= _UNLIKELY
        close, touching = seen.gaps <= _NEAR, seen.touching & ~is_writing[:, None]
        tied = self._model.tied.log_odds(seen.links(*np.nonzero(touching)))[:, 0]
        dashes = (costs[:, DASH, None] <= 1) & (costs[:, WRITING, None] > 0) & np.isfinite(seen.gaps)
        rows, slots = np.nonzero(dashes)
        linked = self._model.linked.log_odds(seen.links(rows, slots))[:, 0] - costs[rows, DASH]
        fields = (
            map(tuple, costs.tolist()),
            is_writing.tolist(),
            [entries[row][0] for row in seen.near[:, 0].tolist()],
            (seen.gaps[:, 0] <= _WORD_GAP).tolist(),
            by_id(close, seen.gaps[close]),
            by_id(touching, tied),
            by_id(dashes, linked),
        )
        return list(map(View, *fields))


_UNSEEN = View((), False, 0, False, {}, {}, {})


def _shared(ones: Sequence[Entry], others: Sequence[Entry]) -> int:
    """The length of the common beginning."""
    pairs = enumerate(zip(ones, others, strict=False))
    return next((number for number, (one, other) in pairs if one != other), min(len(ones), len(others)))
