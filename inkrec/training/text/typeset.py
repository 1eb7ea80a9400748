"""Setting a phrase in a writer's isolated characters."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from inkrec.ink import Array
from inkrec.training.text.corpus import Glyphs

# Top and bottom, where the corpus runs from 0 down to 1 and -1 is as high as the writer's capitals.
_ZONES = {
    "acemnorsuvwxz": (0, 1),
    "gpqy": (0, 1.9),
    "i": (-0.6, 1),
    "t": (-0.75, 1),
    "j": (-0.6, 1.9),
    "f": (-1, 1.4),
    "()[]{}|/\\$": (-1.1, 1.3),
    ",": (0.8, 1.45),
    ";": (0.1, 1.45),
    ":": (0.1, 0.95),
    "'\"`^": (-1.05, -0.4),
    "+*<>": (-0.35, 0.85),
    "@#&": (-0.7, 1.05),
}
_SPANS = {character: span for characters, span in _ZONES.items() for character in characters}
_FLAT = {".": (0.9, 0.15), "-": (0.3, 0.9), "_": (1.15, 1.3), "=": (0.3, 1.1), "~": (0.2, 1.2)}  # middle and size
_WIDEST = 2.6


class Typesetter:
    def __init__(self, glyphs: Mapping[str, Glyphs], random: np.random.Generator) -> None:
        self._hands = list(glyphs.values())
        self._shares = np.sqrt([sum(map(len, hand.values())) for hand in self._hands]).cumsum()
        self._anyone: Glyphs = defaultdict(list)
        for hand in self._hands:
            for character, drawings in hand.items():
                self._anyone[character] += drawings[:20]
        self._random = random

    def can_set(self, text: str) -> bool:
        return all(character in self._anyone for character in text.replace(" ", ""))

    def set(self, text: str) -> list[Array]:
        random = self._random
        hand = self._hands[int(np.searchsorted(self._shares, random.random() * self._shares[-1]))]
        reach, tracking, space = random.uniform(0.55, 1.15), random.uniform(0.05, 0.6), random.uniform(0.9, 2.2)
        strokes, x = [], 0.0
        for character in text:
            if character == " ":
                x += space * random.uniform(0.8, 1.25)
                continue
            drawings = hand.get(character) or self._anyone[character]
            drawing = drawings[random.integers(len(drawings))]
            points = np.concatenate(drawing)
            low, size = points.min(axis=0), np.ptp(points, axis=0) + 1e-6
            if character in _FLAT:
                middle, extent = _FLAT[character]
                scale = extent / size.max()
            else:
                top, bottom = _SPANS.get(character, (-1, 1))
                top *= reach
                middle, scale = (top + bottom) / 2, min((bottom - top) / size[1], _WIDEST / size[0])
            scale *= random.lognormal(0, 0.1)
            corner = np.array([x, middle + random.normal(0, 0.08) - scale * size[1] / 2])
            strokes += [(stroke - low) * scale + corner for stroke in drawing]
            x += scale * size[0] + tracking * random.uniform(0.4, 1.6) + 0.2 * (scale * size[0] < 0.4)
        return strokes
