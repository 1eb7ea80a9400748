"""Nearest-template matching from one example: a cheap shortlist by map or density, then DTW and point clouds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inkrec.classifiers import density, dtw
from inkrec.features.drawings import Clouds, Drawing, batches, orientation_maps, sample, stretch
from inkrec.features.rotation import QUARTER_TURNS, SEARCH_TURNS, ica_turn
from inkrec.ink import Array, InkError, enclosing

# For each matcher, the distance between two drawings that only just passes as one symbol.
LIMITS = {"map": 0.31, "density": 1.15, "dtw": 0.38, "cloud": 0.37}
DEFAULT_MATCHERS = ("map", "dtw", "cloud")
ROTATIONS = ("search", "ica")
MEAN_POWER = 0.3  # matchers are averaged nearly geometrically, so that none drowns the others
LENGTH_WEIGHT = 0.8  # of the log ratio of ink lengths
COUNT_WEIGHT = 0.3  # of each stroke more or fewer, up to two
DIRECTED_SHARE = 0.5  # where direction counts, no other matcher may bring DTW's verdict below this share of it

SHORTLIST = 8
SHORTLIST_PER_LABEL = 2
CLOSE_CALL = 1.5  # the ratio of the two best labels' distances under which the drawing is also tried tilted
TILTS = np.exp([0.22j, -0.22j]).astype(np.complex64)
TILT_PENALTY = 1.15
GUESS_FLOOR, GUESS_SLOPE = 1.5, 0.65  # what a distance becomes when the drawing had to be turned upside down

DOT_SIZE = 0.12  # of a typical template's size
TAP_POINTS = 8  # a dot of fewer points has no shape to speak of
TAP_DISTANCE = 0.01
BLOT_DISTANCE = 0.8


@dataclass(frozen=True)
class Settings:
    matchers: tuple[str, ...] = DEFAULT_MATCHERS
    directed: bool = False
    rotation: str | None = None

    def __post_init__(self) -> None:
        if not self.matchers or any(name not in tuple(LIMITS) for name in self.matchers):
            raise InkError(f"matchers are one or more of {', '.join(LIMITS)}")
        if self.rotation not in (None, *ROTATIONS):
            raise InkError(f"unknown rotation {self.rotation!r}; choose from {', '.join(ROTATIONS)}")
        if not isinstance(self.directed, bool):
            raise InkError("directed is true or false")
        if self.directed and "dtw" not in self.matchers:
            raise InkError("only the dtw matcher sees direction")


class Example(NamedTuple):
    label: str
    strokes: Drawing


class Index:
    """What matching needs of one or more examples. It never changes, so threads may share it."""

    def __init__(self, examples: tuple[Example, ...], settings: Settings, earlier: "Index | None" = None) -> None:
        """The work of an `earlier` index is kept if its examples come first."""
        self.examples, self.settings = examples, settings
        self._vectors: list[str] = [name for name in ("map", "density") if name in settings.matchers] or ["map"]
        kept = earlier if earlier and examples[: len(earlier.examples)] == earlier.examples else None
        new = [example.strokes for example in examples[len(kept.examples) if kept else 0 :]]
        parts = ([kept._table] if kept else []) + [self._describe(new[rows]) for rows in batches(len(new))]
        self._table: dict[str, Array] = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        self._dot_size = DOT_SIZE * float(np.quantile(self._table["size"], 0.75))
        self._dots = np.flatnonzero(self._table["size"] <= self._dot_size).tolist()
        self.dot_labels = {examples[row].label for row in self._dots}

    def distances(self, drawing: Drawing, guess: bool = False, dot: bool | None = None) -> dict[str, float]:
        """The distance to each label on the shortlist, nearest first. Up to 1 is a match.

        With `guess`, a drawing that matches nothing is also tried upside down, which never makes it a match.
        `dot` says whether the drawing is a dot, where its size cannot be compared with the templates'.
        """
        cloud = sample([drawing], self.settings.directed)
        if self.settings.rotation == "search":
            found = self._match(cloud, SEARCH_TURNS)
        elif self.settings.rotation == "ica":
            found = self._match(cloud, QUARTER_TURNS * ica_turn(cloud.points[0]))
        else:
            found = self._match_upright(cloud, guess and not self.settings.directed)
        if self._dots and (size_of(drawing) <= self._dot_size if dot is None else dot):
            distance = TAP_DISTANCE if max(map(len, drawing)) < TAP_POINTS else BLOT_DISTANCE
            _lower(found, {row: distance for row in self._dots if len(self.examples[row].strokes) == len(drawing)})
        elif self._dots:  # magnified, a dot's jitter can look like anything
            found |= {row: 2 * found[row] + 0.5 for row in self._dots if row in found}
        return self._by_label(found)

    def _match_upright(self, cloud: Clouds, guess: bool) -> dict[int, float]:
        found = self._match(cloud)
        best, *rivals = self._by_label(found).values()
        if best > GUESS_FLOOR and guess:
            turned = self._match(cloud, QUARTER_TURNS[2:3])
            _lower(found, {row: GUESS_FLOOR + GUESS_SLOPE * distance for row, distance in turned.items()})
        elif best <= 1 and rivals and rivals[0] < CLOSE_CALL * best:
            close = np.array([row for row, distance in found.items() if distance < CLOSE_CALL * best])
            for tilt in TILTS:
                tilted = self._match(cloud, tilt[None], close)
                _lower(found, {row: TILT_PENALTY * distance for row, distance in tilted.items()})
        return found

    def _match(self, cloud: Clouds, turns: Array | None = None, rows: Array | None = None) -> dict[int, float]:
        """The distance to each of `rows`, or of a shortlist, at the turn that suits it."""
        table, matchers = self._table, self.settings.matchers
        poses = stretch(cloud if turns is None else cloud.turned(turns))
        cheap = {name: self._compare(name, poses) for name in self._vectors}
        mismatch = np.exp(
            LENGTH_WEIGHT * np.abs(table["length"] - np.log1p(cloud.length))
            + COUNT_WEIGHT * np.minimum(np.abs(table["count"] - cloud.strokes[0, -1]), 2)
        )
        first = cheap[self._vectors[0]]
        if rows is None:
            rows = self._shortlist((first.min(axis=0) + 0.01) * mismatch)
        pose = first[:, rows].argmin(axis=0)
        cues = {name: values[pose, rows] for name, values in cheap.items()}
        if "dtw" in matchers or "cloud" in matchers:
            frames, guides = dtw.sequences(poses), table["frames"][rows]
            frames = frames[pose] if len(frames) > 1 else frames
            apart = dtw.point_distances(frames, guides)
            cues["cloud"] = (apart.min(axis=1) + apart.min(axis=2)).sum(axis=1) / dtw.LENGTH
            if "dtw" in matchers:
                cues["dtw"] = dtw.distances(frames, cloud.strokes[:, ::2], guides, apart, self.settings.directed)
        ratios = np.maximum([cues[name] / LIMITS[name] for name in matchers], 0) + 0.02
        found = ((ratios**MEAN_POWER).sum(axis=0) / len(matchers)) ** (1 / MEAN_POWER) * mismatch[rows]
        if self.settings.directed:
            found = np.maximum(found, DIRECTED_SHARE * ratios[matchers.index("dtw")])
        return dict(zip(rows.tolist(), found.tolist(), strict=True))

    def _compare(self, matcher: str, poses: Clouds) -> Array:
        """(poses, templates)."""
        if matcher == "map":
            return 2 - 2 * (orientation_maps(poses) @ self._table["map"].T)
        return density.probes(density.densities(poses)) @ self._table["density"].T

    def _shortlist(self, distances: Array) -> Array:
        # The map cannot tell apart templates that differ only in direction, so a label may need all of its own.
        per_label = SHORTLIST if self.settings.directed else SHORTLIST_PER_LABEL
        size = 4 * SHORTLIST if self.settings.directed else SHORTLIST
        rows: list[int] = []
        labels: list[str] = []
        for row in distances.argsort():
            if labels.count(label := self.examples[row].label) < per_label:
                rows.append(row)
                labels.append(label)
                if len(rows) == size:
                    break
        return np.array(rows)

    def _by_label(self, found: dict[int, float]) -> dict[str, float]:
        nearest: dict[str, float] = {}
        for row in sorted(found, key=found.__getitem__):
            nearest.setdefault(self.examples[row].label, found[row])
        return nearest

    def _describe(self, drawings: Sequence[Drawing]) -> dict[str, Array]:
        clouds = sample(drawings, self.settings.directed)
        if self.settings.rotation == "ica":
            clouds = clouds.turned(np.array([ica_turn(points) for points in clouds.points], np.complex64))
        even = stretch(clouds)
        vectors = {
            name: orientation_maps(even) if name == "map" else density.keys(density.densities(even))
            for name in self._vectors
        }
        return vectors | {
            "frames": dtw.sequences(even),
            "length": np.log1p(clouds.length),
            "count": clouds.strokes[:, -1],
            "size": np.array([size_of(drawing) for drawing in drawings]),
        }


def size_of(drawing: Drawing) -> float:
    left, top, right, bottom = enclosing(stroke.box for stroke in drawing)
    return max(right - left, bottom - top)


def _lower(found: dict[int, float], others: dict[int, float]) -> None:
    found |= {row: min(distance, found.get(row, distance)) for row, distance in others.items()}
