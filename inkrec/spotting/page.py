"""One page's index: a vector and a wholeness for each group of strokes that might be a symbol."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkrec.features.drawings import batches
from inkrec.ink import Array, Stroke
from inkrec.spotting.context import Context
from inkrec.spotting.groups import groups_of
from inkrec.spotting.model import Model
from inkrec.spotting.trail import Groups, Trail


class Table(NamedTuple):
    groups: Groups
    vectors: Array
    log_wholeness: Array
    cuts: Array  # how many stroke ends each group leaves out


class Page:
    def __init__(self, strokes: Sequence[Stroke], model: Model) -> None:
        self.trail = Trail(strokes)
        self._model, self._context = model, Context(self.trail)
        self._tiers = {0: self._table(0)}

    def tier(self, tier: int) -> Table | None:
        """Larger groups are indexed when a query first needs them. None if the page has no such group."""
        if tier not in self._tiers:
            self._tiers[tier] = self._table(tier)
        return self._tiers[tier]

    def _table(self, tier: int) -> Table | None:
        trail, groups = self.trail, groups_of(self.trail, tier)
        vectors, wholeness = [], []
        for rows in batches(len(groups.strokes)):
            clouds, boxes = trail.sample(groups.take(rows))
            vectors.append(self._model.embed(clouds))
            wholeness.append(self._model.log_wholeness(self._context.features(groups.strokes[rows], clouds, boxes)))
        if not vectors:
            return None
        uncut = trail.whole(groups.strokes)
        cuts = (groups.starts > uncut.starts).sum(axis=1) + (groups.ends < uncut.ends).sum(axis=1)
        return Table(groups, np.concatenate(vectors), np.concatenate(wholeness), cuts)
