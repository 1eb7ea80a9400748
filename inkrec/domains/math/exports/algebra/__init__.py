"""SymPy objects, unevaluated. They are built from the tree: no string is ever handed to SymPy to evaluate."""

from typing import Any

import sympy

from inkrec.domains.math.exports import plain
from inkrec.domains.math.exports.algebra.descent import Descent
from inkrec.domains.math.exports.algebra.names import Names
from inkrec.domains.math.exports.algebra.source import source
from inkrec.domains.math.latex import Row, walk
from inkrec.ink import InkError


def export(lines: list[Row], printed: bool = False) -> Any:
    """The objects, or with `printed` the Python source for them, which takes no time for any numbers."""
    if not lines:
        raise InkError("there is no formula to export")
    constants = Names.of_page(lines).constants
    formulas = [_formula(line, Names(constants, inert=printed)) for line in lines]
    if printed:
        return "\n".join(map(source, formulas))
    return formulas if len(formulas) > 1 else formulas[0]


def _formula(line: Row, names: Names) -> Any:
    row = line[:-1] if line and line[-1].name in ("=", ".", ",", ";") else line  # "2 + 3 =" asks for 2 + 3
    try:
        formula = Descent(row, names, upper_sign=True).whole()
        if names.dependent:  # now that dy/dx has been seen, every y is y(x)
            formula = Descent(row, names, upper_sign=True).whole()
        if not any(atom.name in (r"\pm", r"\mp") for atom in walk(row)):
            return formula
        both = formula, Descent(row, names, upper_sign=False).whole()
        return sympy.Or(*both, evaluate=False) if formula.is_Relational else sympy.Tuple(*both)
    except (TypeError, ValueError, NotImplementedError) as error:  # InkError, and what SymPy itself refuses
        cause = " ".join(str(error).split())
        raise InkError(f"{plain.export([line])[:80]!r} has no meaning in SymPy: {cause}") from None
