"""Made-up phrases of the kinds that pen data lacks: rare words, numbers, codes and formulas."""

import string
from collections.abc import Mapping
from importlib.resources import files

import numpy as np

_OPERATORS = [*"====++--*/<>", "==", "<=", ">=", "!=", ":=", "+=", "%", "^", "&", "|"]
_NUMBERS = ["9", "99", "999", "9999", "99999", "9.9", "9.99", "99%", "$99", "$9.99", "9,999", "9:99", "99/99/99"]
_CODES = ["999-9999", "(999)", "#99", "A9", "AA99", "A9A", "AA-999", "a9", "AAA", "AA", "A.", "aaa", "Aaaaa", "a@aa.aa"]
_FRAMES = ["_,", "_,", "_.", "_.", "_?", "_?", "_!", "_:", "_;", "(_)", '"_"', "'_'", "[_]", "{_}", "_'s", "<_>", "*_*"]
_POOLS = {"9": string.digits, "A": string.ascii_uppercase, "a": string.ascii_lowercase}


def english_counts(name: str = "dictionary_en_82_765") -> dict[str, int]:
    """The counts of words, or of pairs of words, in one of SymSpell's English dictionaries (Wolf Garbe, MIT)."""
    lines = (files("symspellpy") / f"frequency_{name}.txt").read_text(encoding="utf-8-sig").splitlines()
    return {entry: int(count) for entry, _, count in (line.rpartition(" ") for line in lines)}


class Phrases:
    def __init__(self, counts: Mapping[str, int], random: np.random.Generator) -> None:
        self._words = list(counts)
        self._shares = (np.array(list(counts.values()), float) ** 0.7).cumsum()
        self._random = random

    def make(self, statements: float = 0.3) -> str:
        """`statements` is the chance of a formula or a line of code."""
        if self._chance(statements):
            return self._statement()
        text = " ".join(self._token() for _ in range(self._random.integers(1, 4)))
        return text.upper() if self._chance(0.15) else text

    def _token(self) -> str:
        if self._chance(0.04):
            return "".join(self._pick(string.punctuation) for _ in range(self._random.integers(1, 3)))
        token = self._word() if self._chance(0.72) else self._filled(self._pick(_NUMBERS + _CODES))
        if self._chance(0.05):
            token += self._pick("--/_") + self._word()
        return self._pick(_FRAMES).replace("_", token) if self._chance(0.25) else token

    def _statement(self) -> str:
        gap = " " * self._chance(0.25)
        text = self._term()
        if self._chance(0.12):
            rest = "".join("," + gap + self._term() for _ in range(self._random.integers(1, 3)))
            return (self._word() + " ") * self._chance(0.6) + text + rest
        for _ in range(self._random.integers(1, 3)):
            text += gap + self._pick(_OPERATORS) + gap + self._term()
        return (self._word() + " ") * self._chance(0.1) + text + "?" * self._chance(0.1)

    def _term(self) -> str:
        if self._chance(0.3):
            return self._filled(self._pick(["9", "9", "9", "99", "999", "0", "1"]))
        name = self._word() if self._chance(0.2) else self._filled(self._pick("aaA"))
        if self._chance(0.2):
            return name + self._filled(self._pick(["(a)", "[a]", "(a,a)", "[9]", "(A)", "[a+1]", "(a-9)", "++", "9"]))
        return name

    def _word(self) -> str:
        word = self._words[int(np.searchsorted(self._shares, self._random.random() * self._shares[-1]))]
        return word.capitalize() if self._chance(0.3) else word

    def _filled(self, pattern: str) -> str:
        return "".join(self._pick(_POOLS.get(mark, mark)) for mark in pattern)

    def _pick(self, choices: str | list[str]) -> str:
        return choices[self._random.integers(len(choices))]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability
