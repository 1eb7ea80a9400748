"""Training a stroke network on any notation's examples, and writing it as a model folder."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from inkrec.classifiers.network import CONTEXT_FILE, DESCRIPTION_FILE, FORMAT_VERSION, SHAPE_FILE
from inkrec.features.strokes import PATH_POINTS, PLACE_SIZE, SHAPE_CHANNELS
from inkrec.files import write_atomically
from inkrec.training.batches import Batch, Example, pack
from inkrec.training.job import Job
from inkrec.training.network import Architecture, StrokeNetwork
from inkrec.training.optimize import optimize
from inkrec.training.to_onnx import write_onnx

_IMPOSSIBLE = -1e4


@dataclass(frozen=True)
class Recipe:
    labels: Sequence[str]
    relations: Sequence[str]
    examples: Callable[[np.random.Generator, int], Sequence[Example]]  # fresh ones, about this many strokes in all
    steps: int
    architecture: Architecture = Architecture()
    rows: int = 16
    row_size: int = 64  # the most strokes that an example may have
    averaged: float = 0.0  # the last share of the run whose weights are averaged


def train_stroke_model(job: Job, recipe: Recipe) -> None:
    torch.manual_seed(job.seed)
    network = StrokeNetwork(recipe.architecture, len(recipe.labels), len(recipe.relations))

    def next_batch(random: np.random.Generator) -> list[Tensor]:
        examples = recipe.examples(random, recipe.rows * recipe.row_size)
        longest_first = sorted(examples, key=lambda example: -len(example.paths))
        neighbours, from_ends = recipe.architecture.neighbours, recipe.architecture.from_ends
        batch = pack(longest_first, recipe.rows, recipe.row_size, neighbours, len(recipe.relations), from_ends)
        return [torch.from_numpy(array) for array in batch]

    def batch_losses(*tensors: Tensor) -> dict[str, Tensor]:
        batch = Batch(*tensors)
        with torch.autocast("cpu", torch.bfloat16):
            stroke_logits, pair_logits = network(batch.shapes, batch.places, batch.neighbours, batch.barred)
        return losses(stroke_logits, pair_logits, batch)

    optimize(job, network, next_batch, batch_losses, recipe.steps, averaged=recipe.averaged)
    write_stroke_model(job, network, recipe)


def losses(stroke_logits: Tensor, pair_logits: Tensor, batch: Batch) -> dict[str, Tensor]:
    """A link is right if it reaches any stroke of the true symbol, so its probability is summed over them."""
    relations = batch.has_child.shape[2]
    label_logits, root, no_child = stroke_logits.split([stroke_logits.shape[2] - 1 - relations, 1, relations], dim=2)
    same, parent, child = (pair_logits + batch.barred[..., None]).split([1, relations, relations], dim=3)
    present = batch.labels >= 0
    kinds = torch.arange(relations)

    label = functional.cross_entropy(
        label_logits.flatten(0, 1), batch.labels.flatten(), ignore_index=-1, label_smoothing=0.02
    )
    grouping = functional.binary_cross_entropy_with_logits(same[..., 0], 1.0 * batch.same, reduction="none")
    parents = _choice_loss(
        torch.cat([parent.flatten(2), root], dim=2),
        torch.cat([(batch.parent[..., None] == kinds).flatten(2), ~batch.has_parent[..., None]], dim=2),
    )
    children = _choice_loss(
        torch.cat([child, no_child[:, :, None]], dim=2),
        torch.cat([batch.child[..., None] == kinds, ~batch.has_child[:, :, None]], dim=2),
    )
    per_stroke = {"grouping": 0.5 * grouping.sum(dim=2), "parent": 0.7 * parents, "child": 0.4 * children.sum(dim=2)}
    return {"label": label} | {name: (loss * present).sum() / present.sum() for name, loss in per_stroke.items()}


def _choice_loss(logits: Tensor, right: Tensor) -> Tensor:
    """The cost of the right choices along axis 2, or zero where none of them is among the neighbours."""
    return (logits.logsumexp(dim=2) - logits.masked_fill(~right, _IMPOSSIBLE).logsumexp(dim=2)) * right.any(dim=2)


def write_stroke_model(job: Job, network: StrokeNetwork, recipe: Recipe) -> None:
    count, near = 7, 5  # any sizes serve to trace the graphs
    write_onnx(
        job.out / SHAPE_FILE,
        network.shape,
        {"shapes": (torch.zeros(count, PATH_POINTS, SHAPE_CHANNELS), {0: "strokes"})},
    )
    write_onnx(
        job.out / CONTEXT_FILE,
        network.context,
        {
            "encoded": (torch.zeros(1, count, recipe.architecture.width), {1: "strokes"}),
            "places": (torch.zeros(1, count, PLACE_SIZE), {1: "strokes"}),
            "neighbours": (torch.arange(near).repeat(1, count, 1), {1: "strokes", 2: "neighbours"}),
        },
    )
    description = {
        "version": FORMAT_VERSION,
        "domain": job.domain,
        "neighbours": recipe.architecture.neighbours,
        "from_ends": recipe.architecture.from_ends,
        "relations": list(recipe.relations),
        "labels": list(recipe.labels),
    }
    write_atomically(job.out / DESCRIPTION_FILE, json.dumps(description).encode())
