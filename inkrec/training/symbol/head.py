"""The last layer, made fit for ranking.

Training teaches it to tell apart look-alikes by rote, so it ranks a drawing's unlucky twins far too low. Fisher's
linear discriminant over the same features cannot learn by rote. The mean of the two beats both.
"""

import numpy as np
import torch

from inkrec.features.lone import point_channels
from inkrec.ink import Array
from inkrec.training.symbol.augment import varied
from inkrec.training.symbol.corpus import Corpus
from inkrec.training.symbol.network import WIDTH, SymbolNetwork

EXAMPLES = 64  # of each class
SHRINKAGE = 0.1


@torch.no_grad()
def temper(network: SymbolNetwork, corpus: Corpus, shares: Array, seed: int) -> None:
    """`shares` are the classes' shares of the batches, a prior that gives way to the corpus's."""
    features = _features(network, corpus, np.random.default_rng(seed))
    means = features.mean(dim=1)
    within = (features - means[:, None]).flatten(0, 1).T.cov()
    weights = torch.linalg.solve(within + (SHRINKAGE * within.diagonal().mean() + 1e-6) * torch.eye(WIDTH), means.T).T
    head = network.label_head
    weights *= head.weight.std() / weights.std()
    biases = -0.5 * (weights * means).sum(dim=1)
    head.weight.copy_((head.weight + weights) / 2)
    head.bias.copy_((head.bias - torch.tensor(shares).log() + biases) / 2 + torch.tensor(corpus.priors).log())
    head.bias -= head.bias.mean()  # stored at half precision


def _features(network: SymbolNetwork, corpus: Corpus, random: np.random.Generator) -> torch.Tensor:
    """(labels, EXAMPLES, WIDTH)."""
    found = []
    for label in range(len(corpus.labels)):
        rows = np.resize(random.permutation(np.flatnonzero((corpus.classes == label) & ~corpus.aside)), EXAMPLES)
        with torch.autocast("cpu", torch.bfloat16):
            found.append(network.embed(torch.from_numpy(point_channels(varied(corpus.clouds.take(rows), random)))))
    return torch.stack(found).float()
