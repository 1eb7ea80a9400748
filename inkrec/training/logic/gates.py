"""Variations on a circuit's gates."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inkrec.domains.logic.gates import Pose, pose_of
from inkrec.ink import Array, Stroke
from inkrec.training.logic import corpus
from inkrec.training.pages import Page, box_of, path_through

_FRONTS = corpus.ARC, corpus.WEDGE, corpus.AND_OUTLINE, corpus.OR_OUTLINE, corpus.TRIANGLE


class Gate(NamedTuple):
    symbols: list[int]  # its parts on the page that it came from
    pose: Pose
    one_input: bool
    drawing: Page  # facing right, in a unit square around zero


def gates_on(page: Page) -> list[Gate]:
    gates = []
    for front in page.labelled(*_FRONTS):
        child = {relation: child for parent, relation, child in page.links.tolist() if parent == front}
        symbols = [front, *child.values()]
        ink = {n: tuple(Stroke(np.column_stack([path.real, path.imag])) for path in page.of(n)) for n in symbols}
        back, bubble = child.get(corpus.SHIELDED_BY, child.get(corpus.CLOSES, -1)), child.get(corpus.ENDS_IN, -1)
        pose = pose_of(sum(ink.values(), ()), ink.get(back, ()), ink.get(bubble, ()))
        own = page.only(np.flatnonzero(np.isin(page.symbol_of, symbols))).renumbered()
        paths = pose.local(own.paths)
        drawing = replace(own, paths=paths.real / pose.length + 1j * paths.imag / pose.width)
        gates.append(Gate(symbols, pose, page.labels[front] in (corpus.WEDGE, corpus.TRIANGLE), drawing))
    return gates


def swapped(page: Page, own: Sequence[Gate], others: Sequence[Gate], random: np.random.Generator) -> Page:
    """Other writers' gates of any kind between the same wires, so that the data's few circuits cannot be learnt."""
    for old in own:
        new = next((g for n in random.choice(len(others), 8) if (g := others[n]).one_input == old.one_input), old)
        length = old.pose.length * random.uniform(0.85, 1.1)
        width = old.pose.width * (length * new.pose.width / new.pose.length / old.pose.width) ** random.uniform(0, 0.8)
        paths = new.drawing.paths.real * length + 1j * new.drawing.paths.imag * width
        page = page.replaced(old.symbols, replace(new.drawing, paths=old.pose.centre + old.pose.forward * paths))
    return page


def in_one_stroke(page: Page, random: np.random.Generator) -> Page:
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
        paths[first] = path_through(trail)
        labels[front] = corpus.OUTLINES[labels[back], labels[front]]
    return replace(page, paths=paths, labels=labels).only(np.flatnonzero(kept))


def with_bubbles(page: Page, bubbles: Sequence[Array], random: np.random.Generator) -> Page:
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
