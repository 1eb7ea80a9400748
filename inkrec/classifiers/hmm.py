"""Left-right hidden Markov models with Gaussian states: Baum-Welch to fit, one Viterbi pass over all to score."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from inkrec.features.drawings import POINTS, Clouds
from inkrec.features.points import FEATURE_NAMES, Trace, trace_features
from inkrec.ink import Array

LENGTH = POINTS // 2
STATES = 10
ROUNDS = 3
VARIANCE_FLOOR = 0.15
PRIOR_FRAMES = 2.0  # imagined frames that hold each state at its first estimate, so unvisited states stay finite

# Point features that say something about a lone symbol, each with a factor that brings its spread near 1.
LOCAL_FEATURES = {"curvature_cos": 2.0, "curvature_sin": 2.2, "aspect": 1.5, "curliness": 2.5} | {
    name: 2.0 for name in FEATURE_NAMES if name.startswith("context")
}
COLUMNS = [FEATURE_NAMES.index(name) for name in LOCAL_FEATURES]
FACTORS = np.array([1.5] * 4 + list(LOCAL_FEATURES.values()), np.float32)


def observations(clouds: Clouds) -> Array:
    """(drawings, LENGTH, features): position, direction and `LOCAL_FEATURES`."""
    points, tangents = clouds.points[:, ::2], clouds.tangents[:, ::2]
    plain = np.stack([points.real, points.imag, tangents.real, tangents.imag], axis=-1)
    never = np.zeros(LENGTH, bool)
    local = [
        trace_features(Trace(xy, never, strokes, never, never, min(length, 20) / LENGTH))[:, COLUMNS]
        for xy, strokes, length in zip(plain[..., :2], clouds.strokes[:, ::2], clouds.length, strict=True)
    ]
    return np.concatenate([plain, local], axis=-1) * FACTORS


@dataclass(frozen=True)
class Hmm:
    """One model for each style. A state either stays or steps to the next."""

    means: Array  # (styles, STATES, features)
    variances: Array
    steps: Array  # (styles, STATES - 1): the probability of moving on

    outline_weight: ClassVar[float] = 3.5

    @classmethod
    def fit(cls, styles: Iterable[Clouds]) -> "Hmm":
        fitted = [_baum_welch(observations(clouds)) for clouds in styles]
        return cls(*(np.array(values, np.float32) for values in zip(*fitted, strict=True)))

    def scores(self, clouds: Clouds, rough: Array) -> Array:
        return 0.025 * np.array([self.log_likelihoods(frames) for frames in observations(clouds)])

    def log_likelihoods(self, frames: Array) -> Array:
        """The log probability of the frames and their best path, under every model at once."""
        gaussians, stay, step = self._tables
        emitted = np.concatenate([frames, frames**2, np.ones_like(frames[:, :1])], axis=1) @ gaussians
        emitted = emitted.reshape(len(frames), STATES, -1)
        best = np.full_like(emitted[0], -np.inf)
        best[0] = emitted[0, 0]
        for frame in emitted[1:]:
            arriving = best[:-1] + step
            best[:-1] += stay
            np.maximum(best[1:], arriving, out=best[1:])
            best += frame
        return best.max(axis=0)

    @cached_property
    def _tables(self) -> tuple[Array, Array, Array]:
        """A log Gaussian is linear in a frame and its square, so one product gives all states of all models."""
        constant = (self.means**2 / self.variances + np.log(2 * np.pi * self.variances)).sum(axis=-1, keepdims=True)
        gaussians = np.concatenate([self.means / self.variances, -0.5 / self.variances, -0.5 * constant], axis=-1)
        steps = np.ascontiguousarray(self.steps.T)
        return gaussians.T.reshape(gaussians.shape[-1], -1), np.log1p(-steps), np.log(steps)


def left_right(means: Array, variances: Array, steps: Array, **settings: Any) -> Any:
    """One style's parameters as an hmmlearn model."""
    from hmmlearn.hmm import GaussianHMM

    model = GaussianHMM(STATES, "diag", init_params="", params="tmc", **settings)
    steps = steps.astype(float)
    model.startprob_ = np.eye(STATES)[0]
    model.transmat_ = np.diag(np.append(1 - steps, 1)) + np.diag(steps, 1)
    model.means_, model.covars_ = means.astype(float), variances.astype(float)
    return model


def _baum_welch(samples: Array) -> tuple[Array, Array, Array]:
    """Start from equal segments. The samples of one style all have LENGTH frames."""
    segments = np.array_split(samples.astype(float), STATES, axis=1)
    means = np.array([segment.mean(axis=(0, 1)) for segment in segments])
    variances = np.array([segment.var(axis=(0, 1)) for segment in segments]) + VARIANCE_FLOOR
    model = left_right(
        means,
        variances,
        np.full(STATES - 1, STATES / LENGTH),
        means_prior=means,
        means_weight=PRIOR_FRAMES,
        covars_prior=PRIOR_FRAMES * variances,
        covars_weight=PRIOR_FRAMES + 1,
        transmat_prior=PRIOR_FRAMES,
        n_iter=1,
    )
    frames = samples.reshape(-1, samples.shape[-1]).astype(float)
    for _ in range(ROUNDS):  # one at a time, because hmmlearn floors variances only at the start
        model.fit(frames, [LENGTH] * len(samples))
        model.covars_ = variances = np.diagonal(model.covars_, axis1=1, axis2=2) + VARIANCE_FLOOR
    return model.means_, variances, np.diagonal(model.transmat_, 1).clip(0.02, 0.98)
