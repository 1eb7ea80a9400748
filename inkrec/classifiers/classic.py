"""Formulas without a network: a model of symbols (DTW, HMMs or densities) and a layout, as one classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from inkrec.classifiers.base import Classifier, Group, RelationCosts
from inkrec.classifiers.isolated import SymbolModel, open_symbol_model
from inkrec.classifiers.layout import PLACE_WEIGHT, RELATIONS, Layout, shapes_of, whole_features
from inkrec.features.drawings import sample
from inkrec.features.layout import Region, coarse_paths
from inkrec.ink import Array, Stroke

CACHED_GROUPS = 4096
SHAPE_FLOOR = 1e-4  # no shape rules a label out: magnified, a dot can look like anything
WHOLE_WEIGHT = 1.5  # of the odds against a group being one whole symbol


class ClassicClassifier:
    def __init__(self, symbols: SymbolModel, layout: Layout) -> None:
        self.symbols, self.layout = symbols, layout
        # Each is worked out alone, so that it never depends on what else was new with it.
        self.path = lru_cache(CACHED_GROUPS)(lambda stroke: coarse_paths([stroke])[0])
        self.shape = lru_cache(CACHED_GROUPS)(lambda drawing: shapes_of(layout.styles, sample([drawing]))[0])
        self.scores = lru_cache(CACHED_GROUPS)(lambda drawing: symbols.log_probabilities([drawing])[0])
        columns = {label: column for column, label in enumerate(layout.labels)}
        self._columns = np.array([columns.get(label, -1) for label in symbols.labels])

    def assess(self, strokes: Sequence[Stroke]) -> "ClassicEvidence":
        paths, shapes = [self.path(stroke) for stroke in strokes], [self.shape((stroke,)) for stroke in strokes]
        return ClassicEvidence(self, strokes, Region(strokes, np.array(paths), np.array(shapes)))

    def fit_of_place(self, context: Array) -> Array:
        """(groups, labels), as log ratios. A label that the layout never saw fits as well as the average does."""
        logits = self.layout.places.logits(context)
        logs = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        ratios = logs - self.layout.log_priors
        return np.where(self._columns >= 0, ratios[:, self._columns], (np.exp(logs) * ratios).sum(axis=1)[:, None])


@cache
def open_classic(folder: Path, classifier: str) -> Classifier:
    return ClassicClassifier(open_symbol_model(folder, classifier), Layout.load(folder))


@dataclass(frozen=True, eq=False)
class ClassicEvidence:
    classifier: ClassicClassifier
    strokes: Sequence[Stroke]
    region: Region
    relations: Sequence[str] = RELATIONS

    @property
    def labels(self) -> Sequence[str]:
        return self.classifier.symbols.labels

    @cached_property
    def same_symbol(self) -> Array:
        return self.classifier.layout.same_symbol(self.region)

    def label_costs(self, groups: Sequence[Group]) -> Array:
        """Being no symbol at all is one of the rivals, so even a group's best label may have a cost."""
        members = self.region.members(groups)
        context = self.region.context(self.region.group_boxes(members), members)
        scores = np.array([self.classifier.scores(drawing) for drawing in self._drawings(groups)])
        scores = np.logaddexp(scores, np.log(SHAPE_FLOOR)) + PLACE_WEIGHT * self.classifier.fit_of_place(context)
        whole = self.classifier.layout.wholes.log_odds(whole_features(self._shapes(groups), context, members))
        return scores.max(axis=1, keepdims=True) - scores + WHOLE_WEIGHT * np.maximum(-whole, 0)

    def relation_costs(self, groups: Sequence[Group]) -> RelationCosts:
        return self.classifier.layout.relation_costs(self.region, self.region.members(groups), self._shapes(groups))

    def _drawings(self, groups: Sequence[Group]) -> list[tuple[Stroke, ...]]:
        return [tuple(self.strokes[position] for position in group) for group in groups]

    def _shapes(self, groups: Sequence[Group]) -> Array:
        return np.array([self.classifier.shape(drawing) for drawing in self._drawings(groups)])
