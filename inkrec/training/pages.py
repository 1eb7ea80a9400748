"""Labelled pages of diagrams, and the variations on them that the stroke network is trained on."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from inkrec.features.resample import resample, resample_all, resample_joined
from inkrec.features.strokes import PATH_POINTS
from inkrec.formats import load_all
from inkrec.ink import Array, Ink, InkError
from inkrec.training.batches import Example

POINTS = 64  # per stroke: enough that resampling it again keeps its corners


@dataclass(frozen=True)
class Page:
    """An `Example` before its last resampling, with points as complex numbers."""

    paths: Array  # (strokes, POINTS)
    symbol_of: Array
    labels: Array
    links: Array

    def only(self, strokes: Array) -> "Page":
        """These strokes, in this order. Symbols keep their numbers, and lose the links to those that are gone."""
        symbol_of = self.symbol_of[strokes]
        present = np.bincount(symbol_of, minlength=len(self.labels)) > 0
        return Page(self.paths[strokes], symbol_of, self.labels, self.links[present[self.links[:, ::2]].all(axis=1)])

    def plus(self, paths: Array, label: int) -> "Page":
        """With one more symbol, written last."""
        symbol_of = np.append(self.symbol_of, [len(self.labels)] * len(paths))
        return Page(np.concatenate([self.paths, paths]), symbol_of, np.append(self.labels, label), self.links)

    def linked(self, parent: int, relation: int, child: int) -> "Page":
        return replace(self, links=np.concatenate([self.links, [(parent, relation, child)]]))

    def replaced(self, symbols: Sequence[int], other: "Page") -> "Page":
        """The other page's strokes in place of these symbols', written when the first of them was."""
        shift, gone = len(self.labels), np.isin(self.symbol_of, symbols)
        both = Page(
            np.concatenate([self.paths, other.paths]),
            np.append(self.symbol_of, other.symbol_of + shift),
            np.append(self.labels, other.labels),
            np.concatenate([self.links, other.links + (shift, 0, shift)]),
        )
        return both.only(np.insert(np.flatnonzero(~gone), gone.argmax(), np.arange(len(gone), len(both.paths))))

    def renumbered(self) -> "Page":
        """Without the numbers of symbols that are gone."""
        present, symbol_of = np.unique(self.symbol_of, return_inverse=True)
        links = self.links.copy()
        links[:, ::2] = np.searchsorted(present, links[:, ::2])
        return Page(self.paths, symbol_of, self.labels[present], links)

    def labelled(self, *labels: int) -> list[int]:
        return np.unique(self.symbol_of[np.isin(self.labels[self.symbol_of], labels)]).tolist()

    def of(self, symbol: int) -> Array:
        return self.paths[self.symbol_of == symbol]

    def centres(self) -> Array:
        """Per stroke, the centre of its symbol's ink."""
        members = self.symbol_of[:, None] == self.symbol_of
        return members @ self.paths.mean(axis=1) / members.sum(axis=1)


BLANK = Page(np.zeros((0, POINTS), complex), np.zeros(0, int), np.zeros(0, int), np.zeros((0, 3), int))


def labelled_inks(paths: Iterable[Path]) -> Iterator[tuple[Path, Ink]]:
    return ((path, ink) for path in paths for ink in load_all(path) if ink.strokes)


def complex_paths(ink: Ink) -> Array:
    return resample_all([stroke.xy for stroke in ink.strokes], POINTS) @ (1, 1j)


def path_through(points: Sequence[complex] | Array, count: int = POINTS) -> Array:
    return resample(np.column_stack([np.real(points), np.imag(points)]), count) @ (1, 1j)


def page_of(ink: Ink, symbols: Sequence[tuple[int, Sequence[int]]], links: Sequence[tuple[int, int, int]]) -> Page:
    """`symbols` are labels with their strokes. Strokes in none of them are left out."""
    symbol_of = np.full(len(ink.strokes), -1)
    for number, (_, strokes) in enumerate(symbols):
        symbol_of[list(strokes)] = number
    labels = np.array([label for label, _ in symbols])
    page = Page(complex_paths(ink), symbol_of, labels, np.array(links, dtype=int).reshape(-1, 3))
    return page.only(np.flatnonzero(symbol_of >= 0))


def unusable(path: Path, ink: Ink, domain: str) -> InkError:
    return InkError(f"{path}: record {ink.id!r} is not labelled as the {domain} domain needs; see its page in docs/")


def gap(one: Array, other: Array) -> float:
    return float(np.abs(one.reshape(-1, 1) - other.ravel()).min())


def box_of(points: Array) -> tuple[complex, complex]:
    """The centre, and the width and height as one number."""
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    return (low + high) / 2, high - low


def turned(page: Page, turn: complex, mirror: bool, upright: Collection[int], writing_scale: float) -> Page:
    """Symbols with an `upright` label move with the page, but are only scaled."""
    paths, centres = page.paths, page.centres()[:, None]
    moved = (paths.conj() if mirror else paths) * turn
    carried = (centres.conj() if mirror else centres) * turn + (paths - centres) * writing_scale
    return replace(page, paths=np.where(np.isin(page.labels[page.symbol_of], list(upright))[:, None], carried, moved))


