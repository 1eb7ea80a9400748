"""SymPy objects as one line of Python source, in the order in which they were written."""

from keyword import iskeyword
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter


class _Printer(StrPrinter):
    """A name such as `y'`, `E` or a taught label is quoted, so that it stays a name."""

    def _print_Symbol(self, symbol: Any) -> str:
        return _named("Symbol", symbol.name)

    def _print_Limit(self, limit: Any) -> str:
        *arguments, side = limit.args
        return f"Limit({self.stringify(arguments, ', ')}, dir={side.name!r})"

    def _print_Function(self, call: Any) -> str:
        name = _named("Function", call.name) if isinstance(call, AppliedUndef) else call.func.__name__
        return f"{name}({self.stringify(call.args, ', ')})"

    def _print_Mul(self, product: Any) -> str:
        negative, text = product.args[0] is sympy.S.NegativeOne, ""
        for factor in product.args[negative:]:
            if factor.is_Pow and factor.exp is sympy.S.NegativeOne:
                text = f"{text or 1}/{self.parenthesize(factor.base, PRECEDENCE['Mul'])}"
            else:
                text += "*" * bool(text) + self.parenthesize(factor, PRECEDENCE["Mul"], strict=True)
        return "-" * negative + text

    def _print_MatrixBase(self, matrix: Any) -> str:
        return f"Matrix({self._print(matrix.tolist())})"


def _named(kind: str, name: str) -> str:
    return name if name.isidentifier() and not (iskeyword(name) or name in sympy.__all__) else f"{kind}({name!r})"


def source(formula: Any) -> str:
    return _Printer({"order": "none"}).doprint(formula)
