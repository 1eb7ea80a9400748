"""Training the flowchart model."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from inkrec.training.flowchart.compose import compose
from inkrec.training.flowchart.corpus import CONNECTION, LABELS, RELATIONS, TERMINATOR, TEXT, read_pages
from inkrec.training.flowchart.parts import Parts
from inkrec.training.job import Job
from inkrec.training.pages import Page, box_of, examples_from, turned

STEPS = 3200
ROW_SIZE = 128
_COMPOSED = 0.55  # the share of pages
_OBLONG = 1.9  # an empty oval this much wider than high is a terminator; the data calls rounder ones connections


def train(job: Job) -> None:
    from inkrec.training.network import Architecture
    from inkrec.training.stroke_model import Recipe, train_stroke_model

    examples = examples_from(drawer(read_pages(job.data)), ROW_SIZE)
    architecture = Architecture(width=96, pair_width=32, layers=4, neighbours=20, from_ends=True)
    train_stroke_model(job, Recipe(LABELS, RELATIONS, examples, STEPS, architecture, 6, ROW_SIZE))


def drawer(pages: Sequence[Page]) -> Callable[[np.random.Generator], Page]:
    parts = Parts(pages)

    def draw(random: np.random.Generator) -> Page:
        page = compose(parts, random) if random.random() < _COMPOSED else pages[random.choice(len(pages))]
        drawn = np.flatnonzero(page.labels[page.symbol_of] != TEXT)
        if len(drawn) and random.random() < 0.1:
            page = page.only(drawn)
        turn, mirror = [(1, False), (1, True), (-1, True), (-1, False)][random.choice(4, p=[0.6, 0.1, 0.2, 0.1])]
        return _with_empty_ovals_relabelled(turned(page, turn, mirror, [TEXT], random.uniform(0.7, 1.1)))

    return draw


def _with_empty_ovals_relabelled(page: Page) -> Page:
    labels = page.labels.copy()
    described = page.links[labels[page.links[:, 0]] == TEXT, 2]
    for oval in np.setdiff1d(page.symbol_of[labels[page.symbol_of] == TERMINATOR], described):
        size = box_of(page.of(oval))[1]
        if size.real < _OBLONG * size.imag:
            labels[oval] = CONNECTION
    return replace(page, labels=labels)
