"""Sums, products, limits, integrals and derivatives: operators that act on what follows them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import sympy

from inkrec.domains.math.exports.algebra import build
from inkrec.domains.math.exports.algebra.names import full_name, is_variable, stem
from inkrec.domains.math.exports.tree import has_scripts
from inkrec.domains.math.latex import Atom, Row
from inkrec.ink import InkError

if TYPE_CHECKING:
    from inkrec.domains.math.exports.algebra.descent import Descent


def is_operator(atom: Atom) -> bool:
    return atom.name in (r"\sum", r"\prod", r"\lim", r"\int") or _is_derivative(atom)


def apply(atom: Atom, descent: "Descent") -> Any:
    operators = {r"\sum": _series, r"\prod": _series, r"\lim": _limit, r"\int": _integral, r"\frac": _derivative}
    return operators[atom.name](atom, descent)


def _series(atom: Atom, descent: "Descent") -> Any:
    if not (is_variable(atom.sub[:1]) and atom.sub[1:2] == [Atom("=")] and atom.sup):
        raise InkError("a sum or product needs limits, such as i = 1 below and n above")
    low, high = (build.scalar(descent.read(row)) for row in (atom.sub[2:], atom.sup))
    with _index(atom.sub[0], descent) as index:
        return (sympy.Sum if atom.name == r"\sum" else sympy.Product)(build.scalar(descent.term()), (index, low, high))


def _limit(atom: Atom, descent: "Descent") -> Any:
    if not (is_variable(atom.sub[:1]) and atom.sub[1:2] == [Atom(r"\rightarrow")] and atom.sub[2:]) or atom.sup:
        raise InkError("a limit needs a variable and its goal, such as x → 0")
    *goal, last = atom.sub[2:]
    side = "+-"
    if last.sup in ([Atom("+")], [Atom("-")]):
        side, last = last.sup[0].name, replace(last, sup=[])
    with _index(atom.sub[0], descent) as index:
        return sympy.Limit(build.scalar(descent.term()), index, build.scalar(descent.read([*goal, last])), side)


@contextmanager
def _index(letter: Atom, descent: "Descent") -> Iterator[Any]:
    outer = descent.names.indices
    descent.names.indices = outer | {full_name(letter)}
    yield sympy.Symbol(full_name(letter))
    descent.names.indices = outer


def _integral(atom: Atom, descent: "Descent") -> Any:
    if bool(atom.sub) != bool(atom.sup):
        raise InkError("an integral needs both limits or none")
    integrand, letter = _take_integrand(descent.rest)
    limits = [build.scalar(descent.read(row)) for row in (atom.sub, atom.sup) if row]
    body = build.scalar(descent.read(integrand or [Atom("1")]))
    return sympy.Integral(body, (sympy.Symbol(full_name(letter)), *limits))


def _take_integrand(rest: Row) -> tuple[Row, Atom]:
    """Remove everything up to this integral's dx, which may be in a numerator."""
    inner_integrals = 0
    for position, atom in enumerate(rest):
        inner_integrals += atom.name == r"\int"
        if _is_differential(rest[position : position + 2]):
            found, end = (rest[:position], rest[position + 1]), position + 2
        elif atom.name == r"\frac" and _is_differential(atom.arguments[0][-2:]) and not _is_derivative(atom):
            top, bottom = atom.arguments
            fraction = replace(atom, arguments=[top[:-2] or [Atom("1")], bottom])
            found, end = ([*rest[:position], fraction], top[-1]), position + 1
        else:
            continue
        if not inner_integrals:
            del rest[:end]
            return found
        inner_integrals -= 1
    raise InkError("an integral needs a differential, such as dx")


def _is_differential(row: Row) -> bool:
    return row[:1] == [Atom("d")] and is_variable(row[1:]) and row[1].name != "d"


def _is_derivative(atom: Atom) -> bool:
    if atom.name != r"\frac" or not all(atom.arguments):
        return False
    top, bottom = atom.arguments
    marks = {top[0].name, *(mark.name for mark in bottom[::2])}
    return marks in ({"d"}, {r"\partial"}) and len(bottom) % 2 == 0 and all(map(stem, bottom[1::2]))


def _derivative(atom: Atom, descent: "Descent") -> Any:
    (mark, *operand), bottom = atom.arguments
    variables = [sympy.Symbol(full_name(letter)) for letter in bottom[1::2]]
    order, *orders = (descent.count(part.sup or [Atom("1")]) for part in (mark, *bottom[1::2]))
    if not all(count.is_Atom for count in orders) or order != sum(orders) or (has_scripts(atom) and not operand):
        raise InkError("the orders of a derivative do not match")
    if is_variable(operand) and sympy.Symbol(name := full_name(operand[0])) not in variables:
        known = descent.names.dependent.get(name, [])
        descent.names.dependent[name] = list(dict.fromkeys(known + variables))
    body = build.scalar(descent.read(operand) if operand else descent.product())
    if atom.sub:
        raise InkError("a derivative cannot have a subscript")
    return descent.raised(sympy.Derivative(body, *zip(variables, orders, strict=True)), atom.sup)
