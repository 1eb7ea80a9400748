"""Which strokes lie under a tap, an eraser or a lasso."""

from collections.abc import Mapping

import numpy as np

from inkrec import Stroke
from inkrec.features.primitives.fits import distances
from inkrec.features.resample import resample, resample_by_spacing
from inkrec.ink import Array, Box


def touched(strokes: Mapping[int, Stroke], path: Array, reach: float) -> set[int]:
    """The strokes that come within `reach` of the path."""
    probes = resample_by_spacing(path, reach / 2) @ (1, 1j)
    hit = set()
    for key, stroke in _near(strokes, Stroke(path).box, reach).items():
        if distances(probes, np.concatenate([stroke.xy, stroke.xy[-1:]]) @ (1, 1j)).min() <= reach:
            hit.add(key)
    return hit


def enclosed(strokes: Mapping[int, Stroke], loop: Array) -> set[int]:
    """The strokes that lie mostly inside the loop, by its winding number around their points."""
    corners = resample(loop, 100) @ (1, 1j)
    inside = set()
    for key, stroke in _near(strokes, Stroke(loop).box, 0).items():
        rays = corners - (resample(stroke.xy, 9) @ (1, 1j))[:, None]
        if (abs(np.angle(np.roll(rays, 1, axis=1) * rays.conj()).sum(axis=1)) > np.pi).mean() > 0.6:
            inside.add(key)
    return inside


def _near(strokes: Mapping[int, Stroke], box: Box, margin: float) -> dict[int, Stroke]:
    left, top, right, bottom = box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin
    return {
        key: stroke
        for key, stroke in strokes.items()
        if stroke.box[0] <= right and stroke.box[2] >= left and stroke.box[1] <= bottom and stroke.box[3] >= top
    }
