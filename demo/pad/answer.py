"""What the calculator makes of a formula."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Plot:
    variable: str
    start: float
    stop: float
    values: tuple[float, ...]  # at equal steps; NaN where the function has no real value


@dataclass(frozen=True)
class Answer:
    latex: str = ""  # the value, exact and in decimals, in place of the formula's last "="
    short: str = ""  # one form of it, to write on the paper
    note: str = ""  # why there is no value
    plot: Plot | None = None


def sides(latex: str) -> list[str]:
    """The formula, split at each "=" that is not within braces or a matrix."""
    depth, start, parts = 0, 0, []
    for token in re.finditer(r"\\begin|\\end|\\.|[{}=]", latex):
        depth += (token[0] in ("{", r"\begin")) - (token[0] in ("}", r"\end"))
        if token[0] == "=" and not depth:
            parts.append(latex[start : token.start()].strip())
            start = token.end()
    return [*parts, latex[start:].strip()]
