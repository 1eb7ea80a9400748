"""New flowcharts from the nodes, arrows and words of real ones.

The public set repeats 14 charts whose arrows run level or upright. A network that saw only those would learn them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkrec.ink import Array, InkError
from inkrec.training.flowchart.corpus import ARROW, DESCRIBES, LEAVES, POINTS_TO, TEXT
from inkrec.training.pages import BLANK, Page, box_of, path_through

_STEPS = np.array([1, -1, 1j, -1j, 1j, 1, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])
_ROUTE_POINTS = 80


class _Node(NamedTuple):
    label: int
    paths: Array
    text: Array | None


class Composer:
    """Lengths are in units of a chart's typical node height."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._nodes: list[_Node] = []
        self._arrows: list[Array] = []  # straight ones, lying along the real axis with the tip at zero
        self._captions: list[Array] = []
        for page in pages:
            self._take_apart(page)
        if not (self._nodes and self._arrows):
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
            self._nodes.append(_Node(page.labels[node], (page.of(node) - centre) / unit, text))
        self._captions += [(t - box_of(t)[0]) / unit for owner, t in texts.items() if page.labels[owner] == ARROW]
        for (arrow, relation), source in child.items():
            if relation == LEAVES and (arrow, POINTS_TO) in child:
                points = page.of(arrow).ravel()
                tail = points[np.abs(points[:, None] - page.of(source).ravel()).min(axis=1).argmin()]
                way = points[np.abs(points - tail).argmax()] - tail
                way = 1j ** round(np.angle(way) / (np.pi / 2))
                lying = (page.of(arrow) - tail) / way / unit
                if np.abs(lying.imag).max() < 0.4 and lying.real.min() > -0.1 and lying.real.max() > 0.3:
                    self._arrows.append(lying - lying.real.max())

    def page(self, random: np.random.Generator) -> Page:
        """Nodes on a random walk over a grid, with an arrow for each step."""
        page = BLANK
        pitch = complex(random.uniform(3.6, 6), random.uniform(2, 4))
        wordy, untidy = random.choice([0, 0.7, 1, 1]), random.uniform(0, 0.35)
        placed: dict[complex, tuple[int, complex]] = {}
        taken: set[complex] = set()  # the midpoints of steps, and the cells that an arrow turns in
        routes: dict[int, Array] = {}

        def spot(cell: complex) -> complex:
            return complex(cell.real * pitch.real, cell.imag * pitch.imag)

        def place(cell: complex) -> None:
            nonlocal page
            node, number = self._nodes[random.integers(len(self._nodes))], len(page.labels)
            centre = spot(cell) + complex(*random.normal(0, untidy, 2))
            size = box_of(node.paths)[1]
            scale = min(random.uniform(0.75, 1.25), 0.75 * pitch.real / size.real, 0.7 * pitch.imag / size.imag)
            page, placed[cell] = page.plus(node.paths * scale + centre, node.label), (number, centre)
            if node.text is not None and random.random() < wordy:
                page = page.plus(node.text * scale + centre, TEXT).linked(number + 1, DESCRIBES, number)

        def join(source: int, target: int, route: Array) -> None:
            nonlocal page
            number = len(page.labels)
            page = page.plus(self._arrow(route, random), ARROW)
            page, routes[number] = page.linked(number, LEAVES, source).linked(number, POINTS_TO, target), route
            if self._captions and random.random() < 0.3 * wordy:
                words = self._captions[random.integers(len(self._captions))]
                at = random.integers(len(route) // 4, len(route) * 2 // 3)
                side = np.exp(1j * np.angle(route[at + 1] - route[at])) * random.choice([1j, -1j])
                offset = side * (random.uniform(0.03, 0.25) - (words / side).real.min())
                page = page.plus(words + route[at] + offset, TEXT).linked(number + 1, DESCRIBES, number)

        place(0j)
        for _ in range(random.integers(2, 11)):
            start, step = (
                list(placed)[-1 if random.random() < 0.6 else random.integers(len(placed))],
                random.choice(_STEPS),
            )
            end, corner = start + step, start + random.choice([step.real, step.imag * 1j])
            if {end, start + step / 2} & taken:
                continue
            taken.add(start + step / 2)
            if end not in placed:
                place(end)
            (source, first), (target, last) = placed[start], placed[end]
            if corner not in placed and corner not in taken and random.random() < 0.6:
                taken |= {corner, (start + corner) / 2, (end + corner) / 2}
                level = corner.imag == start.imag
                bend = complex(last.real, first.imag) if level else complex(first.real, last.imag)
                route = _through([first, bend, last], curved=random.random() < 0.3)
            else:
                bulge = 1j * (last - first) * random.normal(0, 0.25) * (random.random() < 0.3)
                route = _through([first, (first + last) / 2 + bulge, last], curved=True)
            for node, centre in (placed[start], placed[end]):
                route = _outside(route, page.of(node), centre, random)
            if len(route) > 7:
                join(source, target, route)
        if routes and random.random() < 0.4:  # a late node, whose arrow joins another arrow
            other = list(routes)[random.integers(len(routes))]
            meeting = routes[other][len(routes[other]) // 2]
            way = routes[other][-1] - routes[other][0]
            side = way / abs(way) * random.choice([1j, -1j])
            cell = meeting + side * random.uniform(2.5, 4)
            if np.abs(page.paths - cell).min() > 2:
                cell = complex(cell.real / pitch.real, cell.imag / pitch.imag)
                place(cell)
                node, centre = placed[cell]
                route = _outside(_through([centre, meeting], curved=False), page.of(node), centre, random)
                if len(route) > 7:
                    join(*((node, other, route) if random.random() < 0.7 else (other, node, route[::-1])))
        return page

    def _arrow(self, route: Array, random: np.random.Generator) -> Array:
        """A real arrow laid along the route. Its shaft stretches, and its head keeps its shape."""
        lying = self._arrows[random.integers(len(self._arrows))]
        along = np.append(0, np.abs(np.diff(route)).cumsum())
        lying = lying * min(random.uniform(0.7, 1.3), 1.2 * along[-1] / -lying.real.min())
        own = -lying.real.min()
        head = min(0.6 * own, 0.7 * along[-1], 0.45)
        at = np.interp(lying.real, [-own, -head, 0], [0, along[-1] - head, along[-1]])
        sideways = 1j * np.exp(1j * np.angle(np.gradient(route))) * random.choice([1, -1])
        return np.interp(at, along, route) + lying.imag * np.interp(at, along, sideways)


def _through(points: Sequence[complex], curved: bool) -> Array:
    if curved:
        t = np.linspace(0, 1, _ROUTE_POINTS)
        return (1 - t) ** 2 * points[0] + 2 * t * (1 - t) * points[1] + t**2 * points[2]
    return path_through(points, _ROUTE_POINTS)


def _outside(route: Array, node: Array, centre: complex, random: np.random.Generator) -> Array:
    rim = node.ravel() - centre
    radius = np.interp(np.angle(route - centre), np.angle(rim), np.abs(rim), period=2 * np.pi)
    return route[np.abs(route - centre) > radius + random.normal(0.04, 0.06)]
