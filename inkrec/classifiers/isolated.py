"""A classifier of lone symbols, fitted on labelled drawings: styles for a first look, then DTW, HMMs or densities."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Protocol

import numpy as np

from inkrec.classifiers.arrays import flatten, load_arrays, restore, save_arrays
from inkrec.classifiers.density import Density
from inkrec.classifiers.dtw import Dtw
from inkrec.classifiers.hmm import Hmm
from inkrec.classifiers.styles import Styles
from inkrec.features.drawings import Clouds, Drawing, batches, sample, sample_all, stretch
from inkrec.ink import Array, InkError, Stroke

FILE = "symbols.npz"
FEWEST = 8  # drawings of a class: fewer are made up with distorted copies
MOST = 2500  # drawings of a class: more are left out
MOST_OF_A_STYLE = 48
ROUGH_WEIGHT = 6.0  # of a style's closeness, when it is the only evidence


class Matcher(Protocol):
    outline_weight: ClassVar[float]  # of a style's closeness, beside this matcher's scores

    @classmethod
    def fit(cls, styles: Iterable[Clouds]) -> "Matcher": ...

    def scores(self, clouds: Clouds, rough: Array) -> Array:
        """(drawings, styles), on the scale of log probabilities. `rough` holds the first look, for a shortlist."""


MATCHERS: dict[str, Any] = {"dtw": Dtw, "hmm": Hmm, "density": Density}


@dataclass(frozen=True)
class SymbolModel:
    kind: str
    labels: tuple[str, ...]
    styles: Styles
    matcher: Matcher

    @classmethod
    def fit(
        cls,
        kind: str,
        drawings: Sequence[Drawing],
        labels: Sequence[str],
        *,
        seed: int = 0,
        detail: float = 1.0,
        track: Callable[[range], Iterable[int]] = iter,
    ) -> "SymbolModel":
        """A class of n drawings gets about `detail * sqrt(n) / 2` styles. `track` may wrap the loop over them."""
        names, styles, clouds, members = fit_styles(drawings, labels, seed, detail)
        matcher = MATCHERS[kind].fit(
            stretch(clouds.take(np.flatnonzero(members == style)[:MOST_OF_A_STYLE]))
            for style in track(range(len(styles.classes)))
        )
        return cls(kind, names, styles, matcher)

    def log_probabilities(self, drawings: Sequence[Drawing], allowed: Array | None = None) -> Array:
        """(drawings, labels). `allowed` is a mask over `labels`, not all false; the others get minus infinity."""
        parts = [self._score(sample(drawings[rows]), allowed) for rows in batches(len(drawings))]
        return np.concatenate(parts) if parts else np.zeros((0, len(self.labels)))

    def save(self, folder: Path) -> None:
        parts = flatten(styles=self.styles, matcher=self.matcher)
        save_arrays(folder / FILE, {"kind": self.kind, "labels": self.labels, **parts})

    @classmethod
    def load(cls, folder: Path) -> "SymbolModel":
        def build(arrays: dict[str, Array]) -> "SymbolModel":
            kind = str(arrays["kind"])
            styles, matcher = restore(arrays, "styles", Styles), restore(arrays, "matcher", MATCHERS[kind])
            return cls(kind, tuple(arrays["labels"].tolist()), styles, matcher)

        return load_arrays(folder / FILE, build)

    def _score(self, clouds: Clouds, allowed: Array | None) -> Array:
        biases = self.styles.biases
        if allowed is not None:
            biases = np.where(allowed[self.styles.classes], biases, -np.inf)
        closeness = self.styles.closeness(self.styles.embed(clouds))
        matched = self.matcher.scores(stretch(clouds), biases + ROUGH_WEIGHT * closeness)
        return self.styles.log_probabilities(biases + self.matcher.outline_weight * closeness + matched)


@cache
def open_symbol_model(folder: Path, classifier: str) -> SymbolModel:
    """The default classifier takes whichever kind the folder holds."""
    model = SymbolModel.load(folder)
    if classifier not in ("network", model.kind):
        raise InkError(f"{folder}: holds a {model.kind} model, not {classifier}")
    return model


def fit_styles(
    drawings: Sequence[Drawing], labels: Sequence[str], seed: int, detail: float = 1.0
) -> tuple[tuple[str, ...], Styles, Clouds, Array]:
    """The sorted labels, their styles, the drawings that were used, and the style of each."""
    if not drawings:
        raise InkError("there are no labelled drawings to learn from")
    names, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    random = np.random.default_rng(seed)
    chosen: list[Drawing] = []
    for index in range(len(names)):
        own = [drawings[row] for row in random.permutation(np.flatnonzero(classes == index))[:MOST]]
        chosen += own + [_distorted(own[copy % len(own)], random) for copy in range(FEWEST - len(own))]
    clouds = sample_all(chosen)
    styles, members = Styles.fit(clouds, np.arange(len(names)).repeat(sizes.clip(FEWEST, MOST)), sizes, detail, seed)
    return tuple(names.tolist()), styles, clouds, members


def _distorted(drawing: Drawing, random: np.random.Generator) -> Drawing:
    """Slanted, stretched and turned a little, as another hand might."""
    matrix = np.eye(2) + random.normal(0, 0.1, (2, 2))
    return [Stroke((stroke.xy - drawing[0].xy[0]) @ matrix) for stroke in drawing]
