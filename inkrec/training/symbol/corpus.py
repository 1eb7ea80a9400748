"""Labelled lone symbols, sampled once."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkrec.features.drawings import Clouds, join, sample
from inkrec.formats import load_all
from inkrec.ink import Array, Ink, InkError

ASIDE = 32  # one writer in so many is set aside; where writers are not named, one record
FEWEST_TO_SPARE = 20  # drawings of a class


class Corpus(NamedTuple):
    labels: list[str]
    packages: dict[str, str]
    clouds: Clouds
    classes: Array
    aside: Array  # whether each drawing is kept out of training, to measure on
    priors: Array  # how common each label is, against the average label of the file where it is commonest


def read_corpus(paths: Sequence[Path]) -> Corpus:
    parts, drawn = [], []
    names: list[str] = []
    packages: dict[str, set[str]] = {}
    priors: Counter[str] = Counter()
    for path in paths:
        inks, start = _labelled(path), len(names)
        while batch := list(islice(inks, 128)):
            parts.append(sample([ink.strokes for ink in batch], directed=True))
            for ink in batch:
                names.append(ink.annotations["label"])
                drawn.append(zlib.crc32(str(ink.annotations.get("writer") or ink.id).encode()) % ASIDE == 0)
                packages.setdefault(names[-1], set()).add(str(ink.annotations.get("package") or ""))
        counts = Counter(names[start:])
        priors |= Counter({label: count * len(counts) / counts.total() for label, count in counts.items()})
    if not names:
        raise InkError("there are no labelled drawings to learn from")
    labels, classes = np.unique(names, return_inverse=True)
    aside = np.array(drawn)
    aside &= np.bincount(classes, ~aside)[classes] >= FEWEST_TO_SPARE
    # A command that LaTeX itself defines needs no package, and "" sorts first.
    needed = {label: min(found) for label, found in sorted(packages.items()) if min(found)}
    return Corpus(labels.tolist(), needed, join(parts), classes, aside, np.array([priors[label] for label in labels]))


def _labelled(path: Path) -> Iterator[Ink]:
    for ink in load_all(path):
        label = ink.annotations.get("label")
        if not isinstance(label, str) or not label.strip():
            raise InkError(f"{path}: record {ink.id!r} has no label")
        if ink.strokes:
            yield ink
