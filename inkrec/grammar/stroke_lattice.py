"""From a classifier's evidence to a lattice whose pieces are whole strokes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from inkrec.classifiers.base import Evidence, Group
from inkrec.features.resample import ink_scale
from inkrec.grammar.lattice import Grouping, Lattice, Piece
from inkrec.ink import Array, Stroke, enclosing

_REACH = 1.5  # in units of the ink's scale


@dataclass(frozen=True)
class Pruning:
    """Which rivals enter the lattice, and how much each kind of evidence counts beside the labels'."""

    grouping_weight: float = 0.7
    relation_weight: float = 1.0
    worst_grouping: float = 6.0
    worst_link: float = 7.0
    labels: int = 6  # per grouping
    parents: int = 6  # per grouping


def stroke_lattice(
    strokes: Sequence[Stroke],
    evidence: Evidence,
    pins: Mapping[Group, str | None],
    alphabet: Collection[str] | None = None,
    pruning: Pruning | None = None,
) -> Lattice:
    """A pinned group has no rival, and no other label if it is given one."""
    pruning = pruning or Pruning()
    odds = np.array(evidence.same_symbol, dtype=np.float64)
    np.fill_diagonal(odds, 0)
    for group in pins:
        odds[group, :] = odds[:, group] = -np.inf
    group_costs = _groups(odds, pruning.worst_grouping / pruning.grouping_weight)
    pinned = {stroke for group in pins for stroke in group}
    group_costs = {group: cost for group, cost in group_costs.items() if group[0] not in pinned} | dict.fromkeys(
        pins, 0.0
    )
    groups = list(group_costs)

    names = evidence.labels
    label_costs = evidence.label_costs(groups)
    if alphabet is not None:
        label_costs = np.where([name in alphabet for name in names], label_costs, np.inf)
        label_costs -= _unavoidable(label_costs.min(axis=1), groups)[:, None]
    ranked = np.argsort(label_costs, axis=1, kind="stable")[:, : pruning.labels]
    groupings = []
    for group, numbers, costs in zip(
        groups, ranked.tolist(), np.take_along_axis(label_costs, ranked, 1).tolist(), strict=True
    ):
        base = pruning.grouping_weight * group_costs[group]
        labels = {names[n]: base + cost for n, cost in zip(numbers, costs, strict=True) if cost < np.inf}
        pinned_label = pins.get(group)
        start, end = strokes[group[0]].xy[0].tolist(), strokes[group[-1]].xy[-1].tolist()
        groupings.append(
            Grouping(
                sum(1 << stroke for stroke in group),
                {pinned_label: 0.0} if pinned_label else labels,
                enclosing(strokes[stroke].box for stroke in group),
                (start[0], start[1]),
                (end[0], end[1]),
            )
        )

    link, no_child, root = (pruning.relation_weight * costs for costs in evidence.relation_costs(groups))
    return Lattice(
        [Piece(stroke) for stroke in range(len(strokes))],
        groupings,
        _REACH * ink_scale(np.array([stroke.box for stroke in strokes])),
        _likely_links(link, evidence.relations, groupings, pruning),
        dict(zip(evidence.relations, no_child.tolist(), strict=True)),
        root.tolist(),
    )


def _groups(odds: Array, worst: float) -> dict[Group, float]:
    """Likely groups and their costs: the clusters of single linkage, each also less one stroke, and likely pairs."""
    cluster_of: list[Group] = [(stroke,) for stroke in range(len(odds))]
    found, likeliest = set(cluster_of), None
    ones, others = np.nonzero(np.triu(odds > -worst, 1))
    for strength, one, other in sorted(
        zip(odds[ones, others].tolist(), ones.tolist(), others.tolist(), strict=True), reverse=True
    ):
        if strength <= 0 and likeliest is None:
            likeliest = set(cluster_of)
        found.add((one, other))
        if cluster_of[one] is not cluster_of[other]:
            merged = tuple(sorted(cluster_of[one] + cluster_of[other]))
            found.add(merged)
            found.update(
                merged[:left_out] + merged[left_out + 1 :] for left_out in range(len(merged) * (len(merged) < 8))
            )
            for stroke in merged:
                cluster_of[stroke] = merged
    likeliest = likeliest or set(cluster_of)
    groups = sorted(found)
    members = np.zeros((len(groups), len(odds)))
    for row, group in zip(members, groups, strict=True):
        row[list(group)] = 1
    # A pair on the wrong side of its odds pays; one that is split is paid for by the two groups in halves.
    joined = (members @ np.clip(-odds, 0, 50) * members).sum(axis=1) / 2
    split = (members @ np.clip(odds, 0, 50) * (1 - members)).sum(axis=1) / 2
    costs = ((joined + split) / np.sqrt(np.maximum(1, members.sum(axis=1) - 1))).tolist()
    return {group: cost for group, cost in zip(groups, costs, strict=True) if cost < worst or group in likeliest}


def _unavoidable(least_costs: Array, groups: Sequence[Group]) -> Array:
    """Per group, what any reading of its strokes must pay under an alphabet, so that search stays near zero."""
    least: dict[int, float] = {}
    for group, cost in zip(groups, least_costs.tolist(), strict=True):
        for stroke in group:
            least[stroke] = min(least.get(stroke, np.inf), cost / len(group))
    return np.nan_to_num([sum(least[stroke] for stroke in group) for group in groups], posinf=0) * 0.999999


def _likely_links(
    costs: Array, relations: Sequence[str], groupings: Sequence[Grouping], pruning: Pruning
) -> dict[str, list[tuple[int, int, float]]]:
    links: dict[str, list[tuple[int, int, float]]] = {relation: [] for relation in relations}
    likely = np.nonzero(costs < pruning.worst_link)
    parents = [0] * len(groupings)
    for cost, relation, parent, child in sorted(
        zip(costs[likely].tolist(), *(axis.tolist() for axis in likely), strict=True)
    ):
        if parents[child] < pruning.parents and not groupings[parent].mask & groupings[child].mask:
            parents[child] += 1
            links[relations[relation]].append((parent, child, max(cost, 0.0)))
    return links
