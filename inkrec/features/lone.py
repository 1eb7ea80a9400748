"""What the network for lone symbols sees."""

import numpy as np

from inkrec.features.drawings import Clouds, stretch
from inkrec.ink import Array

CHANNELS = 10


def point_channels(clouds: Clouds) -> Array:
    """(drawings, points, CHANNELS): place, heading, bend, stroke start and end, and the drawing's aspect and length."""
    even = stretch(clouds)
    channels = np.zeros((*clouds.points.shape, CHANNELS), np.float32)
    channels[..., 0], channels[..., 1] = even.points.real, even.points.imag
    channels[..., 2], channels[..., 3] = even.tangents.real, even.tangents.imag
    lifts = clouds.strokes[:, 1:] != clouds.strokes[:, :-1]
    bends = np.where(lifts, 0, even.tangents[:, 1:] * even.tangents[:, :-1].conj() - 1)
    channels[:, 1:, 4], channels[:, 1:, 5] = bends.real, 2 * bends.imag
    channels[:, 0, 6] = channels[:, -1, 7] = 2
    channels[:, 1:, 6] = channels[:, :-1, 7] = 2 * lifts
    width, height = (clouds.points.real**2).mean(axis=1), (clouds.points.imag**2).mean(axis=1)
    channels[..., 8] = 0.3 * np.log((width + 0.01) / (height + 0.01))[:, None]
    channels[..., 9] = np.log1p(clouds.length)[:, None] - 2
    return channels
