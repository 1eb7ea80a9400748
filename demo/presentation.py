"""What both pads show of a result."""

import re
from typing import NamedTuple

from inkrec import Alternative, Candidate, Result, Symbol

DOUBTFUL_BELOW = 0.75

_MOST_CHOICES = 8  # every kind of gate
_MOST_PROBLEMS = 5
_MOST_RIVALS = 3
_UNLIKELY = 0.02
_STROKE = re.compile(r"(^| at )stroke (\d+)")

Polyline = tuple[tuple[float, float], ...]


class Problem(NamedTuple):
    words: str
    stroke: int | None


def choices(symbol: Symbol) -> list[Candidate]:
    """Its present reading, then the others that a tap offers."""
    present = Candidate(symbol.text or symbol.label, symbol.confidence, symbol.package)
    return [present, *symbol.alternatives][:_MOST_CHOICES]


def rivals(result: Result) -> list[Alternative]:
    """Other readings of the whole ink, if it is one line."""
    likely = [rival for rival in result.alternatives[:_MOST_RIVALS] if rival.confidence > _UNLIKELY]
    return likely if len(result.lines) <= 1 else []


def outline(symbol: Symbol) -> list[tuple[Polyline, bool]]:
    """Each clean line, and whether it is dashed."""
    dashed = [line for part in (symbol, *symbol.parts) if part.label.startswith("dashed_") for line in part.outline]
    return [(line, line in dashed) for line in symbol.outline if line]


def problems(result: Result) -> list[Problem]:
    """A stroke's id means nothing to the writer, so it is taken out of the words, for the pad to mark that stroke."""
    located = []
    for problem in result.problems[:_MOST_PROBLEMS]:
        named = _STROKE.search(problem)
        words = _STROKE.sub(lambda found: "" if found[1] else "the stroke", problem, count=1)
        located.append(Problem(words[:1].upper() + words[1:], int(named[2]) if named else None))
    if more := len(result.problems[_MOST_PROBLEMS:]):
        located[-1] = located[-1]._replace(words=f"{located[-1].words} (and {more} more)")
    return located
