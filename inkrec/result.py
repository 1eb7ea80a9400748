"""What goes out: a reading of the ink, tied to its strokes by id."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from inkrec.ink import Box, InkError


@dataclass(frozen=True)
class Candidate:
    """One label that a symbol may have."""

    label: str
    confidence: float
    package: str | None = None  # the LaTeX package that defines the label


@dataclass(frozen=True)
class Alternative:
    """A rival reading of the whole ink."""

    text: str
    confidence: float


@dataclass(frozen=True)
class Symbol:
    """A character, word, shape or gate, and the strokes that drew it."""

    label: str
    strokes: tuple[int, ...]
    box: Box
    confidence: float
    alternatives: tuple[Candidate, ...] = ()  # rival labels, and rivals of `text`; best first
    parts: tuple["Symbol", ...] = ()
    text: str | None = None  # the words of a text block, or a signal's name
    attached_to: int | None = None  # the index of the symbol that a text block belongs to
    outline: tuple[tuple[tuple[float, float], ...], ...] = ()  # clean polylines to draw in place of the ink
    package: str | None = None  # the LaTeX package that defines the label


@dataclass(frozen=True)
class Edge:
    """A connection in a diagram. All three index `Result.symbols`."""

    source: int
    target: int
    arrow: int | None = None


@dataclass(frozen=True)
class Node:
    """A node of the parse tree: a rule's name, or at a leaf a label."""

    name: str
    strokes: tuple[int, ...]
    children: tuple["Node", ...] = ()


@dataclass(frozen=True)
class Line:
    """One formula or line of text on a page."""

    text: str
    strokes: tuple[int, ...]
    box: Box
    confidence: float


@dataclass(frozen=True)
class Result:
    text: str = ""
    confidence: float = 1.0
    alternatives: tuple[Alternative, ...] = ()  # best first, without `text` itself
    symbols: tuple[Symbol, ...] = ()
    edges: tuple[Edge, ...] = ()
    lines: tuple[Line, ...] = ()
    problems: tuple[str, ...] = ()  # what the user should know, such as a loose wire
    trees: tuple[Node, ...] = field(default=(), repr=False)
    exporters: Mapping[str, Callable[..., Any]] = field(default_factory=dict, repr=False, compare=False)

    def __str__(self) -> str:
        return self.text

    @property
    def formats(self) -> tuple[str, ...]:
        """The names that `export` takes, the domain's main one first."""
        return tuple(self.exporters)

    def export(self, format: str) -> Any:
        """The result in one of `formats`: a string, except that `sympy` gives SymPy objects."""
        if format not in self.exporters:
            raise InkError(f"no format {format!r} in this domain; choose from {', '.join(self.formats)}")
        return self.exporters[format](self)
