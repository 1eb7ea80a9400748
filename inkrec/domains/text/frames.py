"""What the network reads and writes: frames of point features in, a score for each character out."""

import string

import numpy as np

from inkrec.features.points import FEATURE_NAMES, Trace, trace_features
from inkrec.ink import Array

POINTS_A_FRAME = 6
FRAME_SIZE = POINTS_A_FRAME * len(FEATURE_NAMES)
BLANK = 0  # CTC's "no new character here"; the character at position i of `CHARACTERS` is class i + 1
CHARACTERS = " " + string.ascii_letters + string.digits + string.punctuation

_GAINS = np.array([{"linearity": 30, "curliness": 1.5}.get(name, 1) for name in FEATURE_NAMES], np.float32)
_LIMIT = 4


def frames_of(trace: Trace) -> Array:
    """(frames, FRAME_SIZE). A last frame of padding leaves room for a final dot's label."""
    frames = np.zeros((-(-len(trace.xy) // POINTS_A_FRAME) + 1, FRAME_SIZE), np.float32)
    frames.reshape(-1, len(FEATURE_NAMES))[: len(trace.xy)] = (trace_features(trace) * _GAINS).clip(-_LIMIT, _LIMIT)
    return frames


def classes_of(text: str) -> list[int]:
    return [CHARACTERS.index(character) + 1 for character in text]
