"""A word list with frequencies, searchable by prefix and by likeness."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np

from inkrec.ink import Array, InkError

LETTER_RUN = re.compile("[A-Za-z]+")


class WordList:
    """Runs of lower-case letters, sorted: "don't" is listed as "don" and "t"."""

    def __init__(self, words: list[str], counts: Array) -> None:
        self.words = words
        self.shares = counts / counts.sum()
        self._shares_before = np.concatenate([[0], self.shares.cumsum()])

    @classmethod
    def of(cls, counts: Mapping[str, float]) -> "WordList":
        runs: dict[str, float] = defaultdict(float)
        for entry, count in counts.items():
            for run in LETTER_RUN.findall(entry):
                runs[run.lower()] += count
        words = sorted(runs)
        return cls(words, np.array([runs[word] for word in words], float))

    def find(self, word: str) -> int | None:
        index = bisect_left(self.words, word)
        return index if self.words[index : index + 1] == [word] else None

    def share(self, word: str) -> float:
        index = self.find(word)
        return 0.0 if index is None else float(self.shares[index])

    def share_starting(self, prefix: str) -> float:
        start, end = bisect_left(self.words, prefix), bisect_left(self.words, prefix + "{")  # "{" follows "z"
        return float(self._shares_before[end] - self._shares_before[start])

    def near(self, word: str, edits: int) -> Iterable[str]:
        """The words within so many edits that are at most one letter longer or shorter."""
        from rapidfuzz import process
        from rapidfuzz.distance import Levenshtein

        for length in range(len(word) - 1, len(word) + 2):
            listed = self._by_length.get(length, [])
            for match in process.extract(word, listed, scorer=Levenshtein.distance, score_cutoff=edits, limit=None):
                yield match[0]

    @cached_property
    def _by_length(self) -> dict[int, list[str]]:
        groups: dict[int, list[str]] = {}
        for word in self.words:
            groups.setdefault(len(word), []).append(word)
        return groups


class WordPairs:
    """How much likelier a listed word is after another, as a log ratio."""

    def __init__(self, words: WordList, keys: Array, gains: Array) -> None:
        """`keys` ascend, and each is the first word's position times the number of words, plus the second's."""
        self._words, self._keys, self._gains = words, keys, gains

    def gain(self, first: str, second: str) -> float:
        row, column = self._words.find(first), self._words.find(second)
        if row is None or column is None:
            return 0.0
        key = row * len(self._words.words) + column
        index = self._keys.searchsorted(key)
        return float(self._gains[index]) if index < len(self._keys) and self._keys[index] == key else 0.0


def read_word_counts(path: Path) -> dict[str, float]:
    """A UTF-8 file with a word or phrase on each line, and after it an optional count."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InkError(f"{path}: a word list is UTF-8 text") from None
    except OSError as error:
        raise InkError(f"{path}: {error.strerror}") from None
    counts: dict[str, float] = defaultdict(float)
    for line in lines:
        counted = re.fullmatch(r"(.*[^\s,])[\s,]+([0-9]{1,18}(?:\.[0-9]+)?)", line.strip())
        entry, count = (counted[1], float(counted[2])) if counted else (line.strip(), 1.0)
        if count and LETTER_RUN.search(entry):
            counts[entry] += count
    if not counts:
        raise InkError(f"{path}: the word list has no words")
    return counts
