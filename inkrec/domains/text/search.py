"""CTC prefix beam search with a language model (Graves and Jaitly; Hannun and others)."""

from collections.abc import Iterator, Sequence
from math import exp, log
from typing import NamedTuple

import numpy as np

from inkrec.domains.text.frames import BLANK, CHARACTERS, classes_of
from inkrec.domains.text.language import LanguageModel, State
from inkrec.ink import Array

BEAM = 12
LEAST_PROMISE = 5e-4  # of a hypothesis that is kept, relative to the best
LEAST_PROBABILITY = 0.002  # of a character that is tried at a frame
MOST_TRIED = 6  # characters at a frame
SURE_SPACE = 0.995
LANGUAGE_WEIGHT = 0.65
CHARACTER_BONUS = 1.6  # offsets the language model's liking for short texts
SPACE_COST = 1.5  # without it, an unlisted word falls apart into listed ones

_SPACE = classes_of(" ")[0]


class Hypothesis(NamedTuple):
    text: str
    frames: tuple[int, ...]  # where each character was seen
    ink: float  # the network's log probability of the text
    score: float  # with the language model


def stretches(probabilities: Array) -> Iterator[range]:
    """The frames between sure spaces. Each stretch is searched apart, which gives every word its own rivals."""
    start = 0
    for frame in [*np.flatnonzero(probabilities[:, _SPACE] > SURE_SPACE).tolist(), len(probabilities)]:
        if frame > start:
            yield range(start, frame)
        start = frame + 1


def total_score(ink: float, state: State, text: str) -> float:
    return ink + LANGUAGE_WEIGHT * state.score + CHARACTER_BONUS * len(text) - SPACE_COST * text.count(" ")


def beam_search(
    probabilities: Array, frames: range, language: LanguageModel, before: State, follower: str
) -> list[Hypothesis]:
    """The likeliest texts for some frames, best first, given what comes before and the character that follows."""
    known: dict[str, tuple[State, tuple[int, ...]]] = {"": (before, ())}
    beam = {"": (1.0, 0.0)}  # the probabilities of ending in a blank, and in the last character
    standing = {"": 1.0}  # each text's probability, with the language model, relative to the best
    scale, literal = 0.0, ""
    for frame, blank, characters in _choices(probabilities, frames):
        grown = {text: [(rested + held) * blank, 0.0] for text, (rested, held) in beam.items()}
        for character, probability in characters:
            for text, (rested, held) in beam.items():
                if character == " " and text[-1:] in ("", " "):
                    grown[text][0] += (rested + held) * probability
                    continue
                if text[-1:] == character:
                    grown[text][1] += held * probability
                    held = 0.0
                longer = text + character
                if longer not in beam:
                    if standing[text] * probability < LEAST_PROMISE and text != literal:
                        continue
                    state, seen = known[text]
                    state = known[longer][0] if longer in known else language.extend(state, character)
                    known[longer] = state, (*seen, frame)
                grown.setdefault(longer, [0.0, 0.0])[1] += (rested + held) * probability
        ranked = sorted(
            ((total_score(log(sum(ends)), known[text][0], text), text) for text, ends in grown.items() if any(ends)),
            reverse=True,
        )
        peak = sum(grown[ranked[0][1]])
        scale += log(peak)
        literal = max(grown, key=lambda text: sum(grown[text]))  # kept however odd: it may be a name
        standing = {
            text: exp(score - ranked[0][0])
            for rank, (score, text) in enumerate(ranked)
            if rank < BEAM or text == literal
        }
        beam = {
            text: (grown[text][0] / peak, grown[text][1] / peak)
            for text in standing
            if standing[text] > LEAST_PROMISE or text == literal
        }

    totals: dict[str, float] = {}
    for text, ends in beam.items():
        totals[text.rstrip()] = totals.get(text.rstrip(), 0.0) + sum(ends)
    found = []
    for text, probability in totals.items():
        (state, seen), ink = known[text], log(probability) + scale
        found.append(Hypothesis(text, seen, ink, total_score(ink, language.extend(state, follower), text)))
    return sorted(found, key=lambda hypothesis: -hypothesis.score)


def ink_scores(probabilities: Array, texts: Sequence[str]) -> Array:
    """The log probability of each text over all its alignments with the frames: CTC's forward pass."""
    states = np.full((len(texts), 2 * max(map(len, texts)) + 1), BLANK)
    for row, text in enumerate(texts):
        states[row, 1 : 2 * len(text) : 2] = classes_of(text)
    may_skip = states[:, 2:] != states[:, :-2]
    forward = np.zeros(states.shape)
    forward[:, 0] = 1
    for emitted in probabilities[:, states]:
        reached = forward.copy()
        reached[:, 1:] += forward[:, :-1]
        reached[:, 2:] += forward[:, :-2] * may_skip
        forward = reached * emitted
    ends = [forward[row, 2 * len(text) - 1 : 2 * len(text) + 1].sum() for row, text in enumerate(texts)]
    return np.log(np.array(ends) + 1e-300)


def _choices(probabilities: Array, frames: range) -> Iterator[tuple[int, float, list[tuple[str, float]]]]:
    """Each frame's chance of a blank and its likely characters. A run of frames with none counts as one blank."""
    window = probabilities[frames.start : frames.stop]
    likely: list[list[tuple[str, float]]] = [[] for _ in frames]
    rows, columns = np.nonzero(window[:, 1:] > LEAST_PROBABILITY)
    for row, column, chance in zip(rows.tolist(), columns.tolist(), window[rows, columns + 1].tolist(), strict=True):
        likely[row].append((CHARACTERS[column], chance))
    resting = True
    for frame, blank, characters in zip(frames, window[:, BLANK].tolist(), likely, strict=True):
        if characters:
            characters.sort(key=lambda choice: -choice[1])
            yield frame, blank * (blank > LEAST_PROBABILITY / 10), characters[:MOST_TRIED]
        elif not resting:
            yield frame, 1.0, []
        resting = not characters
