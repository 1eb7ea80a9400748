"""Training the logic model."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from inkrec.features.resample import resample
from inkrec.ink import Array
from inkrec.training.job import Job
from inkrec.training.logic import corpus
from inkrec.training.logic.corpus import LABELS, LETTERS, RELATIONS, read_corpus
from inkrec.training.pages import POINTS, Page, box_of, examples_from, turned

STEPS = 4200
ROW_SIZE = 96


def train(job: Job) -> None:
    from inkrec.training.network import Architecture
    from inkrec.training.stroke_model import Recipe, train_stroke_model

    examples = examples_from(drawer(*read_corpus(job.data)), ROW_SIZE)
    architecture = Architecture(width=96, pair_width=24, layers=3, neighbours=14)
    train_stroke_model(job, Recipe(LABELS, RELATIONS, examples, STEPS, architecture, 8, ROW_SIZE))


def drawer(pages: Sequence[Page], glyphs: Sequence[Array]) -> Callable[[np.random.Generator], Page]:
    """Circuits are drawn more often than pages of single gates, as they hold all the hard cases."""
    weights = np.array([3.0 if LETTERS in page.labels else 1.0 for page in pages])
    boxed = [(page.of(n), *box_of(page.of(n))) for page in pages for n in _all(page, corpus.BUBBLE)]
    bubbles = [(paths - centre) / abs(size) * 2**0.5 for paths, centre, size in boxed if size]

    def draw(random: np.random.Generator) -> Page:
        page = pages[random.choice(len(pages), p=weights / weights.sum())]
        if glyphs and random.random() < 0.5:
            page = _renamed(page, glyphs, random)
        if bubbles and random.random() < 0.4:
            page = _with_bubbles(page, bubbles, random)
        if random.random() < 0.2:
            page = _in_one_stroke(page, random)
        quarters = random.choice([0, 1, 2, 3, random.uniform(0, 4)], p=[0.66, 0.12, 0.08, 0.08, 0.06])
        return turned(page, 1j**quarters, random.random() < 0.25, [LETTERS], random.uniform(0.7, 1.2))

    return draw


def _all(page: Page, label: int) -> Array:
    return np.unique(page.symbol_of[page.labels[page.symbol_of] == label])


def _renamed(page: Page, glyphs: Sequence[Array], random: np.random.Generator) -> Page:
    """The data's signals are all called A to D or Y. Give them other names, of up to three characters."""
    times = np.arange(len(page.paths))
    names = _all(page, LETTERS)
    for name in names:
        centre, size = box_of(page.of(name))
        letters, right = list[Array](), 0.0
        for _ in range(random.choice([1, 2, 3], p=[0.75, 0.17, 0.08])):
            glyph = glyphs[random.choice(len(glyphs))] * (random.uniform(0.5, 1) if letters else 1)
            letters.append(glyph + right - glyph.real.min())
            right = letters[-1].real.max() + 0.12
        outward = np.sign(centre.real - page.paths.real.mean()) * max(0, right * size.imag - size.real) / 2
        written = (np.concatenate(letters) - right / 2) * size.imag + centre + outward
        times = np.append(times, [np.argmax(page.symbol_of == name)] * len(written))
        page = page.plus(written, LETTERS)
    order = np.argsort(times, kind="stable")
    return page.only(order[~np.isin(page.symbol_of[order], names)])


def _in_one_stroke(page: Page, random: np.random.Generator) -> Page:
    """Few writers draw a gate's body without lifting the pen. Join the strokes of those who do lift it."""
    paths, labels, kept = page.paths.copy(), page.labels.copy(), np.ones(len(page.paths), bool)
    for front, relation, back in page.links.tolist():
        strokes = np.flatnonzero((page.symbol_of == front) | (page.symbol_of == back))
        if relation != corpus.CLOSES or len(strokes) > 3 or random.random() < 0.3:
            continue
        trail, *rest = paths[random.permutation(strokes)]
        while rest:
            gaps = np.abs(np.array(rest)[:, [0, -1]] - trail[-1])
            nearest, backward = divmod(int(gaps.argmin()), 2)
            trail = np.append(trail, rest.pop(nearest)[:: -1 if backward else 1])
        first = np.argmax(page.symbol_of == front)
        kept[strokes[strokes != first]] = False
        paths[first] = resample(np.column_stack([trail.real, trail.imag]), POINTS) @ (1, 1j)
        labels[front] = corpus.OUTLINES[labels[back], labels[front]]
    return replace(page, paths=paths, labels=labels).only(np.flatnonzero(kept))


def _with_bubbles(page: Page, bubbles: Sequence[Array], random: np.random.Generator) -> Page:
    """The data has few bubbles on inputs and no XNOR. Add both, and shorten the wires to make room."""
    times = np.arange(len(page.paths), dtype=float)
    child = {(parent, relation): child for parent, relation, child in page.links.tolist()}
    for (front, relation), back in child.items():
        if relation != corpus.CLOSES or page.labels[front] != corpus.ARC or random.random() < 0.65:
            continue
        rear, nose = page.of(child.get((front, corpus.SHIELDED_BY), back)).ravel(), page.of(front).ravel()
        forward = np.exp(1j * np.angle(nose.mean() - page.of(back).mean()))
        width = abs(box_of(rear)[1]) * random.uniform(0.15, 0.33)
        wires = np.flatnonzero(page.labels[page.symbol_of] == corpus.WIRE)
        ends = page.paths[wires][:, [0, -1]].ravel()
        apart = np.abs(rear[:, None] - ends)
        at_tip = (front, corpus.SHIELDED_BY) in child and (front, corpus.ENDS_IN) not in child and random.random() < 0.6
        if at_tip:
            centre = nose[(nose / forward).real.argmax()] + forward * width / 2
        elif len(arriving := np.flatnonzero(apart.min(axis=0) < width)):
            centre = rear[apart[:, random.choice(arriving)].argmin()] - forward * width / 2
        else:
            continue
        bubble = bubbles[random.choice(len(bubbles))] * width + centre
        page = _shortened(page, wires, centre, width / 2, forward if at_tip else -forward)
        times = np.append(
            times, [np.flatnonzero(page.symbol_of == front)[-1] + random.choice([0, 0, -3, 2])] * len(bubble)
        )
        page = page.plus(bubble, corpus.BUBBLE if at_tip else corpus.INPUT_BUBBLE)
        if at_tip:
            page = page.linked(front, corpus.ENDS_IN, len(page.labels) - 1)
    return page.only(np.argsort(times, kind="stable"))


def _shortened(page: Page, wires: Array, centre: complex, radius: float, outward: complex) -> Page:
    paths = page.paths.copy()
    offsets = (paths[wires] - centre) / outward / radius
    in_the_way = (np.abs(offsets.imag) < 1.2) & (offsets.real < 1) & (offsets.real > -3)
    paths[wires] += in_the_way * (1 - offsets.real) * radius * outward
    return replace(page, paths=paths)
