"""What a formula's geometry says, whichever classifier reads its symbols: grouping, relations and likely labels."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inkrec.classifiers.arrays import flatten, load_arrays, restore, save_arrays
from inkrec.classifiers.base import RelationCosts
from inkrec.classifiers.isolated import ROUGH_WEIGHT
from inkrec.classifiers.perceptron import Perceptron
from inkrec.classifiers.styles import Styles
from inkrec.features.drawings import Clouds
from inkrec.features.layout import Region
from inkrec.features.strokes import nearest, remoteness
from inkrec.ink import Array

FILE = "layout.npz"
RELATIONS = ("right", "sup", "sub", "above", "below", "inside")
UNRELATED = -20.0  # the log odds of what was too unlikely to look at
LINKED_NEIGHBOURS = 40  # of a group, that may be its parent or child
LATE_ROOT = -12.0  # the log odds of having no parent, for a group with ink before it; 0 for one at the left edge
PLACE_WEIGHT = 0.7  # of size and neighbours, beside the shape, in a label's score
PERCEPTRONS = ("pairs", "wholes", "places", "links")


@dataclass(frozen=True)
class Layout:
    labels: tuple[str, ...]
    styles: Styles  # its own, so that one layout serves any model of symbols
    log_priors: Array  # (labels,)
    hints: Array  # (labels, hints): how each class sits in its row and which relations it takes part in
    pairs: Perceptron  # do two strokes share a symbol?
    wholes: Perceptron  # is a group a whole symbol?
    places: Perceptron  # which class has this size and these neighbours?
    links: Perceptron  # no relation, or which of RELATIONS?

    def same_symbol(self, region: Region) -> Array:
        count = len(region.boxes)
        odds = np.full((count, count), UNRELATED)
        first, second = region.near_pairs()
        if len(first):
            found = self.pairs.log_odds(region.pair_features(first, second, np.arange(count)))[:, 0]
            odds[first, second] = odds[second, first] = np.maximum(found, UNRELATED)
        return odds

    def relation_costs(self, region: Region, members: Array, shapes: Array) -> RelationCosts:
        boxes = region.group_boxes(members)
        context = region.context(boxes, members)
        hints = class_beliefs(self.styles, shapes, self.places.logits(context) - self.log_priors) @ self.hints
        parents, children = linkable(region, members)
        odds = np.full((len(RELATIONS), len(members), len(members)), UNRELATED, np.float32)
        if len(parents):
            found = self.links.log_odds(region.link_features(members, hints, parents, children))
            odds[:, parents, children] = np.maximum(found, UNRELATED).T
        root = LATE_ROOT * np.minimum(boxes[:, 0], 1)
        # Both ends have a say, at half weight each: the child among parents, the parent among children.
        best_parent, best_child = np.maximum(odds.max(axis=(0, 1)), root), np.maximum(odds.max(axis=2), 0)
        link = (best_parent + best_child[..., None]) / 2 - odds
        return RelationCosts(link, best_child / 2, (best_parent - root) / 2)

    def save(self, folder: Path, source: str) -> None:
        """`source` tells what the layout was fitted on."""
        parts = flatten(**{name: getattr(self, name) for name in ("styles", *PERCEPTRONS)})
        tables = {"labels": self.labels, "log_priors": self.log_priors, "hints": self.hints, "source": source}
        save_arrays(folder / FILE, tables | parts)

    @classmethod
    def load(cls, folder: Path) -> "Layout":
        def build(arrays: dict[str, Array]) -> "Layout":
            perceptrons = [restore(arrays, name, Perceptron) for name in PERCEPTRONS]
            labels, styles = tuple(arrays["labels"].tolist()), restore(arrays, "styles", Styles)
            return cls(labels, styles, arrays["log_priors"], arrays["hints"], *perceptrons)

        return load_arrays(folder / FILE, build)


def shapes_of(styles: Styles, clouds: Clouds) -> Array:
    """A drawing's place among the styles, then how close the nearest is."""
    embedded = styles.embed(clouds)
    return np.column_stack([embedded, styles.closeness(embedded).max(axis=1)])


def whole_features(shapes: Array, context: Array, members: Array) -> Array:
    counts = np.minimum(members.sum(axis=1, keepdims=True), 4) == np.arange(1, 5)
    return np.concatenate([shapes, context, counts], axis=1)


def class_beliefs(styles: Styles, shapes: Array, fit_of_place: Array) -> Array:
    """(groups, labels): probabilities from the first look at each shape and from its place."""
    logs = (
        styles.log_probabilities(styles.biases + ROUGH_WEIGHT * styles.closeness(shapes[:, :-1]))
        + PLACE_WEIGHT * fit_of_place
    )
    odds = np.exp(logs - logs.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def linkable(region: Region, members: Array) -> tuple[Array, Array]:
    """The pairs of groups worth scoring as parent and child: near, with no stroke in common, not right to left."""
    boxes = region.group_boxes(members)
    near = np.zeros((len(boxes), len(boxes)), bool)
    np.put_along_axis(near, nearest(remoteness(boxes), LINKED_NEIGHBOURS), True, axis=1)
    counts = members.astype(np.float32)
    parents, children = np.nonzero((near | near.T) & (counts @ counts.T == 0) & (boxes[:, 2] > boxes[:, :1] - 2))
    return parents, children
