"""SymPy operations that compute nothing, on numbers and matrices alike. Building `9^{9^{9}}` must take no time."""

from typing import Any

import sympy
from sympy.matrices.expressions import Determinant, MatAdd, MatMul, MatPow

from inkrec.ink import InkError


class Numeral(sympy.AtomicExpr):
    """A number whose value SymPy cannot see. To sort or print real ones it computes them, even a tower of powers."""

    is_commutative = True
    is_number = False

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling

    def __new__(cls, spelling: str) -> "Numeral":
        return super().__new__(cls)

    def _hashable_content(self) -> tuple[str]:
        return (self.spelling,)

    def _sympystr(self, printer: Any) -> str:
        return self.spelling


def is_matrix(value: Any) -> bool:
    return bool(getattr(value, "is_Matrix", False))


def quantity(value: Any) -> Any:
    if not isinstance(value, sympy.Expr):
        raise InkError("a relation or list stands where a value belongs")
    return value


def scalar(value: Any) -> Any:
    if is_matrix(quantity(value)):
        raise InkError("a matrix stands where a number belongs")
    return value


def add(terms: list[Any]) -> Any:
    if len(terms) == 1:
        return terms[0]
    shapes = {term.shape if is_matrix(quantity(term)) else None for term in terms}
    if len(shapes) > 1:
        raise InkError("the terms of a sum differ in shape")
    return (sympy.Add if None in shapes else MatAdd)(*terms, evaluate=False)


def multiply(*factors: Any) -> Any:
    if len(factors) == 1:
        return factors[0]
    matrices = [factor for factor in map(quantity, factors) if is_matrix(factor)]
    if any(left.cols != right.rows for left, right in zip(matrices, matrices[1:], strict=False)):
        raise InkError("the matrices of a product do not fit")
    return (MatMul if matrices else sympy.Mul)(*factors, evaluate=False)


def negate(value: Any) -> Any:
    return -value if quantity(value).is_Number and value.is_positive else multiply(sympy.S.NegativeOne, value)


def divide(top: Any, bottom: Any) -> Any:
    return multiply(top, power(scalar(bottom), sympy.S.NegativeOne))


def power(base: Any, exponent: Any) -> Any:
    if is_matrix(quantity(base)):
        return MatPow(_square(base), scalar(exponent), evaluate=False)
    return sympy.Pow(base, scalar(exponent), evaluate=False)


def root(radicand: Any, index: Any) -> Any:
    if not (index.is_Integer and index.is_positive):
        return power(radicand, power(index, sympy.S.NegativeOne))
    if index.is_odd and _is_negative_number(quantity(radicand)):
        return negate(root(-radicand, index))  # SymPy's own cube root of -8 is complex
    return power(radicand, sympy.Rational(1, index))


def _is_negative_number(value: Any) -> bool:
    if value.is_Mul and len(value.args) == 2:
        return value.args[0] is sympy.S.NegativeOne and isinstance(value.args[1], Numeral)
    return bool(value.is_Number and value.is_negative)


def determinant(matrix: Any) -> Any:
    return Determinant(_square(matrix)) if is_matrix(matrix) else call(sympy.Function("det"), matrix)


def call(function: Any, *arguments: Any) -> Any:
    return function(*map(scalar, arguments), evaluate=False)


def _square(matrix: Any) -> Any:
    if matrix.rows != matrix.cols:
        raise InkError("a matrix must be square to have a power or determinant")
    return matrix
