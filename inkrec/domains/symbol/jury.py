"""The network and DTW as one model. They err on different writers, so together they read more characters."""

from collections.abc import Sequence

import numpy as np

from inkrec.domains.symbol.reader import Model
from inkrec.features.drawings import Drawing
from inkrec.ink import Array

NETWORK_WEIGHT, DTW_WEIGHT = 0.7, 0.45


class Jury:
    def __init__(self, network: Model, dtw: Model) -> None:
        """Both have the same labels, in the same order."""
        self.labels, self._network, self._dtw = network.labels, network, dtw

    def log_probabilities(self, drawings: Sequence[Drawing], allowed: Array | None = None) -> Array:
        scores = NETWORK_WEIGHT * self._network.log_probabilities(drawings, allowed)
        scores = scores + DTW_WEIGHT * self._dtw.log_probabilities(drawings, allowed)
        scores -= scores.max(axis=1, keepdims=True)
        return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
