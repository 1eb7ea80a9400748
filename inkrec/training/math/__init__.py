"""Training the math model."""

from random import Random

import numpy as np

from inkrec.domains.math.formula import RELATIONS
from inkrec.domains.math.language import LANGUAGE_FILE
from inkrec.training.batches import Example
from inkrec.training.job import Job
from inkrec.training.math.compose import Composer
from inkrec.training.math.corpus import read_corpus
from inkrec.training.math.inking import ink
from inkrec.training.math.language import write_language_model
from inkrec.training.math.vocabulary import LABELS

STEPS = 16_000


def train(job: Job) -> None:
    from inkrec.training.stroke_model import Recipe, train_stroke_model

    composer = Composer(read_corpus(job.data))

    def examples(random: np.random.Generator, strokes: int) -> list[Example]:
        chooser, formulas = Random(int(random.integers(2**62))), []
        while strokes > 0:
            formula = composer.formula(chooser)
            size = sum(len(mark.glyph.sizes) for mark in formula)
            if size <= Recipe.row_size:
                formulas.append(formula)
                strokes -= size
        return ink(formulas, random)

    train_stroke_model(job, Recipe(LABELS, RELATIONS, examples, STEPS, rows=32, averaged=0.5))
    write_language_model(job.out / LANGUAGE_FILE, composer.prose(Random(job.seed)))
