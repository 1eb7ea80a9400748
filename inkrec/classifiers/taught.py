"""Taught symbols inside formulas: templates join any classifier's evidence.

A match earns its label a bonus that grows as the distance shrinks. The bonus must outweigh the base classifier's
confidence, so a loose resemblance changes only what that classifier was unsure of.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from math import log

import numpy as np

from inkrec.classifiers.base import Classifier, Evidence, Group, RelationCosts
from inkrec.classifiers.matching import Index, size_of
from inkrec.classifiers.templates import Templates, distance_at
from inkrec.features.resample import ink_scale
from inkrec.features.strokes import remoteness
from inkrec.ink import Array, Stroke

Bonuses = Callable[[tuple[Stroke, ...], bool], dict[str, float]]  # of a drawing, and whether it is a dot

CACHED_GROUPS = 4096
BONUS_SLOPE = 12.0  # for each factor e by which the distance is under the threshold's
SURE = 3.5  # the bonus that outweighs any confidence of the base classifier
DOT_SIZE = 0.12  # in the ink's scale
WIDEST_GAP = 1.2  # between strokes of a taught symbol, in the ink's scale


def with_templates(classifier: Classifier, templates: Templates) -> Classifier:
    """`classifier`, reading also what `templates` hold, now and after any edit."""
    return _Taught(classifier, templates)


class _Taught:
    def __init__(self, base: Classifier, templates: Templates) -> None:
        self._base, self._templates = base, templates
        self._lessons: tuple[int, _Lessons | None] = -1, None

    def assess(self, strokes: Sequence[Stroke]) -> Evidence:
        revision = self._templates.revision
        if self._lessons[0] != revision:
            index = self._templates.index()
            self._lessons = revision, _Lessons(index, distance_at(self._templates.threshold)) if index else None
        evidence, lessons = self._base.assess(strokes), self._lessons[1]
        return _TaughtEvidence(evidence, strokes, lessons) if lessons else evidence


class _Lessons:
    """The templates of one revision, and what has been matched against them."""

    def __init__(self, index: Index, limit: float) -> None:
        self._index, self._limit = index, limit
        self.labels = list(dict.fromkeys(example.label for example in index.examples))
        counts = {len(example.strokes) for example in index.examples}
        self.sizes = sorted({count + more for count in counts for more in (-1, 0, 1)} - {0, 1})
        self.bonuses: Bonuses = lru_cache(CACHED_GROUPS)(self._bonuses)

    def _bonuses(self, drawing: tuple[Stroke, ...], dot: bool) -> dict[str, float]:
        distances = self._index.distances(drawing, dot=dot).items()
        return {
            label: BONUS_SLOPE * log(self._limit / distance)
            for label, distance in distances
            if distance < self._limit and (not dot or label in self._index.dot_labels)
        }


class _TaughtEvidence:
    def __init__(self, base: Evidence, strokes: Sequence[Stroke], lessons: _Lessons) -> None:
        self._base, self._strokes, self._lessons = base, strokes, lessons
        self._boxes = np.array([stroke.box for stroke in strokes])
        self._scale = ink_scale(self._boxes)
        self.labels = list(dict.fromkeys([*base.labels, *lessons.labels]))
        self.relations = base.relations

    @cached_property
    def same_symbol(self) -> Array:
        """The strokes of a good match are joined, the largest and best first."""
        odds = np.array(self._base.same_symbol, dtype=float)
        leads = {group: self._lead(group) for group in self._candidates()}
        free = np.ones(len(odds), bool)
        for group in sorted(leads, key=lambda group: -leads[group] * len(group)):
            inside = np.isin(np.arange(len(odds)), group)
            hold = odds[np.ix_(inside, ~inside)].max(initial=0)
            # A match within one symbol, such as a taught "=" in three bars, must not break it up.
            whole = (odds[np.ix_(inside, inside)] > 0)[np.triu_indices(len(group), 1)].all()
            if leads[group] <= (np.inf if whole and hold > 0 else hold) or not free[inside].all():
                continue
            free[inside] = False
            firmness = 4 + leads[group]
            odds[np.ix_(inside, inside)] = np.maximum(odds[np.ix_(inside, inside)], firmness)
            odds = np.where(inside[:, None] != inside, np.minimum(odds, -firmness), odds)
        return odds

    def label_costs(self, groups: Sequence[Group]) -> Array:
        base = self._base.label_costs(groups)
        costs = np.full((len(groups), len(self.labels)), np.inf)
        costs[:, : base.shape[1]] = base
        for row, group in zip(costs, groups, strict=True):
            if bonuses := self._bonuses(group):
                best, runner_up = np.partition(row, 1)[:2] if len(row) > 1 else (row[0], np.inf)
                for label, bonus in bonuses.items():
                    column = self.labels.index(label)
                    row[column] = min(row[column], runner_up + 1, best + SURE) - bonus
                if row.min() < best:
                    row -= row.min()
        return costs

    def relation_costs(self, groups: Sequence[Group]) -> RelationCosts:
        """The base classifier may have seen several symbols in a taught one, so any of its strokes may stand for it."""
        taught = [row for row, group in enumerate(groups) if len(group) > 1 and self._lead(group) > 0]
        rows = {group: row for row, group in enumerate(groups)}
        extra = sorted({(stroke,) for row in taught for stroke in groups[row]} - rows.keys())
        rows |= {group: len(groups) + row for row, group in enumerate(extra)}
        link, no_child, root = map(np.array, self._base.relation_costs([*groups, *extra]))
        for row in taught:
            parts = [row, *(rows[stroke,] for stroke in groups[row])]
            for costs in (link, link.transpose(0, 2, 1), no_child, root):
                costs[..., row] = costs[..., parts].min(axis=-1)
        count = len(groups)
        return RelationCosts(link[:, :count, :count], no_child[:, :count], root[:count])

    def _candidates(self) -> list[Group]:
        """Groups of about a template's stroke count: written in a row, or nearest to one another."""
        gaps = remoteness(self._boxes)
        found = set()
        for first, nearest in enumerate(gaps.argsort(axis=1, kind="stable").tolist()):
            for size in self._lessons.sizes:
                if size <= len(gaps):
                    found.add(tuple(sorted(nearest[:size])))
                if first + size <= len(gaps):
                    found.add(tuple(range(first, first + size)))
        np.fill_diagonal(gaps, np.inf)
        widest = WIDEST_GAP * self._scale
        return [group for group in sorted(found) if gaps[np.ix_(group, group)].min(axis=1).max() < widest]

    def _bonuses(self, group: Group) -> dict[str, float]:
        drawing = tuple(self._strokes[position] for position in group)
        bonuses = self._lessons.bonuses(drawing, size_of(drawing) <= DOT_SIZE * self._scale)
        return {} if bonuses and len(group) > 1 and self._is_half_a_fraction(group) else bonuses

    def _is_half_a_fraction(self, group: Group) -> bool:
        """A 1 over a bar looks like a taught "⊥", but for the ink on the other side of the bar."""
        left, top, right, bottom = self._boxes.T
        width, middle, level = right - left, (left + right) / 2, (top + bottom) / 2
        inside = np.isin(np.arange(len(left)), group)
        for bar in np.flatnonzero(inside & (bottom - top < 0.25 * width)):
            spanned = (left[bar] < middle) & (middle < right[bar]) & (width < width[bar])
            near = np.maximum(top - bottom[bar], top[bar] - bottom) < WIDEST_GAP * self._scale
            for side in (level < level[bar], level > level[bar]):
                if not (inside & side).any() and (spanned & near & side).any():
                    return True
        return False

    def _lead(self, group: Group) -> float:
        """By how much the best match outweighs a sure base classifier."""
        return max(self._bonuses(group).values(), default=0.0) - SURE
