"""The stroke network under ONNX Runtime: one pass over a region scores labels, grouping and relations."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from inkrec.classifiers.base import Group, RelationCosts
from inkrec.classifiers.runtime import open_session
from inkrec.features.resample import ink_scale, resample
from inkrec.features.strokes import PATH_POINTS, nearest, neighbour_distances, path_boxes, places, shapes
from inkrec.ink import Array, InkError, Stroke

FORMAT_VERSION = 1
DESCRIPTION_FILE, SHAPE_FILE, CONTEXT_FILE = "model.json", "shape.onnx", "context.onnx"

_UNRELATED = -20.0  # the log odds that strokes too far apart to be neighbours share a symbol
_LEAST_PROBABILITY = 1e-7


class StrokeNetwork:
    def __init__(self, folder: Path) -> None:
        path = folder / DESCRIPTION_FILE
        try:
            description = json.loads(path.read_bytes())
            if description["version"] != FORMAT_VERSION:
                raise InkError(f"{path}: model format {description['version']} needs another version of inkrec")
            self.labels: tuple[str, ...] = tuple(description["labels"])
            self.relations: tuple[str, ...] = tuple(description["relations"])
            self._neighbours = int(description["neighbours"])
            self._from_ends = bool(description.get("from_ends"))
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
            raise InkError(f"{path}: not the description of a stroke network") from None
        self._shape, self._context = open_session(folder / SHAPE_FILE), open_session(folder / CONTEXT_FILE)
        self._encoded: WeakKeyDictionary[Stroke, tuple[Array, Array]] = WeakKeyDictionary()

    def assess(self, strokes: Sequence[Stroke]) -> "NetworkEvidence":
        self._encode([stroke for stroke in strokes if stroke not in self._encoded])
        paths, encoded = map(np.stack, zip(*map(self._encoded.__getitem__, strokes), strict=True))
        boxes = path_boxes(paths)
        place = places(paths, boxes, ink_scale(boxes))
        neighbours = nearest(neighbour_distances(place, self._from_ends), self._neighbours)
        inputs = {"encoded": encoded[None], "places": place[None], "neighbours": neighbours[None]}
        stroke_logits, pair_logits = self._context.run(None, inputs)
        return NetworkEvidence(self.labels, self.relations, stroke_logits[0], pair_logits[0], neighbours)

    def _encode(self, strokes: Sequence[Stroke]) -> None:
        """Sums run over one stroke at a time, so that its vector never depends on which others were new with it."""
        if paths := [resample(stroke.xy, PATH_POINTS) for stroke in strokes]:
            for stroke, path, shape in zip(strokes, paths, shapes(np.stack(paths)), strict=True):
                self._encoded[stroke] = path, self._shape.run(None, {"shapes": shape[None]})[0][0]


@cache
def open_network(folder: Path) -> StrokeNetwork:
    return StrokeNetwork(folder)


@dataclass(frozen=True, eq=False)
class NetworkEvidence:
    """Each stroke casts a vote, and a group's cost is the mean of its strokes' costs."""

    labels: Sequence[str]
    relations: Sequence[str]
    stroke_logits: Array
    pair_logits: Array
    neighbours: Array

    @property
    def same_symbol(self) -> Array:
        count = len(self.neighbours)
        odds = np.full((count, count), np.nan)
        np.put_along_axis(odds, self.neighbours, self.pair_logits[:, :, 0], axis=1)
        both_ways = (np.fmin(odds, odds.T) + np.fmax(odds, odds.T)) / 2
        return np.where(np.isnan(both_ways), _UNRELATED, both_ways)

    def label_costs(self, groups: Sequence[Group]) -> Array:
        logits = self.stroke_logits[:, : len(self.labels)]
        return _means(membership(groups, len(self.neighbours))) @ (logits.max(axis=1, keepdims=True) - logits)

    def relation_costs(self, groups: Sequence[Group]) -> RelationCosts:
        kinds, members = len(self.relations), membership(groups, len(self.neighbours))
        root_logit, none_logit = self.stroke_logits[:, len(self.labels)], self.stroke_logits[:, -kinds:]
        parent_logit, child_logit = self.pair_logits[:, :, 1 : 1 + kinds], self.pair_logits[:, :, 1 + kinds :]
        of_neighbour = members.T[self.neighbours]  # (strokes, neighbours, groups)

        peak = np.maximum(parent_logit.max(axis=(1, 2)), root_logit)
        parent = np.exp(parent_logit - peak[:, None, None]).transpose(0, 2, 1) @ of_neighbour
        root = np.exp(root_logit - peak)
        best = np.maximum(parent.max(axis=(1, 2)), root)
        parent, root = _cost(parent / best[:, None, None]), _cost(root / best)

        peaks = np.maximum(child_logit.max(axis=1), none_logit)
        child = np.exp(child_logit - peaks[:, None]).transpose(0, 2, 1) @ of_neighbour
        none = np.exp(none_logit - peaks)
        bests = np.maximum(child.max(axis=2), none)
        child, none = _cost(child / bests[:, :, None]), _cost(none / bests)

        # A stroke has no opinion of a group that it cannot see, so the other side's opinion counts twice.
        seen = of_neighbour.any(axis=1)
        means = _means(members)
        as_parent, as_child = means @ child.transpose(1, 0, 2), (means @ parent.transpose(1, 0, 2)).transpose(0, 2, 1)
        sees = means @ seen > 0
        link = np.where(sees, as_parent, as_child) + np.where(sees.T, as_child, as_parent)
        return RelationCosts(link / 2, (means @ none).T / 2, means @ root / 2)


def membership(groups: Sequence[Group], count: int) -> Array:
    members = np.zeros((len(groups), count), np.float32)
    members[[number for number, group in enumerate(groups) for _ in group], [*chain.from_iterable(groups)]] = 1
    return members


def _means(members: Array) -> Array:
    return members / members.sum(axis=1, keepdims=True)


def _cost(ratios: Array) -> Array:
    return -np.log(np.maximum(ratios, _LEAST_PROBABILITY))
