"""Combining two readings of one line, word by word."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import prod
from typing import NamedTuple

from inkrec.result import Candidate


class InkedWord(NamedTuple):
    readings: tuple[Candidate, ...]  # best first
    strokes: tuple[int, ...]  # positions in the line

    @property
    def confidence(self) -> float:
        return self.readings[0].confidence


def vote(first: Sequence[InkedWord], second: Sequence[InkedWord]) -> Iterator[InkedWord]:
    """Both hold the same strokes in the same order. Where they cut them differently, the surer one prevails."""
    ours, theirs = (
        {cut: index for index, cut in enumerate(accumulate((len(word.strokes) for word in words), initial=0))}
        for words in (first, second)
    )
    for start, end in pairwise(sorted(ours.keys() & theirs.keys())):
        one, other = first[ours[start] : ours[end]], second[theirs[start] : theirs[end]]
        if len(one) == len(other) == 1:
            yield InkedWord(_averaged(one[0].readings, other[0].readings), one[0].strokes)
        else:
            yield from max(one, other, key=lambda words: prod(word.confidence for word in words))


def _averaged(one: Sequence[Candidate], other: Sequence[Candidate]) -> tuple[Candidate, ...]:
    votes: dict[str, float] = defaultdict(float)
    for reading in (*one, *other):
        votes[reading.label] += reading.confidence / 2
    ranked = sorted(votes, key=lambda label: -votes[label])[: max(len(one), len(other))]
    return tuple(Candidate(label, votes[label]) for label in ranked)
