"""The network for lone symbols under ONNX Runtime, with the interface of `isolated.SymbolModel`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from inkrec.classifiers.runtime import open_session
from inkrec.features.drawings import Drawing, sample
from inkrec.features.lone import point_channels
from inkrec.ink import Array, InkError

NETWORK_FILE = "symbols.onnx"


class LoneNetwork:
    def __init__(self, folder: Path, labels: Sequence[str]) -> None:
        self.labels = tuple(labels)
        self._session = open_session(folder / NETWORK_FILE)
        if self._session.get_outputs()[0].shape[-1] != len(labels):
            raise InkError(f"{folder / NETWORK_FILE}: not the network that this folder's labels belong to")

    def log_probabilities(self, drawings: Sequence[Drawing], allowed: Array | None = None) -> Array:
        """(drawings, labels). `allowed` is a mask over `labels`, not all false; the others get minus infinity."""
        logits = self._session.run(None, {"points": point_channels(sample(drawings, directed=True))})[0]
        if allowed is not None:
            logits = np.where(allowed, logits, -np.inf)
        logits = logits - logits.max(axis=1, keepdims=True)
        return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
