"""Training the two perceptrons of spotting. Shapes are embedded by a softmax over cosines to class centres."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from inkrec.classifiers.perceptron import Perceptron
from inkrec.features.drawings import outlines
from inkrec.ink import Array
from inkrec.spotting.model import Model
from inkrec.training.job import Job
from inkrec.training.optimize import optimize
from inkrec.training.spotting.corpus import Corpus, read_corpus
from inkrec.training.symbol.augment import varied

STEPS = 2000
BATCH = 384
DIMENSIONS = 64
SHARPNESS = 14.0
COMMON = 50  # drawings of a class: beyond these, its share of the batches grows as the square root only
DIAGRAM_WEIGHT = 6.0  # diagrams have few classes, and are what is searched most


class Layers(nn.Module):
    """A `Perceptron` in training, which first standardizes features like `examples`."""

    def __init__(self, examples: Array, hidden: tuple[int, int], outputs: int) -> None:
        super().__init__()
        self.mean, self.spread = examples.mean(axis=0), examples.std(axis=0) + 0.03
        self.first, self.second = nn.Linear(len(self.mean), hidden[0]), nn.Linear(*hidden)
        self.last = nn.Linear(hidden[1], outputs)

    def forward(self, features: Tensor) -> Tensor:
        standard = (features - torch.from_numpy(self.mean)) / torch.from_numpy(self.spread)
        return self.last(self.second(self.first(standard).relu()).relu())

    def perceptron(self) -> Perceptron:
        layers = (self.first, self.second, self.last)
        first, second, last = (torch.vstack([layer.weight.T, layer.bias]).detach().numpy() for layer in layers)
        first[:-1] /= self.spread[:, None]
        first[-1] -= self.mean @ first[:-1]
        return Perceptron(first, second, last)


def train(job: Job) -> None:
    _fit(job, read_corpus(job.data, job.seed)).save(job.out)


def _fit(job: Job, corpus: Corpus) -> Model:
    torch.manual_seed(job.seed)
    shape = Layers(
        outlines(corpus.clouds.take(slice(0, None, len(corpus.classes) // 2000 + 1))), (256, 128), DIMENSIONS
    )
    wholeness = Layers(corpus.contexts, (96, 48), 1)
    centres = nn.Linear(DIMENSIONS, corpus.classes.max() + 1, bias=False)
    sizes = np.bincount(corpus.classes)[corpus.classes]
    reach = (np.minimum(1, np.sqrt(COMMON / sizes)) * np.where(corpus.in_diagram, DIAGRAM_WEIGHT, 1)).cumsum()

    def next_batch(random: np.random.Generator) -> list[Tensor]:
        drawings = reach.searchsorted(random.random(BATCH) * reach[-1])
        groups = random.integers(len(corpus.whole), size=2 * BATCH)
        shapes = outlines(varied(corpus.clouds.take(drawings), random))
        parts = shapes, corpus.classes[drawings], corpus.contexts[groups], corpus.whole[groups]
        return list(map(torch.from_numpy, parts))

    def losses(shapes: Tensor, classes: Tensor, contexts: Tensor, whole: Tensor) -> dict[str, Tensor]:
        cosines = functional.normalize(shape(shapes)) @ functional.normalize(centres.weight).T
        return {
            "shape": functional.cross_entropy(SHARPNESS * cosines, classes),
            "wholeness": functional.binary_cross_entropy_with_logits(wholeness(contexts)[:, 0], whole.float()),
        }

    network = nn.ModuleDict({"shape": shape, "wholeness": wholeness, "class_head": centres})
    optimize(job, network, next_batch, losses, STEPS, rate=5e-3)
    return Model(shape.perceptron(), wholeness.perceptron())
