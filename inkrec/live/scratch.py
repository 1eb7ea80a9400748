"""The scratch-out gesture: a stroke that sweeps back and forth over earlier ink."""

from collections.abc import Mapping

import numpy as np

from inkrec.features.resample import arc_lengths, resample
from inkrec.ink import Stroke


def scratched_out(scratch: Stroke, strokes: Mapping[int, Stroke]) -> list[int]:
    """The ids of the strokes that `scratch` erases; none if it is ordinary writing."""
    low, high = np.array(scratch.box).reshape(2, 2)
    if arc_lengths(scratch.xy)[-1] <= 6 * np.hypot(*(high - low)):
        return []
    paths = {stroke_id: resample(stroke.xy, 16) for stroke_id, stroke in strokes.items()}
    return [i for i, path in paths.items() if ((low <= path) & (path <= high)).all(axis=1).mean() > 0.6]
