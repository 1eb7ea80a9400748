"""The one interface through which every classifier feeds the grammar.

A cost is a negative log probability less that of the best rival, so it is never below zero.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from inkrec.ink import Array, Stroke

Group = tuple[int, ...]  # positions of the strokes that may form one symbol, ascending


class RelationCosts(NamedTuple):
    link: Array  # (relations, groups, groups): from parent to child
    no_child: Array  # (relations, groups): the group has no such child
    root: Array  # (groups,): the group has no parent


class Evidence(Protocol):
    """What a classifier makes of one region of ink."""

    @property
    def labels(self) -> Sequence[str]: ...

    @property
    def relations(self) -> Sequence[str]: ...

    @property
    def same_symbol(self) -> Array:
        """(strokes, strokes), symmetric: the log odds that two strokes belong to one symbol."""

    def label_costs(self, groups: Sequence[Group]) -> Array:
        """(groups, labels)."""

    def relation_costs(self, groups: Sequence[Group]) -> RelationCosts: ...


class Classifier(Protocol):
    def assess(self, strokes: Sequence[Stroke]) -> Evidence: ...
