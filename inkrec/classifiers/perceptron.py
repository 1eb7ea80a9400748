"""A small multilayer perceptron: fitted with scikit-learn, kept as plain arrays and evaluated in numpy."""

import warnings
from dataclasses import dataclass

import numpy as np

from inkrec.ink import Array

HIDDEN = (128, 64)
SCHEDULE = ((3e-3, 0.6), (6e-4, 0.3), (1e-4, 0.1))  # learning rates, and their shares of the epochs
BATCH = 512


@dataclass(frozen=True)
class Perceptron:
    """Each layer's last row is its bias."""

    first: Array
    second: Array
    last: Array

    @classmethod
    def fit(cls, features: Array, targets: Array, classes: int, epochs: int, seed: int, decay: float) -> "Perceptron":
        """A class that never occurs among `targets` gets a very low logit."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        mean, spread = features.mean(axis=0), features.std(axis=0) + 0.05
        features = (features - mean) / spread
        model = MLPClassifier(
            HIDDEN, alpha=decay, batch_size=min(BATCH, len(targets)), random_state=seed, warm_start=True
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for rate, share in SCHEDULE:
                model.set_params(learning_rate_init=rate, max_iter=max(1, round(share * epochs))).fit(features, targets)
        first, second, output = map(np.vstack, zip(model.coefs_, model.intercepts_, strict=True))
        first[:-1] /= spread[:, None]
        first[-1] -= mean @ first[:-1]
        last = np.zeros((len(output), classes), np.float32)
        last[-1] = -30
        last[:, model.classes_] = 0
        last[:, model.classes_[-output.shape[1] :]] = output  # of two classes, only the second has a logit
        return cls(first, second, last)

    def logits(self, features: Array) -> Array:
        for layer in (self.first, self.second):
            features = features @ layer[:-1]
            features += layer[-1]
            np.maximum(features, 0, out=features)
        return features @ self.last[:-1] + self.last[-1]

    def log_odds(self, features: Array) -> Array:
        """Of each further class against the first."""
        logits = self.logits(features)
        return logits[..., 1:] - logits[..., :1]
