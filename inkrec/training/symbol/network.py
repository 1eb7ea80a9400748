"""A network for lone symbols: convolutions along the pen's path, and over a map of where the ink runs which way."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from inkrec.features.lone import CHANNELS

MAP_CELLS = 16
MAP_REACH = 1.8  # in radii of the drawing
MAP_CHANNELS = 8
WIDTH = 256


class Convolution(nn.Linear):
    """A 2-D convolution and its ReLU. The kernel is kept as a matrix, which is what Muon optimizes."""

    def __init__(self, before: int, after: int, size: tuple[int, int], stride: int, padding: tuple[int, int]) -> None:
        super().__init__(before * size[0] * size[1], after)
        self.size, self.stride, self.padding = size, stride, padding
        nn.init.kaiming_normal_(self.weight)

    def forward(self, maps: Tensor) -> Tensor:
        kernel = self.weight.reshape(self.out_features, *self.size, -1).permute(0, 3, 1, 2)
        return functional.conv2d(maps, kernel, self.bias, self.stride, self.padding).relu_()


class SymbolNetwork(nn.Module):
    def __init__(self, labels: int) -> None:
        super().__init__()
        self.along_path = nn.Sequential(
            Convolution(CHANNELS, 48, (1, 4), 2, (0, 1)),
            Convolution(48, 96, (1, 4), 2, (0, 1)),
            Convolution(96, 96, (1, 3), 1, (0, 1)),
            Convolution(96, 128, (1, 4), 2, (0, 1)),
            Convolution(128, 128, (1, 4), 2, (0, 1)),
        )
        self.over_map = nn.Sequential(
            Convolution(MAP_CHANNELS, 48, (4, 4), 2, (1, 1)),
            Convolution(48, 96, (3, 3), 2, (1, 1)),
            Convolution(96, 96, (3, 3), 1, (1, 1)),
            Convolution(96, 160, (3, 3), 1, (0, 0)),
        )
        self.join = nn.Sequential(nn.Linear(4 * 128 + 4 * 160, WIDTH), nn.LayerNorm(WIDTH))
        self.mix = nn.Sequential(nn.Linear(WIDTH, 384), nn.ReLU(), nn.Linear(384, WIDTH))
        self.label_head = nn.Linear(WIDTH, labels)

    def forward(self, points: Tensor) -> Tensor:
        return self.label_head(self.embed(points)).float()

    def embed(self, points: Tensor) -> Tensor:
        path = self.along_path(points[:, None].permute(0, 3, 1, 2))
        maps = self.over_map(_ink_maps(points).permute(0, 3, 1, 2))
        joined = self.join(torch.cat([part.permute(0, 2, 3, 1).flatten(1) for part in (path, maps)], dim=1))
        return joined + self.mix(joined)


def _ink_maps(points: Tensor) -> Tensor:
    """(drawings, rows, columns, channels): ink in four orientations, all ink, bends, and stroke ends."""
    x, y, cosine, sine, bend, turn, start, end, _, length = points.transpose(1, 2).contiguous().unbind(1)
    cells = (torch.stack([x, y], dim=1) / MAP_REACH).clamp(-1, 1).add(1) * ((MAP_CELLS - 1) / 2)
    columns, rows = (1 - (cells[:, :, None] - torch.arange(MAP_CELLS)[:, None]).abs() / 1.25).relu().unbind(1)
    level, rising = cosine * cosine - sine * sine, 2 * cosine * sine
    # Points lie further apart on a long drawing, so each stands for more ink.
    ink = 0.6 * (0.7 * length.clamp(max=2)).exp()
    inked = torch.stack([level, rising, -level, -rising], dim=1).relu() * ink[:, None]
    amounts = torch.cat([inked, torch.stack([0.5 * ink, -bend, 0.5 * turn.abs(), start + end], dim=1)], dim=1)
    if torch.is_autocast_enabled("cpu"):
        columns, amounts = columns.bfloat16(), amounts.bfloat16()
    maps = rows @ (columns[:, :, None] * amounts[:, None]).flatten(1, 2).transpose(1, 2)
    return (2 * (0.6 * maps).tanh()).unflatten(2, (MAP_CELLS, MAP_CHANNELS))
