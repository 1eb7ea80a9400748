"""The stroke network's evidence pooled over clusters of strokes that surely belong together.

A diagram's symbol may have thirty strokes, most of which cannot see each other. Average linkage joins the sure
ones first, which leaves the parser a few dozen pieces and only the doubtful groupings to decide.
"""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np

from inkrec.classifiers.base import Group, RelationCosts
from inkrec.classifiers.network import NetworkEvidence, membership
from inkrec.ink import Array

SURE = 3.0  # the mean log odds at which two clusters are joined for good
_LARGEST_ODDS = 10.0
_RULED_OUT = 4.8  # label smoothing keeps even an impossible label's cost near 6
_UNRELATED = -20.0
_LEAST_PROBABILITY = 1e-4


class ClusterEvidence:
    """An `Evidence` whose positions are clusters. Each of `fixed` is a cluster that nothing joins."""

    def __init__(self, evidence: NetworkEvidence, fixed: Collection[Group]) -> None:
        self.labels, self.relations, self._evidence = evidence.labels, evidence.relations, evidence
        count = len(evidence.neighbours)
        total, seen = np.zeros((2, count, count), np.float32)
        odds = evidence.pair_logits[:, :, 0].clip(-_LARGEST_ODDS, _LARGEST_ODDS)
        np.put_along_axis(total, evidence.neighbours, odds, axis=1)
        np.put_along_axis(seen, evidence.neighbours, 1, axis=1)
        total, seen = total + total.T, seen + seen.T
        self.clusters = sorted([*fixed, *_average_linkage(total, seen, set(chain.from_iterable(fixed)))])
        self._strokes = membership(self.clusters, count)
        total, seen = (self._strokes @ pairs @ self._strokes.T for pairs in (total, seen))
        self.same_symbol: Array = np.where(seen > 0, total / np.maximum(seen, 1), _UNRELATED)

    def label_costs(self, groups: Sequence[Group]) -> Array:
        logits = self._evidence.stroke_logits[:, : len(self.labels)]
        members = membership(groups, len(self.clusters)) @ self._strokes
        costs = members @ (logits.max(axis=1, keepdims=True) - logits) / members.sum(axis=1, keepdims=True)
        return np.where(costs - costs.min(axis=1, keepdims=True) < _RULED_OUT, costs, np.inf)

    def relation_costs(self, groups: Sequence[Group]) -> RelationCosts:
        """Only the parent's strokes vote: it has one child per relation, but many arrows may share that child."""
        evidence, kinds = self._evidence, len(self.relations)
        members = membership(groups, len(self.clusters)) @ self._strokes
        logits = np.concatenate([evidence.pair_logits[:, :, -kinds:], evidence.stroke_logits[:, None, -kinds:]], axis=1)
        chances = np.exp(logits - logits.max(axis=1, keepdims=True)).transpose(2, 0, 1)
        chances /= chances.sum(axis=2, keepdims=True)
        child = members @ (chances[:, :, :-1].transpose(1, 0, 2) @ members.T[evidence.neighbours]).transpose(1, 0, 2)
        none = chances[:, :, -1] @ members.T
        child *= members @ members.T == 0
        best = np.maximum(np.maximum(child.max(axis=2), none), _LEAST_PROBABILITY)
        link, no_child = (-np.log(np.maximum(r, _LEAST_PROBABILITY)) for r in (child / best[..., None], none / best))
        return RelationCosts(link, no_child, np.zeros(len(groups)))


def _average_linkage(total: Array, seen: Array, left_out: Collection[int]) -> list[Group]:
    """Pairs are tried surest first. Strokes that are not neighbours have no say in an average."""
    margins = total - SURE * seen
    ones, others = np.nonzero(np.triu(margins > 0, 1))
    order = np.argsort(-margins[ones, others], kind="stable")
    cluster_of = [[stroke] for stroke in range(len(total))]
    for one, other in zip(ones[order].tolist(), others[order].tolist(), strict=True):
        kept, joined = cluster_of[one], cluster_of[other]
        if kept is not joined and one not in left_out and other not in left_out and margins[kept[0], joined[0]] > 0:
            margins[kept[0]] += margins[joined[0]]
            margins[:, kept[0]] += margins[:, joined[0]]
            kept += joined
            for stroke in joined:
                cluster_of[stroke] = kept
    return [tuple(sorted(own)) for stroke, own in enumerate(cluster_of) if own[0] == stroke and stroke not in left_out]
