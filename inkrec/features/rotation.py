"""The angles worth trying when a drawing may have been turned, as unit complex numbers."""

import warnings

import numpy as np

from inkrec.ink import Array

SEARCH_TURNS = np.exp(2j * np.pi * np.arange(36) / 36).astype(np.complex64)
QUARTER_TURNS = SEARCH_TURNS[::9]
START = np.array([[0.92, 0.39], [-0.39, 0.92]])  # off the principal axes, where a symmetric shape would leave ICA stuck


def ica_turn(points: Array) -> complex:
    """The turn that lays the points' independent components along x and y. It is known up to a quarter turn."""
    from sklearn.decomposition import fastica
    from sklearn.exceptions import ConvergenceWarning

    xy = np.column_stack([points.real, points.imag]).astype(float)
    spreads, axes = np.linalg.eigh(xy.T @ xy / len(xy))
    if spreads[0] < 1e-3:  # a dot or a straight line has no second component
        return complex(axes[0, 1], -axes[1, 1])
    scales = np.sqrt(spreads)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # a circle has no best angle
        _, unmixing, _ = fastica(xy @ axes / scales, whiten=False, w_init=START, algorithm="deflation", max_iter=30)
    components = np.array([1, 1j]) @ (axes * scales) @ unmixing.T
    return complex(np.exp(-0.25j * np.angle((components**4).sum())))
