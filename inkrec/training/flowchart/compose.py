"""New flowcharts from the parts of real ones.

The public set repeats 14 charts with few long arrows. A network that saw only those would learn them by heart.
"""

from collections.abc import Sequence

import numpy as np

from inkrec.ink import Array
from inkrec.training.flowchart.corpus import ARROW, DESCRIBES, LEAVES, POINTS_TO, TEXT
from inkrec.training.flowchart.parts import Parts
from inkrec.training.pages import BLANK, Page, box_of, path_through

_AXES = np.array([1, -1, 1j, -1j])
_STEPS = np.array([*_AXES, 1j, 1j, 1, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])
_ROUTE_POINTS = 200
_SHORTEST = 0.25  # arrow
_ATTEMPTS = 6  # to find room for a detour


def compose(parts: Parts, random: np.random.Generator) -> Page:
    """Nodes on a random walk over a grid with an arrow for each step, and then arrows that go the long way round."""
    chart = _Chart(parts, random)
    for _ in range(random.integers(2, 11)):
        chart.step()
    for _ in range(random.integers(4)):
        any(chart.detour() for _ in range(_ATTEMPTS))
    if random.random() < 0.3:
        chart.side_node()
    return chart.page


class _Chart:
    def __init__(self, parts: Parts, random: np.random.Generator) -> None:
        self.page, self._parts, self._random = BLANK, parts, random
        self._pitch = complex(random.uniform(3.6, 6), random.uniform(1.6, 3.6))
        self._wordy, self._untidy = random.choice([0, 0.7, 1, 1]), random.uniform(0, 0.3)
        self._lifts, self._arrows_first = random.choice([0, 0.3, 0.9]), random.choice([0.1, 0.9, 0.9])
        self._cells: dict[complex, int] = {}
        self._centres: dict[int, complex] = {}  # of nodes, by symbol
        self._sizes: list[complex] = []
        self._routes: dict[int, Array] = {}  # of arrows, by symbol
        self._taken: set[complex] = set()  # the midpoints of steps, and the cells that an arrow turns in
        self._cells[0j] = self._place(0j)

    def step(self) -> None:
        random, cells = self._random, self._cells
        start = list(cells)[-1 if random.random() < 0.6 else random.choice(len(cells))]
        step = random.choice(_STEPS)
        end, corner = start + step, start + random.choice([step.real, step.imag * 1j])
        if {end, start + step / 2} & self._taken:
            return
        self._taken.add(start + step / 2)
        before = len(self.page.paths)
        if end not in cells:
            cells[end] = self._place(self._on_page(end) + complex(*random.normal(0, self._untidy, 2)))
        placed, first, last = len(self.page.paths), self._centres[cells[start]], self._centres[cells[end]]
        if corner not in cells and corner not in self._taken and random.random() < 0.7:
            self._taken |= {corner, (start + corner) / 2, (end + corner) / 2}
            bend = complex(last.real, first.imag) if corner.imag == start.imag else complex(first.real, last.imag)
            self._join(cells[start], cells[end], [first, bend, last], curved=random.random() < 0.2)
        else:
            bulge = 1j * (last - first) * random.normal(0, 0.25) * (random.random() < 0.25)
            self._join(cells[start], cells[end], [first, (first + last) / 2 + bulge, last], curved=True)
        if random.random() < self._arrows_first:
            self.page = self.page.only(np.r_[:before, placed : len(self.page.paths), before:placed])

    def detour(self) -> bool:
        """From a node to another, or to an arrow, with up to three corners. False if something is in the way."""
        random, source = self._random, int(self._random.choice(list(self._centres)))
        first, out = self._centres[source], random.choice(_AXES)
        if self._routes and random.random() < 0.45:
            target, last, side = self._on_an_arrow()
            out = 1j ** round(np.angle(side) / (np.pi / 2))
        else:
            target = int(random.choice(list(self._centres)))
            last = self._centres[target] + 1j * out * random.normal(0, 0.12)
        corners, way = [first], (last - first) / out
        if random.random() < 0.45:
            corners.append(first + self._on_page(1j * out * random.choice([1, -1])) * random.uniform(0.4, 0.6))
        room = abs(self._on_page(out)) * random.uniform(0.45, 1.5 if random.random() < 0.3 else 0.7)
        is_direct = way.real < -room and random.random() < 0.8
        reach = way.real * random.choice([0, 0, 0.5]) if is_direct else max(0, way.real) + room
        corners += [corners[-1] + out * reach] * bool(reach) + [last + out * (reach - way.real), last]
        legs = np.diff(corners)
        turns_back = ((legs[1:] * legs[:-1].conj()).real < -0.5 * np.abs(legs[1:] * legs[:-1])).any()
        if source == target or turns_back or not self._is_clear(path_through(corners, 100), source, target):
            return False
        if target in self._routes and random.random() < 0.15:
            source, target, corners = target, source, corners[::-1]
        return self._join(source, target, corners, curved=False)

    def side_node(self) -> None:
        """A late node, whose arrow joins another arrow or branches off it."""
        if self._routes:
            other, meeting, side = self._on_an_arrow()
            centre = meeting + side * self._random.uniform(2.5, 4)
            if np.abs(self.page.paths - centre).min() > 2:
                node = self._place(centre)
                if self._random.random() < 0.7:
                    self._join(node, other, [centre, meeting], curved=False)
                else:
                    self._join(other, node, [meeting, centre], curved=False)

    def _on_page(self, cell: complex) -> complex:
        return complex(cell.real * self._pitch.real, cell.imag * self._pitch.imag)

    def _on_an_arrow(self) -> tuple[int, complex, complex]:
        """An arrow, a point just beside it, and the direction of that side."""
        arrow = int(self._random.choice(list(self._routes)))
        point, side = self._beside(self._routes[arrow])
        return arrow, point + side * self._random.normal(0.03, 0.04), side

    def _beside(self, route: Array) -> tuple[complex, complex]:
        at = self._random.integers(len(route) // 4, len(route) * 2 // 3)
        return route[at], np.exp(1j * np.angle(route[at + 1] - route[at])) * self._random.choice([1j, -1j])

    def _is_clear(self, route: Array, source: int, target: int) -> bool:
        """It may cross an arrow, but not run along one or through a node."""
        nodes, centres, sizes = (
            np.array([*own])[:, None] for own in (self._centres, self._centres.values(), self._sizes)
        )
        offsets, margins = route - centres, sizes / 2 + (0.2 + 0.2j)
        within = (np.abs(offsets.real) < margins.real) & (np.abs(offsets.imag) < margins.imag)
        if np.diff(within, prepend=nodes == source, append=nodes == target).sum() > 1 + (target in self._centres):
            return False
        others = np.concatenate([[np.inf], *(other[::5] for other in self._routes.values())])
        beside = (np.abs(route[:, None] - others).min(axis=1) < 0.2).sum() * abs(route[1] - route[0])
        return beside < 0.3 * (target in self._routes) + self._random.choice([0.1, 0.1, 0.5])

    def _place(self, centre: complex) -> int:
        random, pitch, number = self._random, self._pitch, len(self.page.labels)
        node = self._parts.nodes[random.choice(len(self._parts.nodes))]
        size = box_of(node.paths)[1]
        scale = min(random.uniform(0.75, 1.25), 0.75 * pitch.real / size.real, 0.7 * pitch.imag / size.imag)
        self.page, self._centres[number] = self.page.plus(node.paths * scale + centre, node.label), centre
        self._sizes.append(size * scale)
        if node.text is not None and random.random() < self._wordy:
            self.page = self.page.plus(node.text * scale + centre, TEXT).linked(number + 1, DESCRIBES, number)
        return number

    def _join(self, source: int, target: int, points: Sequence[complex], curved: bool) -> bool:
        random, captions, number = self._random, self._parts.captions, len(self.page.labels)
        route = _bezier(*points) if curved else path_through(points, _ROUTE_POINTS)
        for node in filter(self._centres.__contains__, (source, target)):
            route = _outside(route, self.page.of(node), self._centres[node], random)
        if len(route) < 8 or abs(route[-1] - route[0]) < _SHORTEST:
            return False
        lifts = [corner for corner in points[1:-1] if not curved and random.random() < self._lifts]
        page = self.page.plus(self._parts.arrow(route, lifts, random), ARROW)
        self.page, self._routes[number] = page.linked(number, LEAVES, source).linked(number, POINTS_TO, target), route
        if captions and random.random() < 0.3 * self._wordy:
            words, (point, side) = captions[random.choice(len(captions))], self._beside(route)
            offset = side * (random.uniform(0.03, 0.25) - (words / side).real.min())
            self.page = self.page.plus(words + point + offset, TEXT).linked(number + 1, DESCRIBES, number)
        return True


def _bezier(first: complex, middle: complex, last: complex) -> Array:
    t = np.linspace(0, 1, _ROUTE_POINTS)
    return (1 - t) ** 2 * first + 2 * t * (1 - t) * middle + t**2 * last


def _outside(route: Array, node: Array, centre: complex, random: np.random.Generator) -> Array:
    rim = node.ravel() - centre
    radius = np.interp(np.angle(route - centre), np.angle(rim), np.abs(rim), period=2 * np.pi)
    return route[np.abs(route - centre) > radius + random.normal(0.04, 0.06)]
