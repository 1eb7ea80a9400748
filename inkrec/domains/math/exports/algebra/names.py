"""What the letters of a page stand for: constants, variables, indexed terms or functions."""

from dataclasses import dataclass, field
from typing import Any

import sympy

from inkrec.domains.math.exports import plain
from inkrec.domains.math.exports.algebra.build import Numeral
from inkrec.domains.math.exports.symbols import PRIME, is_letter
from inkrec.domains.math.exports.tree import Text, split_primes
from inkrec.domains.math.latex import ACCENTS, Atom, Row, walk

_CONSTANTS = {"e": sympy.E, "i": sympy.I, "pi": sympy.pi}


@dataclass
class Names:
    constants: dict[str, Any]
    inert: bool = False  # numbers are only to be printed
    indices: set[str] = field(default_factory=set)  # of the sums, products and limits being read
    dependent: dict[str, list[Any]] = field(default_factory=dict)  # y of dy/dx, and its variables

    @classmethod
    def of_page(cls, lines: list[Row]) -> "Names":
        """`e` and `i` are constants, unless the page gives them a value or counts with them."""
        counting = {inner.name for line in lines for atom in walk(line) for inner in walk(atom.sub)}
        assigned = {line[0].name for line in lines if len(line) > 2 and line[1].name == "=" and not line[0].sup}
        return cls({name: value for name, value in _CONSTANTS.items() if name not in counting | assigned})

    def value(self, name: str) -> Any:
        if name in self.dependent:
            return sympy.Function(name)(*self.dependent[name])
        return self.number(self.constants[name]) if name in self.constants else sympy.Symbol(name)

    def number(self, value: Any) -> Any:
        return Numeral(sympy.sstr(value, full_prec=False)) if self.inert else value

    def is_indexed(self, atom: Atom) -> bool:
        return any(stem(inner) in self.indices for inner in walk(atom.sub))


def stem(atom: Atom) -> str | None:
    """The name of a letter as SymPy spells it (`x`, `alpha`, `xhat`), or None for any other atom."""
    if isinstance(atom, Text):
        return atom.words
    if atom.name in ACCENTS and len(inner := atom.arguments[0]) == 1 and not inner[0].sup and stem(inner[0]):
        letter, mark, sub = full_name(inner[0]).partition("_")
        return letter + ("bar" if atom.name == r"\overline" else atom.name[1:]) + mark + sub
    if not is_letter(atom.name):
        return None
    return plain.export([[Atom(atom.name)]]) if "{" in atom.name else atom.name.removeprefix("\\")


def full_name(atom: Atom, primes: bool = True) -> str:
    """With its subscript and primes: `x_1`, `y'`."""
    sub = plain.export([atom.sub]).replace(" ", "")
    return f"{stem(atom)}{'_' * bool(sub)}{sub}" + "'" * (split_primes(atom.sup)[0] * primes)


def is_variable(row: Row) -> bool:
    return len(row) == 1 and stem(row[0]) is not None and all(atom.name == PRIME for atom in row[0].sup)
