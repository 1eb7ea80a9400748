"""Recursive descent over a row of the tree, from lists and relations down to single symbols."""

from collections.abc import Container
from dataclasses import replace
from itertools import pairwise
from typing import Any

import sympy

from inkrec.domains.math.exports import plain
from inkrec.domains.math.exports.algebra import build, calculus, functions, grids
from inkrec.domains.math.exports.algebra.names import Names, full_name, stem
from inkrec.domains.math.exports.symbols import SIGNS, is_number
from inkrec.domains.math.exports.tree import BINOMIAL, Fenced, has_scripts, is_mixed_number, split_primes
from inkrec.domains.math.latex import Atom, Row
from inkrec.ink import InkError

_RELATIONS = {"=": sympy.Eq, r"\neq": sympy.Ne, "<": sympy.Lt, ">": sympy.Gt, r"\leq": sympy.Le, r"\geq": sympy.Ge}
_TIMES = (r"\times", r"\cdot", "*")
_OVER = ("/", r"\div", ":")
_ENDS_PRODUCT = {*_RELATIONS, *SIGNS, *_TIMES, *_OVER, ",", ";"}
_FENCES = {"|": sympy.Abs, r"\lfloor": sympy.floor, r"\lceil": sympy.ceiling}


class Descent:
    """`upper_sign` says which half of ± and ∓ to read."""

    def __init__(self, row: Row, names: Names, upper_sign: bool) -> None:
        self.rest = list(row)
        self.names = names
        self._upper_sign = upper_sign

    def whole(self) -> Any:
        items = [self._chain()]
        while self._take((",", ";")):
            items.append(self._chain())
        return items[0] if len(items) == 1 else sympy.Tuple(*items)

    def read(self, row: Row) -> Any:
        """Another row of the same formula."""
        return Descent(row, self.names, self._upper_sign).whole()

    def count(self, row: Row) -> Any:
        """The index of a root or the order of a derivative, whose value decides what is built."""
        is_whole = len(row) == 1 and row[0].name.isdecimal() and not has_scripts(row[0])
        return sympy.Integer(int(row[0].name)) if is_whole else self.read(row)

    def term(self) -> Any:
        value = self._signed()
        while operator := self._take(_TIMES + _OVER):
            value = (build.multiply if operator in _TIMES else build.divide)(value, self._signed())
        return value

    def product(self, until: Container[str] = ()) -> Any:
        """Factors side by side. They bind more tightly than a written operator."""
        factors = [self._factor()]
        while self.rest and self.rest[0].name not in _ENDS_PRODUCT and self.rest[0].name not in until:
            factors.append(self._factor())
        return build.multiply(*factors)

    def _take(self, names: Container[str]) -> str | None:
        if not (self.rest and self.rest[0].name in names):
            return None
        if has_scripts(self.rest[0]):
            raise InkError(f"{_shown(self.rest[0])} cannot have a script")
        return self.rest.pop(0).name

    def _chain(self) -> Any:
        sides, relations = [self._sum()], []
        while relation := self._take(_RELATIONS):
            relations.append(_RELATIONS[relation])
            sides.append(self._sum())
        if not relations:
            return sides[0]
        links = [relation(*pair, evaluate=False) for relation, pair in zip(relations, pairwise(sides), strict=True)]
        return links[0] if len(links) == 1 else sympy.And(*links, evaluate=False)

    def _sum(self) -> Any:
        terms = [self.term()]
        while self.rest and self.rest[0].name in SIGNS:
            terms.append(self.term())
        return build.add(terms)

    def _signed(self) -> Any:
        if not (sign := self._take(SIGNS)):
            return self.product()
        negative = sign in ("-", r"\mp" if self._upper_sign else r"\pm")
        return build.negate(self._signed()) if negative else self._signed()

    def _factor(self) -> Any:
        if not self.rest:
            raise InkError("something is missing")
        atom = self.rest.pop(0)
        if calculus.is_operator(atom):
            return calculus.apply(atom, self)
        if atom.name in functions.NAMED:
            return functions.named(atom, self)
        if stem(atom) is not None and functions.is_called(atom, self.rest):
            value = functions.unknown(atom, self)
        elif stem(atom) is not None:
            value = self.raised(self._variable(atom), split_primes(atom.sup)[1])
        elif is_mixed_number([atom, *self.rest[:1]]):
            value = build.add([self._plain(atom), self._plain(self.rest.pop(0))])
        elif atom.sub:
            raise InkError(f"{_shown(atom)} cannot have a subscript")
        else:
            value = self.raised(self._plain(atom), atom.sup)
        return self._with_suffixes(value)

    def _with_suffixes(self, value: Any) -> Any:
        while self.rest and self.rest[0].name in ("!", r"\%") and not self.rest[0].sub:
            suffix = self.rest.pop(0)
            if suffix.name == r"\%":
                value = build.divide(value, sympy.Integer(100))
            else:
                value = build.call(sympy.factorial2 if self._take(("!",)) else sympy.factorial, value)
            value = self.raised(value, suffix.sup)
        return value

    def raised(self, base: Any, sup: Row) -> Any:
        if sup == [Atom(r"\circ")]:
            return build.divide(build.multiply(base, sympy.pi), sympy.Integer(180))
        if build.is_matrix(base) and sup in ([Atom("T")], [Atom(r"\top")]):
            return sympy.Transpose(base)
        return build.power(base, self.read(sup)) if sup else base

    def _variable(self, atom: Atom) -> Any:
        if not self.names.is_indexed(atom):
            return self.names.value(full_name(atom))
        return sympy.IndexedBase(sympy.Symbol(full_name(replace(atom, sub=[]))))[self.items(atom.sub)]

    def items(self, row: Row) -> tuple[Any, ...]:
        """The values of a row with commas."""
        value = self.read(row)
        return tuple(value) if isinstance(value, sympy.Tuple) else (value,)

    def _plain(self, atom: Atom) -> Any:
        """An atom without its scripts."""
        if is_number(atom.name):
            return self.names.number(sympy.Float(atom.name) if "." in atom.name else sympy.Integer(int(atom.name)))
        if isinstance(atom, Fenced):
            return self._fenced(atom)
        arguments = list(map(self.read, atom.arguments))
        match atom.name:
            case r"\infty":
                return sympy.oo
            case r"\frac":
                return build.divide(*arguments)
            case r"\sqrt":
                return build.root(arguments[0], self.count(atom.index or [Atom("2")]))
            case r"\overline":
                return build.call(sympy.conjugate, *arguments)
        if atom.name == BINOMIAL:
            return build.call(sympy.binomial, *arguments)
        raise InkError(f"{_shown(atom)} was not expected")

    def _fenced(self, atom: Fenced) -> Any:
        if atom.grid:
            return grids.read(atom.opening + atom.closing, atom.grid, self)
        if atom.opening + atom.closing in ("()", "[]", r"\{\}"):
            return self.read(atom.arguments[0])
        if atom.opening in _FENCES and atom.closing:
            return build.call(_FENCES[atom.opening], self.read(atom.arguments[0]))
        raise InkError(f"{_shown(atom)} was not expected")


def _shown(atom: Atom) -> str:
    return repr(plain.export([[replace(atom, sub=[], sup=[])]])[:40])
