"""Spelling correction by an edit distance whose costs are the network's own confusions (Wagner and Fischer)."""

import re
from collections.abc import Iterable
from functools import lru_cache

from inkrec.domains.text.language import EDGE, LETTERS, LanguageModel
from inkrec.domains.text.words import LETTER_RUN
from inkrec.ink import Array

LOOK_ALIKES = "cosuvwxzkmp"  # written the same in both cases, but for their size
LENGTHS = range(3, 25)  # of the words worth correcting
SUGGESTIONS = 4

_INDEX = {letter: index for index, letter in enumerate(LETTERS)}


class Speller:
    def __init__(self, confusions: Array, language: LanguageModel) -> None:
        """`confusions[written, read]` is a whole-number cost over `LETTERS`, where `EDGE` stands for no letter."""
        self._costs, self._language = confusions.tolist(), language
        self.suggestions = lru_cache(1 << 12)(self._suggest)

    def distance(self, written: str, read: str) -> int:
        nothing = _INDEX[EDGE]
        columns = [_INDEX[letter] for letter in read]
        added = [self._costs[nothing][column] for column in columns]
        above = [0]
        for cost in added:
            above.append(above[-1] + cost)
        for letter in written:
            costs = self._costs[_INDEX[letter]]
            here = [above[0] + costs[nothing]]
            for index, column in enumerate(columns):
                here.append(
                    min(above[index] + costs[column], above[index + 1] + costs[nothing], here[-1] + added[index])
                )
            above = here
        return above[-1]

    def _suggest(self, read: str) -> list[str]:
        """The listed words that a lower-case word is most easily a misreading of; of equals, the commoner first."""
        language = self._language
        if len(read) not in LENGTHS or language.share(read):
            return []
        near = {word for words, _ in language.lists for word in words.near(read, 1 if len(read) < 6 else 2)}
        return sorted(near, key=lambda word: (self.distance(word, read), -language.share(word), word))[:SUGGESTIONS]

    def corrections(self, text: str) -> Iterable[str]:
        """`text` with one unlisted word respelt. Letters next to a digit are part of a code, and are left."""
        for run in re.finditer(r"\b[A-Za-z]+\b", text):
            for word in self.suggestions(run[0].lower()):
                yield text[: run.start()] + _cased_like(run[0], word) + text[run.end() :]

    def settle_case(self, text: str) -> str:
        """In listed words, give look-alike letters the case of the other letters. A first capital may stay."""
        return LETTER_RUN.sub(lambda run: _settled(run[0]) if self._language.share(run[0].lower()) else run[0], text)


def tidy(text: str) -> str:
    """Single spaces, and none before closing punctuation or after an opening bracket."""
    return re.sub(r" (?=[.,;:!?)\]}](?![\w=]))|(?<=[(\[{]) ", "", " ".join(text.split()))


def _cased_like(model: str, word: str) -> str:
    if sum(map(str.isupper, model)) > len(model) / 2:
        return word.upper()
    return word.capitalize() if model[0].isupper() else word


def _settled(word: str) -> str:
    telling = "".join(letter for letter in word[1:] if letter.lower() not in LOOK_ALIKES)
    if telling.islower() or (word[0].islower() and word[0] not in LOOK_ALIKES and not telling):
        return word[0] + word[1:].lower()
    if len(telling) > 1 and telling.isupper() and (word[0].isupper() or word[0] in LOOK_ALIKES):
        return word.upper()
    return word
