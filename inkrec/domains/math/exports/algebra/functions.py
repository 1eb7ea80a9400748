"""Functions with a name, such as sin, and unknown ones, such as f."""

from typing import TYPE_CHECKING, Any

import sympy

from inkrec.domains.math.exports.algebra import build
from inkrec.domains.math.exports.algebra.names import full_name, is_variable
from inkrec.domains.math.exports.symbols import INTEGRALS, STACKED
from inkrec.domains.math.exports.tree import Fenced, split_primes
from inkrec.domains.math.latex import Atom, Row
from inkrec.ink import InkError

if TYPE_CHECKING:
    from inkrec.domains.math.exports.algebra.descent import Descent

_INVERTIBLE = ("sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "coth")
_INVERSES = {"\\" + name: getattr(sympy, "a" + name) for name in _INVERTIBLE}
NAMED = (
    {"\\" + name: getattr(sympy, name) for name in (*_INVERTIBLE, "exp", "log", "arg")}
    | {r"\arc" + name: getattr(sympy, "a" + name) for name in _INVERTIBLE[:3]}
    | {r"\ln": sympy.log, r"\max": sympy.Max, r"\min": sympy.Min, r"\Re": sympy.re}
)


class gcd(sympy.Function):  # in lower case, as SymPy prints a function by its class's name
    """SymPy's own gcd has no unevaluated form."""

    @classmethod
    def eval(cls, *numbers: Any) -> Any:
        return sympy.igcd(0, *numbers) if all(number.is_Integer for number in numbers) else None


NAMED |= {r"\gcd": gcd, r"\det": build.determinant}
_ENDS_ARGUMENT = {*NAMED, *STACKED, *INTEGRALS}


def named(atom: Atom, descent: "Descent") -> Any:
    """The argument is in brackets, or else runs up to the next operator or function: sin 2x cos x."""
    function, sup, outer_sup = NAMED[atom.name], atom.sup, []
    if sup == [Atom("-"), Atom("1")] and atom.name in _INVERSES:
        function, sup = _INVERSES[atom.name], []
    if descent.rest and _is_argument_list(descent.rest[0]):
        brackets = descent.rest.pop(0)
        arguments, outer_sup = descent.items(brackets.arguments[0]), brackets.sup
    else:
        arguments = (descent.product(until=_ENDS_ARGUMENT),)
    if len(arguments) > 1 and atom.name not in (r"\max", r"\min", r"\gcd"):
        raise InkError(f"{atom.name[1:]} takes one argument")
    if atom.name == r"\log":
        arguments += (descent.read(atom.sub or [Atom("10")]),)
    elif atom.sub:
        raise InkError(f"{atom.name[1:]} cannot have a subscript")
    value = function(*arguments) if atom.name == r"\det" else build.call(function, *arguments)
    return descent.raised(descent.raised(value, sup), outer_sup)


def is_called(letter: Atom, rest: Row) -> bool:
    """f(x + 1), p(x) and u(x, y) are calls, and a(x + 1) is a product."""
    if not (rest and _is_argument_list(rest[0])):
        return False
    (inner,) = rest[0].arguments
    primes, exponent = split_primes(letter.sup)
    if letter.name in ("f", "g", "h") or primes:
        return True
    return not exponent and letter.name != r"\pi" and (is_variable(inner) or Atom(",") in inner)


def unknown(letter: Atom, descent: "Descent") -> Any:
    brackets = descent.rest.pop(0)
    arguments = [*map(build.scalar, descent.items(brackets.arguments[0]))]
    primes, exponent = split_primes(letter.sup)
    name = full_name(letter, primes=False)
    if exponent == [Atom("-"), Atom("1")]:
        name, exponent = name + "^-1", []
    function = sympy.Function(name)
    if not primes:
        value = function(*arguments)
    elif len(arguments) > 1:
        raise InkError("a prime needs a function of one variable")
    elif arguments[0].is_Symbol:
        value = sympy.Derivative(function(*arguments), (arguments[0], primes))
    elif arguments[0].is_Atom:
        variable = sympy.Dummy("x")
        value = sympy.Subs(sympy.Derivative(function(variable), (variable, primes)), variable, arguments[0])
    else:
        value = sympy.Function(full_name(letter))(*arguments)  # Subs would compute the argument, to sort it
    return descent.raised(descent.raised(value, exponent), brackets.sup)


def _is_argument_list(atom: Atom) -> bool:
    return isinstance(atom, Fenced) and atom.opening + atom.closing == "()" and not atom.grid and not atom.sub
