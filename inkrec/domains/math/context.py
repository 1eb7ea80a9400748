"""Settling the labels of one parse in context: the language model, and look-alikes read alike."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from inkrec.domains.math.language import ROOT, START, LanguageModel
from inkrec.domains.math.latex import GREEK
from inkrec.grammar.covers import Cover
from inkrec.grammar.items import Leaf
from inkrec.grammar.rules import Grammar

Change = Mapping[int, str]  # new labels, by grouping

_WORST_RIVAL = 6.0  # a label that costs more above the best is not rescued by context
_MOST_CHANGES = 8


@dataclass(frozen=True)
class Weights:
    """Chosen on validation data."""

    language: float = 0.2
    prior: float = 0.8  # the share of a symbol's overall frequency that the classifier has already counted
    new_letter: float = 0.7  # the cost of each distinct letter, so that one variable is not read two ways


class Labelling:
    """A parse whose leaves may take any label of their terminal. It improves by one change at a time."""

    def __init__(self, cover: Cover, grammar: Grammar, language: LanguageModel, weights: Weights) -> None:
        self.cover = cover
        self.leaves = {leaf.number: leaf for item in cover.items for leaf in item.leaves()}
        self.labels = {number: leaf.label for number, leaf in self.leaves.items()}
        self._language, self._weights = language, weights
        self._relation = dict.fromkeys(self.leaves, ROOT)
        self._parent: dict[int | None, int] = {}
        self._children: dict[int, list[int]] = defaultdict(list)
        for parent, relation, child in (link for item in cover.items for link in item.links(grammar)):
            self._parent[child.number], self._relation[child.number] = parent.number, relation
            self._children[parent.number].append(child.number)
        self._tokens: dict[int | None, int] = {None: START}
        self._tokens |= {number: language.token(self._relation[number], label) for number, label in self.labels.items()}
        self._uses = Counter(self.labels.values())
        self._choices = {}
        for number, leaf in self.leaves.items():
            costs, accepted = leaf.grouping.labels, grammar.terminals[leaf.terminal]
            worst = costs[leaf.label] + _WORST_RIVAL
            choices = {label: cost for label, cost in costs.items() if cost < worst and label in accepted}
            if len(choices) > 1:
                self._choices[number] = choices

        self.cost = cover.cost + self._language_cost(set(self.leaves))
        self.cost += weights.new_letter * sum(map(_is_letter, self._uses))
        for _ in range(_MOST_CHANGES):
            self.rivals = sorted(((self._extra_cost(change), change) for change in self._changes()), key=lambda r: r[0])
            if not self.rivals or self.rivals[0][0] >= 0:
                break
            extra, change = self.rivals[0]
            self.cost += extra
            self._apply(change)
            self.rivals = []

    @cached_property
    def printed(self) -> list[str | Leaf]:
        items = self.cover.items
        from_left = sorted(items, key=lambda item: item.box) if len(items) > 1 else items
        return [piece for item in from_left for piece in item.printed()]

    def _changes(self) -> list[Change]:
        """Each label on its own, and all symbols with one label together."""
        together: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
        for number, choices in self._choices.items():
            for label in choices:
                if label != self.labels[number]:
                    together[self.labels[number], label][number] = label
        singles = [{number: label} for change in together.values() for number, label in change.items()]
        return [*singles, *(change for change in together.values() if len(change) > 1)]

    def _extra_cost(self, change: Change) -> float:
        before = {number: self.labels[number] for number in change}
        children = [child for number in change for child in self._children[number]]
        affected = {*change, *children, *(grandchild for child in children for grandchild in self._children[child])}
        extra = sum(
            self._choices[number][label] - self._choices[number][before[number]] for number, label in change.items()
        )
        old, new = next(iter(before.values())), next(iter(change.values()))
        letters = (_is_letter(new) and not self._uses[new]) - (_is_letter(old) and self._uses[old] == len(change))
        extra += self._weights.new_letter * letters - self._language_cost(affected)
        self._apply(change)
        extra += self._language_cost(affected)
        self._apply(before)
        return extra

    def _apply(self, change: Change) -> None:
        for number, label in change.items():
            self._uses[self.labels[number]] -= 1
            self._uses[label] += 1
            self.labels[number], self._tokens[number] = label, self._language.token(self._relation[number], label)

    def _language_cost(self, numbers: set[int]) -> float:
        total, tokens = 0.0, self._tokens
        for number in numbers:
            parent = self._parent.get(number)
            in_context, alone = self._language.costs(tokens[self._parent.get(parent)], tokens[parent], tokens[number])
            total += in_context - self._weights.prior * alone
        return self._weights.language * total


@lru_cache(maxsize=1024)
def _is_letter(label: str) -> bool:
    return label.isalpha() or label in GREEK or label.startswith(r"\math")
