"""From the parses of one formula to ranked readings and symbols, each with the chance that it is right."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from itertools import combinations, islice

from inkrec.domains.math import latex
from inkrec.domains.math.context import Change, Labelling
from inkrec.domains.math.exports.labels import label_latex
from inkrec.grammar.lattice import bits
from inkrec.grammar.rules import Grammar
from inkrec.result import Alternative, Candidate, Symbol

STRAY = "stray"  # the label of a tap that is no part of a formula
ALTERNATIVES = 5

_PLAIN_INDEX = re.compile(r"(?<=\\sqrt\[)\{([^][{}]*)\}(?=\])")  # braces only guard a bracket in the index


@dataclass(frozen=True)
class Calibration:
    """Fitted on validation data."""

    temperature: float = 1.35
    doubt: float = 0.002  # per symbol, the chance of an error that no rival reading shows
    doubt_per_strain: float = 0.33  # the same per unit of cost by which the evidence disagrees with itself


class Ranking:
    """A parse stands for all its labellings. Their odds are taken to factor over its leaves."""

    def __init__(self, parses: Sequence[Labelling], grammar: Grammar, calibration: Calibration) -> None:
        self._parses = sorted(parses, key=lambda parse: parse.cost)
        self._grammar, self._calibration = grammar, calibration
        self.best = self._parses[0]
        self._label_odds = [self._odds_by_leaf(parse) for parse in self._parses]
        self._spreads = [math.prod(sum(odds.values()) for odds in leaves.values()) for leaves in self._label_odds]
        weights = [self._odds(parse.cost - self.best.cost) for parse in self._parses]
        total = sum(weight * spread for weight, spread in zip(weights, self._spreads, strict=True))
        self._chances = [weight / total for weight in weights]  # of each parse with exactly its chosen labels

    def readings(self) -> list[Alternative]:
        """The best reading, then its alternatives."""
        variants = [
            (chance * self._odds(extra), parse, change)
            for parse, chance in zip(self._parses, self._chances, strict=True)
            for extra, change in _variants(parse)
        ]
        chances: dict[str, float] = defaultdict(float)
        for chance, parse, change in nsmallest(2 * ALTERNATIVES, variants, key=lambda variant: -variant[0]):
            chances[_printed(parse, change, self._grammar)] += chance
        first, *others = chances
        # Several weak parses may print alike and add up; the best parse still leads, as the symbols are its own.
        others = sorted(others, key=lambda text: -chances[text])[:ALTERNATIVES]
        others += islice(self._long_shots(chances), ALTERNATIVES - len(others))
        doubt = self._calibration.doubt * len(self.best.leaves) + self._calibration.doubt_per_strain * _strain(
            self.best
        )
        return [
            Alternative(text, round(min(chances.get(text, 0.0), chances[first], 1.0) * math.exp(-doubt), 4))
            for text in (first, *others)
        ]

    def symbols(self, ids: Sequence[int]) -> Iterator[Symbol]:
        marginals: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for chance, spread, leaves in zip(self._chances, self._spreads, self._label_odds, strict=True):
            for number, odds in leaves.items():
                share = chance * spread / sum(odds.values()) * math.exp(-self._calibration.doubt)
                for label, own in odds.items():
                    marginals[number][label] += share * own
        for number, label in self.best.labels.items():
            grouping, chances = self.best.leaves[number].grouping, marginals[number]
            rivals = [
                Candidate(rival, round(chances[rival], 4)) for rival in grouping.labels if rival not in (label, STRAY)
            ]
            rivals.sort(key=lambda rival: -rival.confidence)
            strokes = tuple(ids[stroke] for stroke in bits(grouping.mask))
            yield Symbol(label, strokes, grouping.box, round(chances[label], 4), tuple(rivals))

    def _odds(self, extra_cost: float) -> float:
        return math.exp(-extra_cost / self._calibration.temperature)

    def _odds_by_leaf(self, parse: Labelling) -> dict[int, dict[str, float]]:
        """The odds of each label against the chosen one."""
        odds = {number: {label: 1.0} for number, label in parse.labels.items()}
        for extra, change in parse.rivals:
            for number, label in change.items():
                odds[number][label] = odds[number].get(label, 0.0) + self._odds(extra) / len(change)
        return odds

    def _long_shots(self, taken: Collection[str]) -> Iterator[str]:
        """Labels too unlikely to have been weighed, so that clear ink has its alternatives too."""
        chosen = self.best.labels
        swaps = sorted(
            (cost - leaf.grouping.labels[chosen[number]], number, label)
            for number, leaf in self.best.leaves.items()
            for label, cost in leaf.grouping.labels.items()
            if label != chosen[number] and label in self._grammar.terminals[leaf.terminal]
        )
        seen = set(taken)
        for _, number, label in swaps:
            if (text := _printed(self.best, {number: label}, self._grammar)) not in seen:
                seen.add(text)
                yield text


def _variants(parse: Labelling) -> list[tuple[float, Change]]:
    """The parse as it is, with its likeliest changes, and with pairs of those."""
    rivals = parse.rivals[:ALTERNATIVES]
    pairs = [(a + b, {**one, **other}) for (a, one), (b, other) in combinations(rivals[:3], 2) if not {*one} & {*other}]
    return [(0.0, {}), *rivals, *pairs]


def _strain(parse: Labelling) -> float:
    """What the parse pays for grouping, labels and layout, beyond its rules' own odds."""
    rules = sum(part.rule.cost for item in parse.cover.items for part in item.walk() if part.rule)
    return max(0.0, parse.cover.cost - rules)


def _printed(parse: Labelling, change: Change, grammar: Grammar) -> str:
    """A label that the grammar does not name may be a user's, and so any text."""
    labels = {
        number: label if label in grammar.terminals[parse.leaves[number].terminal].labels else label_latex(label)
        for number, label in {**parse.labels, **change}.items()
    }
    text = latex.join(piece if isinstance(piece, str) else labels[piece.number] for piece in parse.printed)
    return _PLAIN_INDEX.sub(r"\1", text)
