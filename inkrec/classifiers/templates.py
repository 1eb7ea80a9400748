"""Symbols that a user teaches from one example or more."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from inkrec.classifiers.matching import DEFAULT_MATCHERS, Example, Index, Settings
from inkrec.files import write_atomically
from inkrec.ink import Ink, InkError, Points, Stroke
from inkrec.result import Candidate

FORMAT = "inkrec-templates"
VERSION = 1
DEFAULT_THRESHOLD = 0.5
STEEPNESS = 3  # of the fall in confidence with distance


class Templates:
    """A set of labelled examples, and a classifier over them.

    Position, size and stroke order never count. Stroke direction counts if `directed`, as swipes need.
    With a `rotation` method, "search" or "ica", the angle does not count either.
    """

    def __init__(
        self,
        *,
        directed: bool = False,
        rotation: str | None = None,
        matchers: Sequence[str] = DEFAULT_MATCHERS,
        threshold: float = DEFAULT_THRESHOLD,
    ) -> None:
        self._settings = Settings((matchers,) if isinstance(matchers, str) else tuple(matchers), directed, rotation)
        self._threshold = _checked(threshold)
        self._examples: tuple[Example, ...] = ()
        self._index: Index | None = None
        self.revision = 0  # changes with every edit, so that readers can drop their caches

    def __len__(self) -> int:
        return len(self._examples)

    def __contains__(self, label: object) -> bool:
        return any(example.label == label for example in self._examples)

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def threshold(self) -> float:
        """The least confidence that `classify` accepts by default, and that counts inside formulas."""
        return self._threshold

    @threshold.setter
    def threshold(self, threshold: float) -> None:
        self._threshold = _checked(threshold)
        self.revision += 1

    @property
    def labels(self) -> list[str]:
        """In the order in which they were first taught."""
        return list(self.counts())

    def counts(self) -> dict[str, int]:
        """The number of examples of each label."""
        return dict(Counter(example.label for example in self._examples))

    def examples(self, label: str) -> list[Ink]:
        return [Ink(tuple(example.strokes)) for example in self._examples if example.label == label]

    def add(self, label: str, strokes: Ink | Iterable[Points]) -> None:
        """Teach one more example. Inside formulas a LaTeX symbol or macro prints as given, and other labels as text."""
        self._edit((*self._examples, _example(label, strokes)))

    def remove(self, label: str, example: int | None = None) -> None:
        """Forget a label, or only one of its examples, counted from 0."""
        rows = [row for row, known in enumerate(self._examples) if known.label == label]
        if not rows:
            raise InkError(f"no template is labelled {label!r}")
        if example is not None and not 0 <= example < len(rows):
            raise InkError(f"{label!r} has no example {example}; its examples run from 0 to {len(rows) - 1}")
        gone = set(rows if example is None else [rows[example]])
        self._edit(tuple(known for row, known in enumerate(self._examples) if row not in gone))

    def classify(self, strokes: Ink | Iterable[Points], threshold: float | None = None) -> list[Candidate]:
        """The nearest labels with a confidence of at least `threshold`, best first. A threshold of 0 never rejects."""
        threshold = self._threshold if threshold is None else _checked(threshold)
        drawing, index = Ink.of(strokes).strokes, self.index()
        if not drawing or index is None:
            return []
        distances = index.distances(drawing, guess=threshold < DEFAULT_THRESHOLD)
        candidates = [Candidate(label, confidence(distance)) for label, distance in distances.items()]
        return [candidate for candidate in candidates if candidate.confidence >= threshold]

    def index(self) -> Index | None:
        """The examples as they are now, ready for matching; None if there are none."""
        examples, index = self._examples, self._index
        if index is None or index.examples is not examples:
            self._index = index = Index(examples, self._settings, index) if examples else None
        return index

    def save(self, path: str | os.PathLike[str]) -> None:
        examples = [
            {"label": label, "strokes": [stroke.xy.tolist() for stroke in strokes]} for label, strokes in self._examples
        ]
        settings = asdict(self._settings) | {"threshold": self._threshold}
        document = {"format": FORMAT, "version": VERSION, "settings": settings, "examples": examples}
        write_atomically(path, json.dumps(document, separators=(",", ":")).encode() + b"\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Templates":
        try:
            document = json.loads(Path(path).read_bytes())
            if document["format"] != FORMAT:
                raise InkError("not a file of templates")
            if document["version"] > VERSION:
                raise InkError(f"templates of version {document['version']} need a newer inkrec")
            templates = cls(**document["settings"])
            templates._edit(tuple(_example(entry["label"], entry["strokes"]) for entry in document["examples"]))
        except InkError as error:
            raise InkError(f"{path}: {error}") from None
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InkError(f"{path}: not a file of templates, or damaged") from None
        return templates

    def _edit(self, examples: tuple[Example, ...]) -> None:
        self._examples = examples
        self.revision += 1


def confidence(distance: float) -> float:
    """How well a drawing fits one label, whatever the others: 0.5 at the distance that only just matches."""
    return 1 / (1 + distance**STEEPNESS)


def distance_at(threshold: float) -> float:
    """The inverse of `confidence`, kept finite."""
    return (1 / min(max(threshold, 0.05), 0.999) - 1) ** (1 / STEEPNESS)


def _example(label: str, strokes: Ink | Iterable[Points]) -> Example:
    if not isinstance(label, str) or not label.strip() or not label.isprintable():
        raise InkError("a label is one line of text")
    drawing = tuple(Stroke(stroke.xy) for stroke in Ink.of(strokes).strokes)
    if not drawing:
        raise InkError(f"the example of {label!r} has no strokes")
    return Example(label, drawing)


def _checked(threshold: float) -> float:
    if not 0 <= threshold <= 1:
        raise InkError(f"a threshold lies between 0 and 1, not {threshold}")
    return float(threshold)
