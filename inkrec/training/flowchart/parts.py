"""The nodes, arrows and words of real flowcharts, to draw new ones with. Lengths are in typical node heights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkrec.ink import Array, InkError
from inkrec.training.flowchart.corpus import ARROW, DESCRIBES, LEAVES, POINTS_TO
from inkrec.training.pages import Page, box_of, path_through


class Node(NamedTuple):
    label: int
    paths: Array
    text: Array | None


class Parts:
    def __init__(self, pages: Sequence[Page]) -> None:
        self.nodes: list[Node] = []
        self.captions: list[Array] = []
        self._arrows: list[Array] = []  # straight ones, lying along the real axis with the tip at zero
        for page in pages:
            self._take_apart(page)
        if not (self.nodes and self._arrows):
            raise InkError("the data holds no nodes joined by a straight arrow")

    def _take_apart(self, page: Page) -> None:
        nodes = [node for node in np.unique(page.symbol_of).tolist() if page.labels[node] > ARROW]
        unit = float(np.median([box_of(page.of(node))[1].imag for node in nodes])) if nodes else 0
        if not unit:
            return
        child = {(parent, relation): child for parent, relation, child in page.links.tolist()}
        texts = {owner: page.of(text) for (text, relation), owner in child.items() if relation == DESCRIBES}
        for node in nodes:
            centre = box_of(page.of(node))[0]
            text = (texts[node] - centre) / unit if node in texts else None
            self.nodes.append(Node(page.labels[node], (page.of(node) - centre) / unit, text))
        self.captions += [(t - box_of(t)[0]) / unit for owner, t in texts.items() if page.labels[owner] == ARROW]
        for (arrow, relation), source in child.items():
            if relation == LEAVES and (arrow, POINTS_TO) in child:
                points = page.of(arrow).ravel()
                tail = points[np.abs(points[:, None] - page.of(source).ravel()).min(axis=1).argmin()]
                way = points[np.abs(points - tail).argmax()] - tail
                way = 1j ** round(np.angle(way) / (np.pi / 2))
                lying = (page.of(arrow) - tail) / way / unit
                if np.abs(lying.imag).max() < 0.4 and lying.real.min() > -0.1 and lying.real.max() > 0.3:
                    self._arrows.append(lying - lying.real.max())

    def arrow(self, route: Array, corners: Sequence[complex], random: np.random.Generator) -> Array:
        """A real arrow laid along the route. Its shaft stretches, and its head keeps its shape.

        The pen is lifted at `corners`.
        """
        lying = self._arrows[random.integers(len(self._arrows))]
        along = np.append(0, np.abs(np.diff(route)).cumsum())
        lying = lying * min(random.uniform(0.7, 1.3), 1.2 * along[-1] / -lying.real.min())
        own = -lying.real.min()
        head = min(0.6 * own, 0.7 * along[-1], 0.45)
        at = np.interp(lying.real, [-own, -head, 0], [0, along[-1] - head, along[-1]])
        sideways = 1j * np.exp(1j * np.angle(np.gradient(route))) * random.choice([1, -1])
        paths = list(np.interp(at, along, route) + lying.imag * np.interp(at, along, sideways))
        for corner in corners:
            gaps = np.abs(np.array(paths)[:, 1:-1] - corner)
            stroke, point = divmod(int(gaps.argmin()), gaps.shape[1])
            paths[stroke : stroke + 1] = map(path_through, (paths[stroke][: point + 2], paths[stroke][point + 1 :]))
        return np.array(paths)