def examples_from(
    draw: Callable[[np.random.Generator], Page], row_size: int
) -> Callable[[np.random.Generator, int], list[Example]]:
    """A recipe's `examples`. A few more strokes than asked for fill the rows better."""

    def examples(random: np.random.Generator, strokes: int) -> list[Example]:
        found: list[Example] = []
        while sum(len(example.paths) for example in found) < 1.1 * strokes:
            page = _cropped(_reordered(_cut(_retraced(draw(random), random), random), random), row_size, random)
            found.append(_example(_distorted(page, random), random))
        return found

    return examples


def _retraced(page: Page, random: np.random.Generator) -> Page:
    """Go over some strokes again, wholly or in part."""
    repeats = 1 + (random.random(len(page.paths)) < random.choice([0, 0, 0.02, 0.08]))
    page = page.only(np.arange(len(repeats)).repeat(repeats))
    again = repeats.cumsum()[repeats == 2] - 1
    first, last = random.integers(-POINTS // 2, POINTS // 2, (2, len(again), 1)).clip(0)
    page.paths[again] = np.take_along_axis(page.paths[again], np.arange(POINTS).clip(first, POINTS - 1 - last), axis=1)
    return page


def _cut(page: Page, random: np.random.Generator) -> Page:
    """Lift the pen within some strokes."""
    count = len(page.paths)
    repeats = 1 + (random.random(count) < random.choice([0, 0.02, 0.1]))
    page = page.only(np.arange(count).repeat(repeats))
    second = repeats.cumsum()[repeats == 2] - 1
    at, steps = random.integers(POINTS // 12, POINTS * 11 // 12, (len(second), 1)), np.arange(POINTS)
    page.paths[second - 1] = np.take_along_axis(page.paths[second], np.minimum(steps, at), axis=1)
    page.paths[second] = np.take_along_axis(page.paths[second], np.maximum(steps, at), axis=1)
    return page


def _reordered(page: Page, random: np.random.Generator) -> Page:
    """Other habits: symbols in any order or by kind, and a few strokes added late. Some pages are unfinished."""
    count, habit = len(page.paths), random.random()
    times = np.arange(count, dtype=float)
    if habit < 0.12:
        times += count * random.permutation(len(page.labels))[page.symbol_of]
    elif habit < 0.25:
        times += count * random.integers(0, 3, page.labels.max() + 1)[page.labels[page.symbol_of]]
    times = np.where(random.random(count) < 0.015, random.uniform(0, times.max(), count), times)
    order = np.argsort(times, kind="stable")
    return page.only(order[: random.integers(count) + 1] if random.random() < 0.2 else order)


def _cropped(page: Page, most: int, random: np.random.Generator) -> Page:
    """Whole symbols around a random one."""
    if len(page.paths) <= most and random.random() < 0.85:
        return page
    centres = page.centres()
    nearest = np.argsort(np.abs(centres - random.choice(centres)), kind="stable")
    count = most if len(page.paths) > most and random.random() < 0.6 else random.integers(most // 2) + 1
    whole = nearest[:count][~np.isin(page.symbol_of[nearest[:count]], page.symbol_of[nearest[count:]])]
    return page.only(np.sort(whole if len(whole) else nearest[:count]))


def _distorted(page: Page, random: np.random.Generator) -> Page:
    def noise(spread: float, *shape: int) -> Array:
        return random.normal(0, spread, (*shape, 2)) @ (1, 1j)

    count, looseness = len(page.paths), random.uniform(0.2, 1.3)
    centres = page.paths.mean(axis=1, keepdims=True)
    own = page.paths - centres
    radius = np.abs(own).max(axis=1, keepdims=True) + 1e-9
    typical = np.median(radius)
    freedom = looseness * np.minimum(radius, 2 * typical)  # long strokes stay attached
    unit = own / radius
    paths = page.paths + freedom * (
        noise(0.04, count, 1) + noise(0.04, count, 1) * unit + noise(0.03, count, 1) * unit.conj() ** 2
    )
    paths = paths - paths.mean()
    wave = noise(0.08) / typical
    paths = paths + typical * noise(0.25) * np.sin((paths * wave).real + random.uniform(0, 7))
    paths = paths * np.exp(noise(0.035)) + paths.conj() * complex(random.normal(0, 0.07), random.normal(0, 0.025))
    return replace(page, paths=paths)


def _example(page: Page, random: np.random.Generator) -> Example:
    count = len(page.paths)
    backward = random.random((count, 1)) < random.choice([0.02, 0.02, 0.3])
    points = np.where(backward, page.paths[:, ::-1], page.paths).ravel()
    paths = resample_joined(np.stack([points.real, points.imag], axis=1), np.full(count, POINTS), PATH_POINTS)
    page = page.renumbered()
    return Example(paths, page.symbol_of, page.labels, page.links)
