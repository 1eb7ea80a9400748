"""Stringing dashes together into one stroke, which is then split like any other."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from inkrec.features.primitives.corners import as_complex
from inkrec.features.primitives.fits import evenly
from inkrec.ink import Array, Stroke

_LEAST_LOOP = 5  # dashes


def chains(links: Iterable[tuple[int, int]], loops: bool = True) -> list[list[int]]:
    """Greedy path building: links are taken in order, unless a dash would get a third. A loop ends as it starts."""
    beside: dict[int, list[int]] = defaultdict(list)
    far_end: dict[int, tuple[int, int]] = {}  # of each chain's end: the other end, and the chain's length
    for one, other in links:
        if len(beside.get(one, ())) == 2 or len(beside.get(other, ())) == 2:
            continue
        (start, count), (end, other_count) = far_end.get(one, (one, 1)), far_end.get(other, (other, 1))
        if start == other and (count < _LEAST_LOOP or not loops):
            continue
        beside[one].append(other)
        beside[other].append(one)
        far_end[start], far_end[end] = (end, count + other_count), (start, count + other_count)
    found = []
    for start in sorted(beside, key=lambda dash: (len(beside[dash]), dash)):
        chain = [start]
        while beside[chain[-1]]:
            following = beside[chain[-1]].pop()
            beside[following].remove(chain[-1])
            chain.append(following)
        found += [chain] if len(chain) > 1 else []
    return found


def nearest_first(paths: Array) -> list[tuple[int, int]]:
    """All pairs of paths, by the gap between their ends."""
    ends = paths[:, [0, -1]]
    ones, others = np.triu_indices(len(paths), 1)
    order = np.argsort(np.abs(ends[ones, :, None] - ends[others, None, :]).min(axis=(1, 2)), kind="stable")
    return list(zip(ones[order].tolist(), others[order].tolist(), strict=True))


def strung(dashes: Sequence[Stroke]) -> Stroke:
    """A path along the dashes, each walked the way that the chain runs and without the flicks at its ends."""
    paths = np.array([evenly(as_complex(dash.xy), 11)[[1, 5, 9]] for dash in dashes])
    middles = paths[:, 1]
    onward = np.append(middles[1:], middles[-1]) - np.append(middles[0], middles[:-1])
    along = ((paths[:, 2] - paths[:, 0]) * onward.conj()).real
    paths = np.where(along[:, None] < 0, paths[:, ::-1], paths)
    is_dot = np.abs(along) < 0.06 * np.abs(onward) ** 2  # too short, or too far across the chain, to have a direction
    paths = np.where(is_dot[:, None], middles[:, None], paths)
    points = np.concatenate([paths, np.append(_corners(paths[:-1], paths[1:]), paths[-1, 2])[:, None]], axis=1).ravel()
    return Stroke(np.stack([points.real, points.imag], axis=1))


def _corners(ones: Array, others: Array) -> Array:
    """Where each two dashes would meet, if the gap between them cuts off a corner; else the gap's middle."""
    end, start = ones[:, 2], others[:, 0]
    way, other_way, gap = end - ones[:, 1], others[:, 1] - start, start - end
    turn = way.conj() * other_way
    sharp = np.abs(turn.imag) > 0.85 * np.abs(turn)
    crossing = end + way * (gap.conj() * other_way).imag / np.where(sharp, turn.imag, 1)
    middle = end + gap / 2
    return np.where(sharp & (np.abs(crossing - middle) < 0.7 * np.abs(gap)), crossing, middle)
