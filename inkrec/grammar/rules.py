"""A grammar as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class LabelSet:
    """The labels that a terminal stands for: those listed, or with `inverted` all others."""

    labels: frozenset[str]
    inverted: bool = False

    def __contains__(self, label: str) -> bool:
        return (label in self.labels) != self.inverted


@dataclass(frozen=True)
class Part:
    name: str
    kind: str  # the name of a rule or of a terminal
    referred: bool = False  # it must be in the parse, but another item consumes its ink


@dataclass(frozen=True)
class Anchor:
    """A place in a part: the part itself, a part within it, or the head or tail of either."""

    part: int
    path: tuple[str, ...] = ()
    end: str | None = None


@dataclass(frozen=True)
class Constraint:
    name: str
    anchors: tuple[Anchor, ...]
    values: tuple[float | str, ...] = ()
    negated: bool = False


@dataclass(frozen=True)
class Slot:
    """Where a template prints a part, and what stands between its elements if it repeats."""

    part: int
    separator: str = ""


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    parts: tuple[Part, ...]
    constraints: tuple[Constraint, ...]
    cost: float
    head: Anchor
    tail: Anchor
    template: tuple[str | Slot, ...]
    repeats: bool = False  # one of the two rules behind a `+`: parts `first` and, in one of them, `rest`


@dataclass(frozen=True, eq=False)
class Grammar:
    starts: frozenset[str]
    terminals: Mapping[str, LabelSet]
    rules: tuple[Rule, ...]
    relations: frozenset[str]  # the constraint names that a classifier scores
    _terminals_for: dict[str, tuple[str, ...]] = field(default_factory=dict, repr=False)

    def terminals_for(self, label: str) -> tuple[str, ...]:
        """The terminals in use that accept this label."""
        if label not in self._terminals_for:
            used = self.starts | {part.kind for rule in self.rules for part in rule.parts}
            self._terminals_for[label] = tuple(
                name for name, labels in self.terminals.items() if name in used and label in labels
            )
        return self._terminals_for[label]
