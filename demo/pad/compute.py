"""Exact evaluation of an unevaluated SymPy tree, from its leaves up, refusing numbers too large to hold."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

MOST_DIGITS = 50_000
LARGEST_EXPONENT = 10**15
LARGEST_FACTORIAL = 12_000
CALCULUS = (sympy.Sum, sympy.Product, sympy.Integral, sympy.Limit, sympy.Derivative, sympy.Subs)

Scope = Mapping[str, "Definition"]


@dataclass
class Definition:
    """A variable, or with parameters a function. It is worked out only if it is used."""

    body: Any
    scope: Scope  # as it was on that line
    parameters: tuple[str, ...] = ()

    @cached_property
    def value(self) -> Any:
        return compute(self.body, self.scope)

    def call(self, arguments: list[Any]) -> Any:
        given = {name: Definition(value, {}) for name, value in zip(self.parameters, arguments, strict=True)}
        return compute(self.body, {**self.scope, **given})


def compute(node: Any, scope: Scope) -> Any:
    if node.is_Float:
        return sympy.Rational(str(node))  # so that 0.1 + 0.2 - 0.3 is 0
    if isinstance(node, sympy.Symbol):
        return scope[node.name].value if node.name in scope and not scope[node.name].parameters else node
    if isinstance(node, sympy.MatrixBase):
        return node.applyfunc(lambda cell: compute(cell, scope))
    if isinstance(node, CALCULUS):
        return _calculus(node, scope)
    if not node.args:
        return node
    arguments = [compute(argument, scope) for argument in node.args]
    if isinstance(node, AppliedUndef) and (known := scope.get(node.name)):
        return known.call(arguments) if known.parameters else known.value * sympy.Tuple(*arguments)[0]
    if node.is_Mul:
        arguments = _with_calls(arguments, scope)
    if node.is_Pow:
        return _power(*arguments)
    if isinstance(node, sympy.factorial | sympy.factorial2) and _exceeds(arguments[0], LARGEST_FACTORIAL):
        raise OverflowError
    result = node.func(*arguments)
    return result.doit() if any(getattr(argument, "is_Matrix", False) for argument in arguments) else result


def estimate(node: Any, scope: Scope) -> Any:
    """A power or factorial that is too large to be exact. Only outermost ones: a sum of them could cancel."""
    if not (node.is_Pow or isinstance(node, sympy.factorial)):
        raise OverflowError
    *base, count = (compute(argument, scope) for argument in node.args)
    if not count.is_number or _exceeds(count, LARGEST_EXPONENT):
        raise OverflowError
    return base[0].evalf(40) ** count if base else sympy.gamma(count.evalf(40) + 1)


def _calculus(node: Any, scope: Scope) -> Any:
    """The operator's own variables hide those of the page until it has acted."""
    own = set(node.args[1:2] if isinstance(node, sympy.Limit) else node.variables)
    inner = {name: known for name, known in scope.items() if sympy.Symbol(name) not in own}
    if isinstance(node, sympy.Limit):
        result = sympy.limit(compute(node.args[0], inner), node.args[1], compute(node.args[2], scope), node.args[3])
    else:
        result = node.func(*(compute(argument, inner) for argument in node.args)).doit()
    return result.subs({symbol: compute(symbol, scope) for symbol in own & result.free_symbols})


def _with_calls(factors: list[Any], scope: Scope) -> list[Any]:
    """p(3) is written like a product; it is a call if the page has defined p(x)."""
    done: list[Any] = []
    for factor in factors:
        known = scope.get(done[-1].name) if done and isinstance(done[-1], sympy.Symbol) else None
        if known and known.parameters:
            done[-1] = known.call(list(factor) if isinstance(factor, sympy.Tuple) else [factor])
        else:
            done.append(factor)
    return done


def _power(base: Any, exponent: Any) -> Any:
    if base not in (0, 1, -1):
        digits = sum(math.log10(max(abs(number.p), number.q)) for number in base.atoms(sympy.Rational))
        if _exceeds(exponent, MOST_DIGITS / digits if digits else LARGEST_EXPONENT):
            raise OverflowError
    if exponent.is_Rational and exponent.q % 2 and base.is_negative:
        return (-1) ** (exponent.p % 2) * (-base) ** exponent  # the real root
    return base**exponent


def _exceeds(number: Any, limit: float) -> bool:
    return bool(number.is_number and number.is_finite and abs(number.evalf(5)) > limit)
