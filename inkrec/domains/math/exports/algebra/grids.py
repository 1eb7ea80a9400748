"""Matrices, determinants, cases and systems of equations."""

import re
from typing import TYPE_CHECKING, Any

import sympy

from inkrec.domains.math.exports import plain
from inkrec.domains.math.exports.algebra import build
from inkrec.domains.math.latex import Atom, Row
from inkrec.ink import InkError

if TYPE_CHECKING:
    from inkrec.domains.math.exports.algebra.descent import Descent


def read(brackets: str, cells: list[list[Row]], descent: "Descent") -> Any:
    if brackets == r"\{":
        return _cases(cells, descent)
    if brackets not in ("()", "[]", "||", r"\{\}"):
        raise InkError("a matrix lacks its closing bracket")
    if len(set(map(len, cells))) > 1:
        raise InkError("the rows of a matrix differ in length")
    matrix = sympy.ImmutableMatrix([[build.scalar(descent.read(cell)) for cell in line] for line in cells])
    return build.determinant(matrix) if brackets == "||" else matrix


def _cases(cells: list[list[Row]], descent: "Descent") -> Any:
    lines = [_parts(line) for line in cells]
    if all(len(line) == 1 for line in lines):
        return sympy.And(*(_condition(line[0], descent) for line in lines), evaluate=False)
    if any(len(line) < 2 for line in lines):
        raise InkError("each case needs a value and a condition")
    cases = [(build.scalar(descent.read(value)), _condition(sum(rest, []), descent)) for value, *rest in lines]
    return sympy.Piecewise(*cases, evaluate=False)


def _parts(line: list[Row]) -> list[Row]:
    """The cells of a case, also where only a comma divides them."""
    parts: list[Row] = []
    for cell in line:
        parts.append([])
        for atom in cell:
            if atom == Atom(","):
                parts.append([])
            else:
                parts[-1].append(atom)
    return [part for part in parts if part]


def _condition(row: Row, descent: "Descent") -> Any:
    words = plain.export([row]).replace(" ", "")
    if words.rstrip(".") in ("otherwise", "else"):
        return sympy.true
    lead_in = re.match("if|for|", "".join(atom.name[:1] for atom in row))
    condition = descent.read(row[lead_in.end() if lead_in else 0 :])
    if not (condition.is_Relational or isinstance(condition, sympy.And)):
        raise InkError("a condition must be a relation, such as x > 0")
    return condition
