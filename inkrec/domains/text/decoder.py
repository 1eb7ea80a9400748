"""From the network's scores to words: search, correct, and weigh each word against its rivals."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import exp, log
from typing import NamedTuple

import numpy as np

from inkrec.domains.text.frames import BLANK, CHARACTERS, classes_of
from inkrec.domains.text.language import EDGE, LanguageModel, State
from inkrec.domains.text.search import Hypothesis, beam_search, ink_scores, stretches, total_score
from inkrec.domains.text.spelling import LOOK_ALIKES, Speller
from inkrec.ink import Array
from inkrec.result import Candidate

CLEAR = 0.95  # a reading this probable by its ink alone is never changed
LONGEST_CORRECTED = 60  # characters between sure spaces
OTHER_CASE = 0.1
RIVALS = 5
MISFIT_WEIGHT = 0.03  # how much a reading's confidence falls with the improbability of its ink

_CASES = np.array([classes_of(LOOK_ALIKES), classes_of(LOOK_ALIKES.upper())])


class Word(NamedTuple):
    readings: tuple[Candidate, ...]  # best first
    first: int  # the frames of its first and last character
    last: int


class Decoder:
    def __init__(
        self,
        language: LanguageModel,
        confusions: Array,
        spellings: Iterable[str] = (),
        alphabet: Collection[str] | None = None,
    ) -> None:
        """`spellings` are words whose capitals are known. `alphabet` holds the only characters to read, but spaces."""
        self._language, self._speller = language, Speller(confusions, language)
        self._spellings = {word.lower(): word for word in spellings if not word.islower()}
        self._alphabet = {" ", *(CHARACTERS if alphabet is None else alphabet)}

    def words(self, probabilities: Array, single: bool = False) -> list[Word]:
        """At least one word from (frames, classes), and if `single`, exactly one."""
        probabilities = self._restricted(_with_either_case(probabilities), single)
        spans = list(stretches(probabilities))
        words: list[Word] = []
        state = State()
        for frames in spans:
            follower = EDGE if frames is spans[-1] else " "
            found = self._readings(probabilities, frames, state, follower)
            if found[0].text:
                words += _words_of(found)
                state = self._language.after(state, found[0].text + " ")
        return words or [self._least_unlikely(probabilities)]

    def _restricted(self, probabilities: Array, single: bool) -> Array:
        """A barred character's chance goes to the allowed ones, and not to the blank: the ink is still there."""
        probabilities = probabilities + 1e-30
        if single:
            probabilities[:, BLANK] += probabilities[:, 1]
            probabilities[:, 1] = 0
        if len(self._alphabet) < len(CHARACTERS):
            marks = probabilities[:, 2:]
            seen = marks.sum(axis=1, keepdims=True)
            marks *= [character in self._alphabet for character in CHARACTERS[1:]]
            marks *= seen / marks.sum(axis=1, keepdims=True)
        return probabilities

    def _readings(self, probabilities: Array, frames: range, state: State, follower: str) -> list[Hypothesis]:
        found = beam_search(probabilities, frames, self._language, state, follower)
        clearest = max(found, key=lambda hypothesis: hypothesis.ink)
        if clearest.ink > log(CLEAR):
            found = [clearest._replace(score=found[0].score), *(rival for rival in found if rival is not clearest)]
            return [self._recased(hypothesis, settle=False) for hypothesis in found]
        best, tried = found[0], {hypothesis.text for hypothesis in found}
        corrections = self._speller.corrections(best.text) if len(best.text) <= LONGEST_CORRECTED else ()
        texts = [text for text in corrections if text not in tried and set(text) <= self._alphabet]
        if texts:
            inks = ink_scores(probabilities[frames.start : frames.stop], texts).tolist()
            for text, ink in zip(texts, inks, strict=True):
                score = total_score(ink, self._language.after(state, text + follower), text)
                found.append(Hypothesis(text, _frames_for(text, best), ink, score))
            found.sort(key=lambda hypothesis: -hypothesis.score)
        return [self._recased(hypothesis, settle=True) for hypothesis in found]

    def _recased(self, hypothesis: Hypothesis, settle: bool) -> Hypothesis:
        text = self._speller.settle_case(hypothesis.text) if settle else hypothesis.text
        if self._spellings and not text.isupper():
            text = re.sub(r"\w+", lambda word: self._spellings.get(word[0].lower(), word[0]), text)
        return hypothesis._replace(text=text) if set(text) <= self._alphabet else hypothesis

    def _least_unlikely(self, probabilities: Array) -> Word:
        """Ink never vanishes: where the network sees no character, it is the one that came nearest."""
        allowed = sorted(self._alphabet - {" "})
        chances = probabilities[:, classes_of("".join(allowed))].max(axis=0)
        readings = tuple(
            Candidate(allowed[index], float(chances[index])) for index in np.argsort(-chances)[: RIVALS + 1]
        )
        return Word(readings, 0, len(probabilities) - 1)


def _with_either_case(probabilities: Array) -> Array:
    """A look-alike letter that is not clear may be of the other case, whatever the network thinks of its size."""
    probabilities = probabilities.astype(float)
    seen = probabilities[:, _CASES]
    probabilities[:, _CASES] = np.maximum(seen, OTHER_CASE * (seen * (seen < CLEAR))[:, ::-1])
    return probabilities


def _frames_for(corrected: str, original: Hypothesis) -> tuple[int, ...]:
    """Spread each corrected word over the frames of the word that it replaces, and keep the spaces where they are."""
    frames: list[int] = []
    for old, new in zip(re.finditer(r"\S+| ", original.text), re.findall(r"\S+| ", corrected), strict=True):
        frames += np.linspace(
            original.frames[old.start()], original.frames[old.end() - 1], len(new), dtype=int
        ).tolist()
    return tuple(frames)


def _words_of(found: Sequence[Hypothesis]) -> Iterator[Word]:
    """The best hypothesis's words. A word's rivals are what the others read between the same spaces."""
    best = found[0]
    weights = [exp(hypothesis.score - best.score) for hypothesis in found]
    scale = exp(MISFIT_WEIGHT * np.clip(best.ink, -300, 0)) / sum(weights)
    for word in re.finditer(r"\S+", best.text):
        start = best.frames[word.start() - 1] if word.start() else -1
        end = best.frames[word.end()] if word.end() < len(best.text) else np.inf
        votes = {word[0]: weights[0]}
        for rival, weight in zip(found[1:], weights[1:], strict=True):
            text = "".join(c for c, frame in zip(rival.text, rival.frames, strict=True) if start < frame < end).strip()
            votes[text] = votes.get(text, 0.0) + weight
        own = votes.pop(word[0])
        rivals = sorted((text for text in votes if text), key=lambda text: -votes[text])[:RIVALS]
        readings = [
            Candidate(word[0], own * scale),
            *(Candidate(text, min(votes[text], own) * scale) for text in rivals),
        ]
        yield Word(tuple(readings), best.frames[word.start()], best.frames[word.end() - 1])
