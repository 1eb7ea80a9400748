"""Training the symbol domain's network."""

from collections import Counter
from pathlib import Path

import numpy as np
import rich
import torch
from torch import Tensor
from torch.nn import functional

from inkrec.classifiers.lone import NETWORK_FILE
from inkrec.domains.symbol.catalogue import Catalogue
from inkrec.evaluation.spelling import symbol_class
from inkrec.features.drawings import POINTS
from inkrec.features.lone import CHANNELS, point_channels
from inkrec.training.job import Job
from inkrec.training.optimize import optimize
from inkrec.training.symbol.augment import varied
from inkrec.training.symbol.corpus import Corpus, read_corpus
from inkrec.training.symbol.head import temper
from inkrec.training.symbol.network import SymbolNetwork
from inkrec.training.to_onnx import write_onnx

STEPS = 6250
BATCH = 512
COMMON = 200  # drawings of a class: beyond these, its share of the batches grows as the square root only


def train(job: Job) -> None:
    corpus = read_corpus(job.data)
    network = _fit(job, corpus)
    _save(job.out, network, corpus)
    if corpus.aside.any():
        _report(network, corpus)


def _fit(job: Job, corpus: Corpus) -> SymbolNetwork:
    torch.manual_seed(job.seed)
    network = SymbolNetwork(len(corpus.labels))
    weights = np.minimum(1, np.sqrt(COMMON / np.bincount(corpus.classes)))[corpus.classes] * ~corpus.aside
    reach = weights.cumsum()

    def next_batch(random: np.random.Generator) -> tuple[Tensor, Tensor]:
        rows = reach.searchsorted(random.random(BATCH) * reach[-1], side="right")
        points = point_channels(varied(corpus.clouds.take(rows), random))
        return torch.from_numpy(points), torch.from_numpy(corpus.classes[rows])

    def losses(points: Tensor, classes: Tensor) -> dict[str, Tensor]:
        with torch.autocast("cpu", torch.bfloat16):
            logits = network(points)
        return {"labels": functional.cross_entropy(logits, classes, label_smoothing=0.03)}

    optimize(job, network, next_batch, losses, STEPS, rate=4e-3)
    temper(network, corpus, np.bincount(corpus.classes, weights), job.seed)
    return network


def _save(folder: Path, network: SymbolNetwork, corpus: Corpus) -> None:
    write_onnx(folder / NETWORK_FILE, network, {"points": (torch.zeros(2, POINTS, CHANNELS), {0: "drawings"})})
    symbols = {label: symbol_class(label) for label in corpus.labels}
    counts = Counter(symbols.values())
    shared = {label: symbol for label, symbol in symbols.items() if counts[symbol] > 1}
    Catalogue(corpus.labels, corpus.packages, shared).save(folder)


def _report(network: SymbolNetwork, corpus: Corpus) -> None:
    with torch.no_grad():
        logits = network(torch.from_numpy(point_channels(corpus.clouds.take(corpus.aside)))).numpy()
    ranks = (logits > np.take_along_axis(logits, corpus.classes[corpus.aside, None], axis=1)).sum(axis=1)
    rich.print(f"Of {len(ranks)} drawings set aside: {np.mean(ranks < 1):.1%} right, {np.mean(ranks < 5):.1%} in five")
