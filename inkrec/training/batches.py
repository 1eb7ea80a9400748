"""Labelled examples packed into arrays of one fixed shape for the stroke network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inkrec.features.resample import ink_scale
from inkrec.features.strokes import PATH_POINTS, PLACE_SIZE, nearest, neighbour_distances, path_boxes, places, shapes
from inkrec.ink import Array

_FAR = 1e4


@dataclass(frozen=True)
class Example:
    """One labelled ink. Labels and relations are positions in the model's lists."""

    paths: Array  # (strokes, PATH_POINTS, 2), in writing order
    symbol_of: Array  # (strokes,): the symbol that each stroke belongs to
    labels: Array  # (symbols,)
    links: Array  # (links, 3): parent symbol, relation, child symbol


class Batch(NamedTuple):
    """Every array starts with (rows, strokes); a row holds several inks that cannot see each other."""

    shapes: Array
    places: Array
    neighbours: Array
    barred: Array
    labels: Array  # -1 where the row is not filled
    same: Array  # per neighbour: in the same symbol
    parent: Array  # per neighbour: the relation by which it is this stroke's parent, or -1
    child: Array  # per neighbour: the relation by which it is this stroke's child, or -1
    has_parent: Array
    has_child: Array  # per relation


def pack(
    examples: Sequence[Example], rows: int, row_size: int, neighbours: int, relations: int, from_ends: bool = False
) -> Batch:
    """Fill the rows first-fit, in the order given. Examples that find no room are left out."""
    paths = np.zeros((rows, row_size, PATH_POINTS, 2))
    place = np.zeros((rows, row_size, PLACE_SIZE), np.float32)
    ink_of, labels = np.full((2, rows, row_size), -1)
    symbol_of = np.full((rows, row_size), row_size)
    link = np.full((rows, row_size + 1, row_size + 1), -1, np.int8)
    filled = [0] * rows
    for number, example in enumerate(examples):
        size = len(example.paths)
        row = next((row for row in range(rows) if filled[row] + size <= row_size), None)
        if row is None:
            continue
        start = filled[row]
        filled[row] += size
        span = row, slice(start, start + size)
        boxes = path_boxes(example.paths)
        paths[span], place[span] = example.paths, places(example.paths, boxes, ink_scale(boxes))
        ink_of[span], labels[span], symbol_of[span] = (
            number,
            example.labels[example.symbol_of],
            example.symbol_of + start,
        )
        link[row, example.links[:, 0] + start, example.links[:, 2] + start] = example.links[:, 1]

    foreign = ink_of[:, :, None] != ink_of[:, None, :]
    near = nearest(neighbour_distances(place, from_ends) + np.float32(_FAR) * foreign, neighbours)
    row_of = np.arange(rows)[:, None, None]
    own, other = symbol_of[:, :, None], symbol_of[row_of, near]
    children = link[row_of[:, 0], symbol_of]
    return Batch(
        shapes=shapes(paths.reshape(-1, PATH_POINTS, 2)).reshape(rows, row_size, PATH_POINTS, -1),
        places=place,
        neighbours=near,
        barred=np.take_along_axis(foreign, near, axis=2) * np.float32(-_FAR),
        labels=labels,
        same=own == other,
        parent=link[row_of, other, own],
        child=link[row_of, own, other],
        has_parent=link.max(axis=1)[row_of[:, 0], symbol_of] >= 0,
        has_child=np.stack([(children == relation).any(axis=2) for relation in range(relations)], axis=2),
    )
