"""Normalized lines to learn from: real ones, words joined into lines, typeset phrases and turned ink."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from inkrec.domains.text.lines import split_lines
from inkrec.domains.text.normalize import SPACING, normalize
from inkrec.domains.text.path import Path
from inkrec.features.resample import arc_lengths
from inkrec.ink import Array
from inkrec.training.text.corpus import Corpus, Writing
from inkrec.training.text.phrases import Phrases
from inkrec.training.text.typeset import Typesetter

JOINED_SHARE, TYPESET_SHARE, TURNED_SHARE = 0.15, 0.4, 0.1  # as many as this share of the real examples
DIAGRAM_REPEATS = 2  # text in diagrams is scarce, and unlike prose
POINTS_A_CHARACTER = (8, 70)  # outside this range the label or the ink is cut short
LONGEST = 3000  # points


class Example(NamedTuple):
    points: Array
    sizes: Array  # of the strokes
    text: str  # empty if the ink is turned
    length: float  # about how many points its trace has

    @classmethod
    def of(cls, strokes: Sequence[Array], text: str) -> "Example":
        points = np.concatenate(strokes, dtype=np.float32)
        sizes = np.array([len(stroke) for stroke in strokes])
        return cls(points, sizes, text, float(arc_lengths(points)[-1]) / SPACING + len(sizes) / 2)

    @property
    def strokes(self) -> list[Array]:
        return np.split(self.points, self.sizes.cumsum()[:-1])


def make_examples(corpus: Corpus, phrases: Phrases, random: np.random.Generator) -> Iterator[Example]:
    words = defaultdict(list)
    for writing in corpus.training:
        example = example_of(writing, random)
        if _is_plausible(example):
            yield from [example] * (DIAGRAM_REPEATS if writing.in_diagram else 1)
            if " " not in writing.text:
                words[writing.writer].append(example)

    count = len(corpus.training)
    hands = list(words.values())
    for _ in range(int(JOINED_SHARE * count) if hands else 0):
        hand = hands[random.integers(len(hands))]
        chosen = [hand[index] for index in random.integers(len(hand), size=random.integers(2, 4))]
        yield Example.of(_side_by_side([word.strokes for word in chosen], random), " ".join(w.text for w in chosen))

    typesetter = Typesetter(corpus.glyphs, random)
    for _ in range(int(TYPESET_SHARE * count)):
        if typesetter.can_set(text := phrases.make()):
            yield Example.of(normalize(Path.of(typesetter.set(text))).strokes, text)

    for index in random.integers(count, size=int(TURNED_SHARE * count)):
        writing = corpus.training[index]
        angle = random.normal(np.pi, 0.2) if random.random() < 0.3 else random.uniform(0.8, 2 * np.pi - 0.8)
        if len(writing.text) < 30:
            yield Example.of(normalize(Path.of(writing.strokes).turned(angle)).strokes, "")


def example_of(writing: Writing, random: np.random.Generator) -> Example:
    """Writing that runs over several lines becomes one long line, as its label does."""
    path = Path.of(writing.strokes)
    lines = sorted(split_lines(path), key=np.median) if " " in writing.text else [list(range(len(writing.strokes)))]
    normalized = [normalize(path.part(line)).strokes for line in lines]
    return Example.of(_side_by_side(normalized, random), writing.text)


def _is_plausible(example: Example) -> bool:
    least, most = POINTS_A_CHARACTER
    return least * (len(example.text) - 1) < example.length < min(most * (len(example.text) + 1), LONGEST)


def _side_by_side(parts: Sequence[Sequence[Array]], random: np.random.Generator) -> list[Array]:
    strokes: list[Array] = []
    x, space = 0.0, random.uniform(1.0, 3.0)
    for part in parts:
        xs = np.concatenate(part)[:, 0]
        strokes += [stroke + (x - xs.min(), 0) for stroke in part]
        x += np.ptp(xs) + space * random.uniform(0.7, 1.3)
    return strokes
