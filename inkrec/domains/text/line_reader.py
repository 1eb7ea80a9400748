"""Reading one line at a known angle, and giving each word its strokes."""

from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from inkrec.domains.text.decoder import Decoder, Word
from inkrec.domains.text.frames import POINTS_A_FRAME, frames_of
from inkrec.domains.text.model import LineNetwork
from inkrec.domains.text.normalize import LONGEST_LINE, SPACING, normalize
from inkrec.domains.text.path import Path
from inkrec.domains.text.spelling import tidy
from inkrec.domains.text.voting import InkedWord, vote
from inkrec.features.points import Trace, trace_of
from inkrec.features.resample import arc_lengths
from inkrec.ink import InkError
from inkrec.result import Candidate

SURE_WORD = 0.8  # a line with a word less sure than this is read a second time,
SECOND_LOOK = (1.15, 1.1)  # so much wider and taller
SLACK = 3  # frames by which the network may see a character before or after its ink
DISTANCE_COST = 0.25  # corpus heights of gap that a word boundary loses for each frame away from where it was seen


class Held(NamedTuple):
    """A pin, in a line's own terms."""

    strokes: tuple[int, ...]
    label: str | None


class Sighting:
    """What the network sees in a roughly level line."""

    def __init__(self, network: LineNetwork, path: Path) -> None:
        self._network = network
        normalized, self._order = normalize(path)
        if arc_lengths(np.concatenate(normalized))[-1] > LONGEST_LINE:
            raise InkError("a line of text holds more ink than about 5,000 characters; the text domain reads no more")
        self._strokes = dict(zip(self._order, normalized, strict=True))
        self._trace = trace_of(normalized, SPACING)
        self._probabilities, self._turned = network.run(frames_of(self._trace))

    @property
    def doubt(self) -> float:
        """How unlike upright writing the ink is: the network's own opinion, plus its hesitation over the characters."""
        likeliest = self._probabilities.max(axis=1)
        return float(0.6 * np.logaddexp(0, self._turned + 4) - 8 * np.log(likeliest).mean())

    def words(self, decoder: Decoder, pins: Sequence[Held]) -> list[InkedWord]:
        if not pins:
            words = _inked(decoder.words(self._probabilities), self._trace, self._order)
            if min(word.confidence for word in words) > SURE_WORD:
                return words
            return list(vote(words, self._read_part(decoder, self._order, single=False, scale=SECOND_LOOK)))
        pin_of: Mapping[int, Held] = {position: pin for pin in pins for position in pin.strokes}
        starts = {next(position for position in self._order if position in pin.strokes) for pin in pins}
        order = [position for position in self._order if position in starts or position not in pin_of]
        words = []
        for pin, run in groupby(order, pin_of.get):
            if pin is None:
                words += self._read_part(decoder, list(run), single=False)
            elif pin.label is None:
                words += self._read_part(decoder, sorted(pin.strokes, key=self._order.index), single=True)
            else:
                words.append(InkedWord((Candidate(pin.label, 1.0),), pin.strokes))
        return words

    def _read_part(
        self, decoder: Decoder, positions: list[int], single: bool, scale: tuple[float, float] = (1, 1)
    ) -> list[InkedWord]:
        """Some strokes on their own, at `scale` times the size that they have in the whole line."""
        trace = trace_of([self._strokes[position] * scale for position in positions], SPACING)
        return _inked(decoder.words(self._network.run(frames_of(trace))[0], single), trace, positions)


def _inked(words: Sequence[Word], trace: Trace, positions: Sequence[int]) -> list[InkedWord]:
    """Cut the strokes at the widest gap near each space. Words with no pen lift between them stay together."""
    down = np.flatnonzero(~trace.pen_up)
    first = np.searchsorted(trace.stroke[down], np.arange(len(positions)))
    lefts, rights = np.minimum.reduceat(trace.xy[down, 0], first), np.maximum.reduceat(trace.xy[down, 0], first)
    gaps = np.minimum.accumulate(lefts[::-1])[::-1][1:] - np.maximum.accumulate(rights)[:-1]
    lifted, landed = down[first[1:] - 1] / POINTS_A_FRAME, down[first[1:]] / POINTS_A_FRAME

    readings, cuts = [words[0].readings], [0]
    for before, word in pairwise(words):
        away = np.maximum(before.last - landed, lifted - word.first - 1).clip(0)
        merit = np.where(away <= SLACK, gaps - DISTANCE_COST * away, -np.inf)
        merit[: cuts[-1]] = -np.inf
        left, right = readings[-1][0].label, word.readings[0].label
        if merit.max(initial=-np.inf) == -np.inf or tidy(f"{left} {right}") == left + right:
            readings[-1] = _joined(readings[-1], word.readings)
        else:
            readings.append(word.readings)
            cuts.append(int(merit.argmax()) + 1)
    spans = pairwise([*cuts, len(positions)])
    return [InkedWord(each, tuple(positions[start:end])) for each, (start, end) in zip(readings, spans, strict=True)]


def _joined(left: Sequence[Candidate], right: Sequence[Candidate]) -> tuple[Candidate, ...]:
    pairs = [(one, right[0]) for one in left] + [(left[0], other) for other in right[1:]]
    both = [Candidate(tidy(f"{one.label} {other.label}"), one.confidence * other.confidence) for one, other in pairs]
    return tuple(sorted(both, key=lambda reading: -reading.confidence)[: max(len(left), len(right))])
