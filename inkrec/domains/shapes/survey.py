"""Each stroke's role and neighbours, worked out again only around an edit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkrec.classifiers.roles import DASH, ROLES, WRITING, RoleModel, chances, context, looks
from inkrec.features.primitives.corners import as_complex
from inkrec.features.primitives.fits import axes, evenly
from inkrec.features.surroundings import ORDER_REACH, PATH_POINTS, boxes_of, forms, neighbours, remoteness, sizes_of
from inkrec.ink import Array, Stroke

WORST_ROLE = 8.0
_BLOCK = 128  # strokes at a time, to bound the memory
_TOUCH, _NEAR = 0.7, 0.6  # gaps, as shares of the smaller and of the larger stroke
_OVERTRACE = 0.12
_WORD_GAP = 1.0
_WRITING_HANDICAP = 1.0  # the training data has more handwriting than a sketch does

Entry = tuple[int, Stroke]  # a stroke with its id


class View(NamedTuple):
    """What is known of a stroke from its neighbourhood. Other strokes are named by id."""

    costs: tuple[float, ...]  # per role, above the likeliest; coarse, so that small changes spoil no cache
    roles: int  # a bit for each role that is not unlikely
    touching: tuple[int, ...]
    tracing: tuple[int, ...]  # those that it lies along
    near: tuple[int, ...]
    closed: bool
    previous: int  # the stroke before it, or itself
    follows: bool  # it is close to the stroke before it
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
        paths = np.array([evenly(as_complex(stroke.xy), PATH_POINTS) for _, stroke in added]).reshape(-1, PATH_POINTS)
        fresh = [paths, boxes_of(paths), looks(self._model.alone, forms(paths)), np.full(len(added), np.inf)]
        before = self._columns or [column[:0] for column in fresh]
        columns = [np.concatenate([a[:start], b, a[gone.stop :]]) for a, b in zip(before, fresh, strict=True)]
        paths, boxes, _, radii = columns

        changed = np.concatenate([before[1][gone], fresh[1]])
        stale = np.ones(len(entries), bool)
        if len(changed) < _BLOCK:
            stale = remoteness(paths, changed).min(axis=1) <= radii
            stale[max(0, start - ORDER_REACH) : start + len(added) + ORDER_REACH] = True
        views = self._views[:start] + [_UNSEEN] * len(added) + self._views[gone.stop :]
        rows = np.flatnonzero(stale)
        for block in range(0, len(rows), _BLOCK):
            own = rows[block : block + _BLOCK]
            near, radii[own] = neighbours(paths, boxes, own)
            for row, view in zip(own.tolist(), self._viewed(entries, columns, own, near), strict=True):
                views[row] = view
        self._entries, self._views, self._columns = entries, views, columns
        return views

    def _viewed(self, entries: Sequence[Entry], columns: Sequence[Array], rows: Array, near: Array) -> list[View]:
        paths, boxes, own_looks, _ = columns
        seen = context(paths, boxes, own_looks, rows, near)
        costs = -np.log(chances(self._model.together, seen.features) + 1e-9)
        costs[:, WRITING] += _WRITING_HANDICAP
        costs = np.minimum((costs - costs.min(axis=1, keepdims=True)).round(), WORST_ROLE)
        roles = (costs <= 4) @ (1 << np.arange(len(ROLES)))
        size, other_size = sizes_of(boxes[rows, None]), sizes_of(boxes[near])
        gaps, smaller, larger = seen.gaps.min(axis=-1), np.minimum(size, other_size), np.maximum(size, other_size)
        kinds = [gaps <= _TOUCH * smaller + 0.03 * larger, seen.gaps.max(axis=-1) <= _OVERTRACE * other_size]
        kinds.append(gaps <= _NEAR * larger)
        thickness = np.ptp((paths[rows] * axes(paths[rows])[1].conj()).imag, axis=1)
        closed = (np.abs(paths[rows, 0] - paths[rows, -1]) < 0.25 * thickness) & (thickness > 0.25 * size[:, 0])
        links: list[dict[int, float]] = [{} for _ in rows]
        dashes, slots = np.nonzero(
            (costs[:, DASH, None] <= 1) & (costs[:, WRITING, None] > 0) & (near != rows[:, None])
        )
        if len(dashes):
            odds = self._model.linked.log_odds(seen.links(dashes, slots))[:, 0] - costs[dashes, DASH]
            for dash, other, own in zip(
                dashes.tolist(), near[dashes, slots].tolist(), odds.round(6).tolist(), strict=True
            ):
                links[dash][entries[other][0]] = own
        views = []
        facts = costs, roles, near, np.stack(kinds, axis=1), closed, gaps[:, 0] <= _WORD_GAP * larger[:, 0]
        for own_links, own_costs, own_roles, others, flags, is_closed, follows in zip(
            links, *(fact.tolist() for fact in facts), strict=True
        ):
            touching, tracing, close = (
                tuple([entries[o][0] for o, flag in zip(others, kind, strict=True) if flag]) for kind in flags
            )
            views.append(
                View(
                    tuple(own_costs),
                    own_roles,
                    touching,
                    tracing,
                    close,
                    is_closed,
                    entries[others[0]][0],
                    follows,
                    own_links,
                )
            )
        return views


_UNSEEN = View((), 0, (), (), (), False, 0, False, {})


def _shared(ones: Sequence[Entry], others: Sequence[Entry]) -> int:
    """The length of the common beginning."""
    pairs = enumerate(zip(ones, others, strict=False))
    return next((number for number, (one, other) in pairs if one != other), min(len(ones), len(others)))
