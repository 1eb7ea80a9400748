"""Training the logic model."""

from collections.abc import Callable, Sequence

import numpy as np

from inkrec.ink import Array
from inkrec.training.job import Job
from inkrec.training.logic.corpus import BUBBLE, CURVE, FRAME, LABELS, LETTERS, OR_OUTLINE, RELATIONS, read_corpus
from inkrec.training.logic.gates import gates_on, in_one_stroke, swapped, with_bubbles
from inkrec.training.logic.names import framed, renamed
from inkrec.training.pages import Page, box_of, examples_from, turned

STEPS = 3200
ROW_SIZE = 96


def train(job: Job) -> None:
    from inkrec.training.network import Architecture
    from inkrec.training.stroke_model import Recipe, train_stroke_model

    examples = examples_from(drawer(*read_corpus(job.data)), ROW_SIZE)
    architecture = Architecture(width=96, pair_width=24, layers=3, neighbours=14)
    train_stroke_model(job, Recipe(LABELS, RELATIONS, examples, STEPS, architecture, 8, ROW_SIZE))


def drawer(pages: Sequence[Page], glyphs: Sequence[Array]) -> Callable[[np.random.Generator], Page]:
    """Circuits are drawn more often than pages of single gates, as they hold all the hard cases."""
    weights = np.array([4.0 if LETTERS in page.labels else 1.0 for page in pages])
    boxed = [(page.of(n), *box_of(page.of(n))) for page in pages for n in page.labelled(BUBBLE)]
    bubbles = [(paths - centre) / abs(size) * 2**0.5 for paths, centre, size in boxed if size]
    gates = list(map(gates_on, pages))
    all_gates = [gate for own in gates for gate in own]
    frames = [page.of(n) for page in pages for n in page.labelled(FRAME)]
    # A frame may look just like a gate's body. Only the name within tells them apart.
    plain = [gate.drawing for gate in all_gates if not gate.drawing.labelled(CURVE, OR_OUTLINE)]
    bodies = [gate.paths[gate.labels[gate.symbol_of] != BUBBLE] for gate in plain]

    def draw(random: np.random.Generator) -> Page:
        number = int(random.choice(len(pages), p=weights / weights.sum()))
        page = pages[number]
        if LETTERS in page.labels and random.random() < 0.6:
            page = swapped(page, [gate for gate in gates[number] if random.random() < 0.7], all_gates, random)
        if glyphs and random.random() < 0.5:
            page = renamed(page, glyphs, random)
        if random.random() < 0.3:
            page = framed(page, [frames, bodies, bodies, bubbles][random.choice(4)], random)
        if bubbles and random.random() < 0.35:
            page = with_bubbles(page, bubbles, random)
        if random.random() < 0.2:
            page = in_one_stroke(page, random)
        quarters = random.choice([0, 1, 2, 3, random.uniform(0, 4)], p=[0.7, 0.12, 0.06, 0.06, 0.06])
        writing_scale = random.uniform(0.7, 1.1 if page.labelled(FRAME) else 1.5)
        return turned(page, 1j**quarters, random.random() < 0.25, [LETTERS], writing_scale)

    return draw
