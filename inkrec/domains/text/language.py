"""The character language model, with word lists mixed in.

It has two parts. A pattern n-gram scores the sequence of capitals, small letters, digits, spaces and marks, and cannot
tell one letter from another, so it learns no phrase by heart. Each run of letters is then scored, whatever its case, by
a mixture of the word lists and a letter n-gram, which keeps every unlisted spelling possible. A word gains where it
commonly follows the one before.
"""

import string
from collections.abc import Sequence
from functools import lru_cache
from math import exp, log
from typing import NamedTuple

from inkrec.domains.text.words import WordList, WordPairs

ORDER = 4
STEPS_A_NAT = 12  # an n-gram table holds each cost in one byte
EDGE = "\n"  # stands before and after a line or word
LETTERS = EDGE + string.ascii_lowercase
PATTERNS = EDGE + " aA9" + string.punctuation
UNLISTED = 0.01  # the share of words expected to be in no list
DIGIT_COST = log(10)  # the pattern says that a digit comes, but not which
ENDINGS = {"s": 0.45, "t": 0.3, "re": 0.05, "ll": 0.05, "ve": 0.04, "m": 0.04, "d": 0.04}  # after an apostrophe

_TO_PATTERN = str.maketrans(string.ascii_letters + string.digits, "a" * 26 + "A" * 26 + "9" * 10)
_TINY = 1e-300


def pattern_of(text: str) -> str:
    return text.translate(_TO_PATTERN)


class NGram:
    """A dense table of costs, indexed by the last `ORDER` symbols as the digits of one number."""

    def __init__(self, symbols: str, costs: bytes) -> None:
        if len(costs) != len(symbols) ** ORDER:
            raise ValueError("the table does not fit the symbols")
        self._digits = {symbol: digit for digit, symbol in enumerate(symbols)}
        self._base, self._contexts, self._costs = len(symbols), len(symbols) ** (ORDER - 1), costs

    def step(self, context: int, symbol: str) -> tuple[int, float]:
        """The next context, and the symbol's log probability. Context 0 is the start."""
        index = context * self._base + self._digits[symbol]
        return index % self._contexts, -self._costs[index] / STEPS_A_NAT


class State(NamedTuple):
    pattern: int = 0  # the pattern n-gram's context
    previous: str = ""  # the word before, if only a space has come since, or an apostrophe that follows a word
    word: str = ""  # the open run of letters, in lower case
    settled: float = 0.0  # the log probability of all but those letters
    score: float = 0.0  # and with them, as the start of a word


class LanguageModel:
    def __init__(
        self, patterns: NGram, letters: NGram, lists: Sequence[tuple[WordList, float]], pairs: WordPairs | None = None
    ) -> None:
        """Each of `lists` comes with its weight in the mixture."""
        self._patterns, self._letters, self.lists = patterns, letters, lists
        self._pairs = pairs
        self._spelling = lru_cache(1 << 15)(self._spell)
        self._start_score = lru_cache(1 << 15)(self._score_start)
        self._word_score = lru_cache(1 << 15)(self._score_word)

    def extend(self, state: State, character: str) -> State:
        pattern, gain = self._patterns.step(state.pattern, character.translate(_TO_PATTERN))
        settled = state.settled + gain - DIGIT_COST * character.isdigit()
        if character.isalpha():
            word = state.word + character.lower()
            return State(pattern, state.previous, word, settled, settled + self._start_score(word))
        if state.previous == "'" and state.word in ENDINGS and self.lists:
            settled += log(ENDINGS[state.word])
        elif state.word:
            settled += self._word_score(state.word)
            if self._pairs and state.previous:
                settled += self._pairs.gain(state.previous, state.word)
        previous = state.word if character == " " else "'" if character == "'" and state.word else ""
        return State(pattern, previous, "", settled, settled)

    def after(self, state: State, text: str) -> State:
        for character in text:
            state = self.extend(state, character)
        return state

    def share(self, word: str) -> float:
        """A lower-case word's frequency in the lists; 0 if it is in none."""
        return sum(weight * words.share(word) for words, weight in self.lists)

    def _spell(self, prefix: str) -> tuple[int, float]:
        context, score = 0, 0.0
        for letter in prefix:
            context, gain = self._letters.step(context, letter)
            score += gain
        return context, score

    def _score_start(self, prefix: str) -> float:
        listed = sum(weight * words.share_starting(prefix) for words, weight in self.lists)
        return self._mixed(listed, self._spelling(prefix)[1])

    def _score_word(self, word: str) -> float:
        context, score = self._spelling(word)
        return self._mixed(self.share(word), score + self._letters.step(context, EDGE)[1])

    def _mixed(self, listed: float, spelling: float) -> float:
        return log((1 - UNLISTED) * listed + UNLISTED * exp(spelling) + _TINY) if self.lists else spelling
