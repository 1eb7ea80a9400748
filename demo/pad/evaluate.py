"""The answer to one formula: its value if it ends in "=", or its plot if it is y = f(x)."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import sympy
from sympy.core.function import AppliedUndef

from inkrec import InkError, Line, Result
from inkrec.domains.math.exports import EXPORTERS

from .answer import Answer, Plot, sides
from .compute import CALCULUS, Definition, Scope, compute, estimate

DIGITS = 10
LONGEST_NUMBER = 10**24
LONGEST_LATEX = 300
SAMPLES = 401
REACHES = (6.0, 60.0, 600.0)  # of a plot, to either side of 0; the first in which there is something to see


def answer(formula: str, equations: Sequence[str] = ()) -> Answer:
    """`equations` are the earlier lines, which may give variables and functions their meaning."""
    scope: Scope = {}
    for equation in equations:
        with suppress(InkError):
            scope = {**scope, **_defined(sides(equation), scope)}
    parts = sides(formula)
    try:
        if len(parts) > 1 and not parts[-1]:
            return _value(_parse(parts[-2], scope), scope)
        return Answer(plot=_plot(_defined(parts, scope)))
    except InkError:  # half written
        return Answer()
    except (OverflowError, MemoryError):
        return Answer(note="This is too large to work out.")
    except Exception:  # SymPy has no one error for what it cannot do
        return Answer(note="" if parts[-1] else "This cannot be worked out.")


def _parse(latex: str, scope: Scope) -> Any:
    return _exported(latex, tuple(name for name in "ei" if name in scope))


@lru_cache(1024)
def _exported(latex: str, variables: tuple[str, ...]) -> Any:
    """`variables` are letters that would otherwise be read as constants."""
    lines = tuple(Line(text, (), (0, 0, 0, 0), 1) for text in (*(f"{name}=0" for name in variables), latex))
    exported = Result(lines=lines, exporters=EXPORTERS).export("sympy")
    return exported[-1] if variables else exported


def _defined(parts: list[str], scope: Scope) -> Scope:
    if len(parts) < 2:
        return {}
    name, body = _exported(parts[0], ("e", "i")), _parse(parts[1], scope)
    if isinstance(name, sympy.Symbol):
        return {name.name: Definition(body, scope)}
    if isinstance(name, AppliedUndef) and all(isinstance(each, sympy.Symbol) for each in name.args):
        return {name.name: Definition(body, scope, tuple(each.name for each in name.args))}
    return {}


def _value(question: Any, scope: Scope) -> Answer:
    try:
        value = compute(question, scope)
    except OverflowError:
        return _said(approximate=_decimal(estimate(question, scope)))
    if value.has(sympy.nan, sympy.zoo, sympy.AccumBounds):
        return Answer(note="This has no value.")
    if unknown := sorted({each.name for each in value.free_symbols | value.atoms(AppliedUndef)}):
        if question.has(*CALCULUS) and not value.has(*CALCULUS):
            return _said(sympy.latex(value, ln_notation=True))
        return Answer(note="" if question.is_Atom else f"No earlier line gives a value to {', '.join(unknown)}.")
    if value.is_number and not value.is_real:
        value = sympy.expand_complex(value)
    numbers = value.atoms(sympy.Rational)
    if value.has(*CALCULUS) or any(max(abs(number.p), number.q) >= LONGEST_NUMBER for number in numbers):
        return _said(approximate=_decimal(value))
    exact = sympy.latex(value, ln_notation=True, mat_delim="(")
    if value.is_Integer or not (value.is_number and value.is_finite and value.is_real):
        return _said(exact)
    decimal, in_decimals = _decimal(value), question.has(sympy.Float)
    if value.is_Rational and sympy.Rational(str(value.evalf(DIGITS))) == value:
        return _said(decimal) if in_decimals else Answer(f"={exact}={decimal}", exact)
    return _said("" if in_decimals or len(exact) > 60 else exact, decimal)


def _said(exact: str = "", approximate: str = "") -> Answer:
    if len(exact + approximate) > LONGEST_LATEX:
        return Answer(note="The value is too long to show.")
    latex = (f"={exact}" if exact else "") + (rf"\approx {approximate}" if approximate else "")
    return Answer(latex, exact or approximate)


def _decimal(value: Any) -> str:
    number = value.evalf(DIGITS)
    if number.has(*CALCULUS):
        raise NotImplementedError
    return str(sympy.latex(number, min=-5, max=DIGITS + 1, mat_delim="("))


def _plot(defined: Scope) -> Plot | None:
    """For y = ... in x, even if x has a value; for f(t) = ...; and for any line with one unknown letter."""
    for name, definition in defined.items():
        own = definition.parameters or (("x",) if name == "y" else ())
        curve = compute(definition.body, {key: known for key, known in definition.scope.items() if key not in own})
        if not isinstance(curve, sympy.Expr) or curve.is_Matrix or len(curve.free_symbols) != 1:
            return None
        (variable,) = curve.free_symbols
        if variable.name == name or curve.has(AppliedUndef):
            return None
        for reach in REACHES:
            values = _sampled(curve, variable, reach)
            if len(real := np.flatnonzero(np.isfinite(values))) > 2:
                start, stop = max(real[0] - SAMPLES // 20, 0), min(real[-1] + SAMPLES // 20, SAMPLES - 1)
                low, high = np.linspace(-reach, reach, SAMPLES)[[start, stop]].tolist()
                return Plot(variable.name, low, high, tuple(values[start : stop + 1]))
    return None


def _sampled(curve: Any, variable: Any, reach: float) -> list[float]:
    over_the_reals = curve.replace(sympy.factorial, lambda n: sympy.gamma(n + 1)).replace(
        lambda node: node.is_Pow and node.exp.is_Rational and node.exp.q > 1 and node.exp.q % 2,
        lambda node: sympy.sign(node.base) ** node.exp.p * abs(node.base) ** node.exp,
    )
    function = sympy.lambdify(variable, over_the_reals, ["math", "mpmath"], dummify=True)

    def at(x: float) -> float:
        try:
            y = float(function(x))
        except (ArithmeticError, ValueError, TypeError):
            return math.nan
        return y if abs(y) < 1e100 else math.nan

    return [at(round(x, 9)) for x in np.linspace(-reach, reach, SAMPLES).tolist()]
