"""The stroke network: a transformer over strokes whose attention is steered by the geometry of stroke pairs.

Each stroke attends to its nearest neighbours only, so the cost grows linearly with the ink. Nothing here is
particular to a notation: the labels and relations are whatever the training examples name.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from inkrec.features.strokes import SHAPE_CHANNELS

PAIR_FEATURES = 56
SIZE_FEATURES = 6
MAP_CELLS = 6


@dataclass(frozen=True)
class Architecture:
    width: int = 192
    pair_width: int = 48
    layers: int = 6
    heads: int = 4
    neighbours: int = 24
    from_ends: bool = False  # a stroke's neighbours are sought around its ends


class ShapeEncoder(nn.Module):
    """One stroke's points to a vector. It sees neither size nor context, so its output can be cached."""

    def __init__(self, width: int) -> None:
        super().__init__()
        # Strided convolutions, written as matrix products because those are faster on a CPU in bfloat16.
        self.convolutions = nn.ModuleList(
            nn.Linear(4 * before, after) for before, after in ((SHAPE_CHANNELS, 48), (48, 96), (96, 128))
        )
        self.from_path = nn.Linear(4 * 128, 256)
        self.from_map = nn.Linear(4 * MAP_CELLS**2, 256)
        self.out = nn.Linear(256, width)

    def forward(self, shapes: Tensor) -> Tensor:
        path = shapes
        for convolution in self.convolutions:
            padded = functional.pad(path, (0, 0, 1, 1))
            pairs = padded.reshape(-1, padded.shape[1] // 2, 2 * padded.shape[2])
            path = functional.silu(convolution(torch.cat([pairs[:, :-1], pairs[:, 1:]], dim=2)))
        return self.out(functional.silu(self.from_path(path.flatten(1)) + self.from_map(_orientation_map(shapes))))


class Layer(nn.Module):
    def __init__(self, architecture: Architecture, updates_pairs: bool) -> None:
        super().__init__()
        width, pair_width, self.heads = architecture.width, architecture.pair_width, architecture.heads
        self.attention_norm, self.feed_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.query_key_value = nn.Linear(width, 3 * width, bias=False)
        self.pair_bias = nn.Linear(pair_width, self.heads, bias=False)
        self.attention_out = nn.Linear(width + self.heads * pair_width, width)
        self.feed = nn.Sequential(nn.Linear(width, 3 * width), nn.SiLU(), nn.Linear(3 * width, width))
        self.pair_update = PairUpdate(width, pair_width) if updates_pairs else None

    def forward(self, strokes: Tensor, pairs: Tensor, neighbours: Tensor, barred: Tensor) -> tuple[Tensor, Tensor]:
        inks, count, _ = strokes.shape
        projected = self.query_key_value(self.attention_norm(strokes)).reshape(inks, count, 3, self.heads, -1)
        query, key, value = projected.permute(2, 0, 3, 1, 4).unbind(0)
        index = neighbours[:, None].expand(-1, self.heads, -1, -1)
        matches = query @ key.transpose(2, 3)
        logits = matches.gather(3, index) * query.shape[3] ** -0.5 + self.pair_bias(pairs).permute(0, 3, 1, 2)
        weights = (logits + barred[:, None]).softmax(dim=3).to(value.dtype)
        seen = (torch.zeros_like(matches).scatter(3, index, weights) @ value).transpose(1, 2)
        seen_pairs = weights.transpose(1, 2) @ pairs
        strokes = strokes + self.attention_out(torch.cat([seen.flatten(2), seen_pairs.flatten(2)], dim=2))
        strokes = strokes + self.feed(self.feed_norm(strokes))
        if self.pair_update is not None:
            pairs = self.pair_update(strokes, pairs, neighbours)
        return strokes, pairs


class PairUpdate(nn.Module):
    def __init__(self, width: int, pair_width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.from_strokes = nn.Linear(width, 2 * pair_width)
        self.from_pair = nn.Linear(pair_width, pair_width, bias=False)
        self.out = nn.Linear(pair_width, pair_width, bias=False)

    def forward(self, strokes: Tensor, pairs: Tensor, neighbours: Tensor) -> Tensor:
        own, other = self.from_strokes(self.norm(strokes)).chunk(2, dim=2)
        return pairs + self.out(functional.silu(self.from_pair(pairs) + own[:, :, None] + _of(other, neighbours)))


class ContextNetwork(nn.Module):
    """Encoded shapes and their places to logits.

    Per stroke: one per label, one for having no parent, one per relation for having no such child.
    Per stroke and neighbour: same symbol, then per relation "is my parent", then per relation "is my child".
    """

    def __init__(self, architecture: Architecture, labels: int, relations: int) -> None:
        super().__init__()
        width, pair_width = architecture.width, architecture.pair_width
        self.from_size = nn.Linear(SIZE_FEATURES, width)
        self.from_geometry = nn.Sequential(
            nn.Linear(PAIR_FEATURES, pair_width), nn.SiLU(), nn.Linear(pair_width, pair_width)
        )
        self.layers = nn.ModuleList(
            Layer(architecture, updates_pairs=depth % 2 == 0 or depth == architecture.layers - 1)
            for depth in range(architecture.layers)
        )
        self.norm = nn.LayerNorm(width)
        self.stroke_head = nn.Linear(width, labels + 1 + relations)
        self.pair_head = nn.Linear(pair_width, 1 + 2 * relations)

    def forward(
        self, encoded: Tensor, places: Tensor, neighbours: Tensor, barred: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """`barred` is very negative for a neighbour from another ink packed into the same row."""
        barred = torch.zeros_like(neighbours, dtype=torch.float32) if barred is None else barred
        strokes = encoded.float() + self.from_size(_size_features(places))
        pairs = self.from_geometry(_pair_features(places, neighbours))
        for layer in self.layers:
            strokes, pairs = layer(strokes, pairs, neighbours, barred)
        return self.stroke_head(self.norm(strokes)).float(), self.pair_head(pairs).float()


class StrokeNetwork(nn.Module):
    def __init__(self, architecture: Architecture, labels: int, relations: int) -> None:
        super().__init__()
        self.shape = ShapeEncoder(architecture.width)
        self.context = ContextNetwork(architecture, labels, relations)

    def forward(self, shapes: Tensor, places: Tensor, neighbours: Tensor, barred: Tensor) -> tuple[Tensor, Tensor]:
        encoded = self.shape(shapes.flatten(0, 1)).unflatten(0, shapes.shape[:2])
        return self.context(encoded, places, neighbours, barred)


def _of(values: Tensor, neighbours: Tensor) -> Tensor:
    """(inks, strokes, neighbours, features): each neighbour's row of `values`."""
    starts = torch.arange(values.shape[0])[:, None, None] * values.shape[1]
    return functional.embedding(neighbours + starts, values.flatten(0, 1))


def _squash(values: Tensor) -> Tensor:
    """Fine near zero and bounded far away."""
    return 3 * values / (1 + values.abs())


def _orientation_map(shapes: Tensor) -> Tensor:
    """How much of the stroke runs in each of four orientations through each cell of a grid over its box."""
    centres = torch.linspace(-1, 1, MAP_CELLS)
    columns, rows = (1 - (shapes[..., :2, None] - centres).abs() * (MAP_CELLS - 1) / 2).relu().unbind(2)
    cosine, sine = shapes[..., 2], shapes[..., 3]
    doubled = torch.stack([cosine * cosine - sine * sine, 2 * cosine * sine], dim=2)
    orientations = torch.cat([doubled, -doubled], dim=2).relu()
    amounts = rows.transpose(1, 2) @ (columns[..., None] * orientations[:, :, None]).flatten(2)
    return _squash(amounts.flatten(1))


def _size_features(places: Tensor) -> Tensor:
    extent = places[..., 2:4] - places[..., :2]
    sizes = torch.cat([extent, extent.amax(dim=2, keepdim=True)], dim=2)
    return torch.cat([(sizes + 0.03).log(), _squash(sizes) - 1], dim=2)


def _pair_features(places: Tensor, neighbours: Tensor) -> Tensor:
    low, high, points = places[..., :2], places[..., 2:4], places[..., 4:].unflatten(2, (-1, 2))
    centre, mass, start, end = (low + high) / 2, points.mean(dim=2), points[:, :, 0], points[:, :, -1]
    mine = torch.cat([low, high, centre, low, high, mass, start, end, start, end], dim=2)
    theirs = torch.cat([low, high, centre, high, low, mass, start, end, end, start], dim=2)
    offsets = _of(theirs, neighbours) - mine[:, :, None]

    across, down = (
        _of(axis, neighbours)[:, :, :, None] - axis[:, :, None, :, None] for axis in (points[..., 0], points[..., 1])
    )
    least = (across * across + down * down).flatten(3).amin(dim=3, keepdim=True).sqrt()
    distances = torch.cat([offsets, least], dim=3)

    own_extent = (high - low + 0.05)[:, :, None]
    other_extent = _of(high - low + 0.05, neighbours)
    pair_scale = torch.maximum(own_extent, other_extent).amax(dim=3, keepdim=True)
    in_own_box = offsets[..., :4] / torch.cat([own_extent, own_extent], dim=3)
    later = (neighbours - torch.arange(neighbours.shape[1])[:, None]).clamp(-3, 3)
    return torch.cat(
        [
            _squash(torch.cat([distances, 2 * distances / pair_scale, in_own_box, 8 * least], dim=3)),
            (other_extent / own_extent).log(),
            (later[..., None] == torch.arange(-3, 4)).float(),
        ],
        dim=3,
    )
