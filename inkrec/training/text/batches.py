"""Batches of freshly distorted lines of like length."""

from collections.abc import Iterable

import numpy as np

from inkrec.domains.text.frames import FRAME_SIZE, POINTS_A_FRAME, classes_of, frames_of
from inkrec.domains.text.normalize import SPACING
from inkrec.features.points import trace_of
from inkrec.ink import Array
from inkrec.training.text.examples import Example

FRAMES_A_BATCH = 3600
MOST_LINES = 160
SIZE_SPREAD = 0.1


class Batches:
    def __init__(self, examples: Iterable[Example]) -> None:
        self._examples = sorted(examples, key=lambda example: example.length)
        self._lengths = np.array([example.length for example in self._examples])
        self._shares = np.maximum(self._lengths, POINTS_A_FRAME * FRAMES_A_BATCH / MOST_LINES).cumsum()

    def draw(self, random: np.random.Generator) -> tuple[Array, Array, Array, Array]:
        """The arguments of `LineModel.losses`.

        A line's size is drawn first, and then a line that has the batch's length at that size: little is padding.
        """
        length = self._lengths[np.searchsorted(self._shares, random.random() * self._shares[-1])]
        count = int(np.clip(POINTS_A_FRAME * FRAMES_A_BATCH / (length + POINTS_A_FRAME), 1, MOST_LINES))
        sizes = random.lognormal(0, SIZE_SPREAD, count)
        positions = np.searchsorted(self._lengths, length / sizes) + random.integers(-20, 21, count)
        chosen = [self._examples[position] for position in positions.clip(0, len(self._examples) - 1)]
        lines = [
            frames_of(trace_of(distort(example, size, random), SPACING))
            for example, size in zip(chosen, sizes, strict=True)
        ]
        lengths = np.array([len(line) for line in lines])
        frames = np.zeros((lengths.max(), count, FRAME_SIZE), np.float32)
        for column, line in enumerate(lines):
            frames[: len(line), column] = line
        classes = np.array(classes_of("".join(example.text for example in chosen)), np.int64)
        return frames, lengths, classes, np.array([len(example.text) for example in chosen])


def distort(example: Example, size: float, random: np.random.Generator) -> list[Array]:
    """Stretch, slant, tilt and warp a line, and vary its strokes as writers and devices do."""
    x, y = example.points.T
    x = x - x.mean()
    stretch, slant, tilt, rise = random.normal(0, (0.1, 0.12, 0.1, 0.06))
    phases = random.uniform(0, 2 * np.pi, (5, 1)).astype(np.float32)
    along = (random.uniform(0.5, 1.5, (5, 1)) * [[0.6], [0.35], [0.5], [1.6], [1.6]]).astype(np.float32)
    across = np.array([[0], [0], [0], [1], [1]], np.float32) * random.normal(0, 1.5, (5, 1)).astype(np.float32)
    waves = np.sin(along * x + across * y + phases) * random.normal(0, (0.18, 0.08, 0.08, 0.055, 0.055))[:, None]
    points = np.stack(
        [
            (x + waves[0] + waves[3] + slant * y) * np.exp(stretch),
            (y * (1 + waves[2]) + waves[1] + waves[4]) * np.exp(-stretch) + rise + tilt * x / (1 + x.max() / 3),
        ],
        axis=1,
    )
    points += random.normal(0, 0.035, (len(example.sizes), 2)).repeat(example.sizes, axis=0)
    points *= size
    if random.random() < 0.1:  # a coarse digitizer
        grid = random.uniform(0.04, 0.12)
        points = np.rint(points / grid) * grid

    strokes: list[Array] = []
    step = 1 if random.random() < 0.85 else 2
    ends = example.sizes.cumsum().tolist()
    for start, end, chance in zip([0, *ends], ends, random.random(len(ends)).tolist(), strict=False):
        stroke = points[start : end : step if end - start > 12 else 1]
        width = abs(stroke[-1, 0] - stroke[0, 0]) if chance < 0.06 else np.inf
        if chance < 0.02 and width < 1.5 and len(stroke) < 30:  # drawn from its other end
            strokes.append(stroke[::-1])
        elif 0.02 < chance < 0.035 and strokes and abs(stroke[:, 0].mean() - strokes[-1][:, 0].mean()) < 0.5:
            strokes.insert(-1, stroke)
        elif 0.035 < chance < 0.06 and strokes and np.hypot(*(stroke[0] - strokes[-1][-1])) < 1:  # the pen dragged
            strokes[-1] = np.concatenate([strokes[-1], stroke])
        else:
            strokes.append(stroke)
    return strokes
