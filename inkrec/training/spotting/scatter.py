"""Pages made of lone symbols and stray lines, so that wholeness is not learnt from a few notations' shapes alone."""

from collections.abc import Sequence

import numpy as np

from inkrec.features.drawings import Drawing
from inkrec.ink import Stroke

Members = dict[tuple[int, ...], str]  # the label of each group of strokes

COLUMNS = 6


def scattered(drawings: Sequence[Drawing], random: np.random.Generator) -> tuple[list[Stroke], Members]:
    """Rows of symbols about 1 high, with lines that start at them or run through them."""
    items: list[tuple[str, list[Stroke]]] = []
    gap, x = random.uniform(0.1, 1), 0.0
    for number, drawing in enumerate(drawings):
        points = np.concatenate([stroke.xy for stroke in drawing])
        corner, extent = points.min(axis=0), np.ptp(points, axis=0)
        scale = random.lognormal(0, 0.3) / (extent.max() or 1)
        x = x if number % COLUMNS else 0.0
        place = np.array([x, number // COLUMNS * (1.3 + gap) - extent[1] * scale / 2 + random.normal(0, 0.15)])
        items.append(("symbol", [Stroke((stroke.xy - corner) * scale + place) for stroke in drawing]))
        x += extent[0] * scale + gap * random.uniform(0.5, 1.5)
    for _, strokes in [items[row] for row in random.integers(len(items), size=random.integers(len(items)))]:
        start = random.choice(strokes[0].xy)
        reach = random.lognormal(0.5, 0.8) * np.exp(1j * (np.pi / 2 * random.integers(4) + random.normal(0, 0.15)))
        line = start + np.outer([-random.integers(2), 1], [reach.real, reach.imag])
        items.insert(random.choice([int(random.integers(len(items))), len(items)]), ("wire", [Stroke(line)]))
    page: list[Stroke] = []
    members: Members = {}
    for label, strokes in items:
        members[tuple(range(len(page), len(page) + len(strokes)))] = label
        page += strokes
    return page, members
