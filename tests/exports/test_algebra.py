import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from math_prints import export, printed_formulas, result_of
from sympy import Eq, Function, I, Matrix, Rational, Symbol, cos, pi, sin, sqrt
from sympy.abc import a, b, n, x, y

from inkrec import InkError
from inkrec.result_json import exported_text

f = Function("f")
TOWER = "9^{9^{9^{9^{9}}}}"


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        (r"12-3-2\times 4\div 8", 8),
        (r"-2^{2}+1.5", -2.5),
        (r"2\cdot-3", -6),
        (r"2\frac{1}{2}+50\%", 3),
        (r"2+3=", 5),
        (r"1/2x", 1 / (2 * x)),
        (r"2a(x+1)b", 2 * a * b * (x + 1)),
        (r"f(x+1)y", f(x + 1) * y),
        (r"\alpha_{1}+\hat{x}", Symbol("alpha_1") + Symbol("xhat")),
        (r"e^{i\pi}+i", I - 1),
        (r"\sqrt{x}+\sqrt[3]{-8}", sqrt(x) - 2),
        (r"\sin 2x\cos^{2}y", sin(2 * x) * cos(y) ** 2),
        (r"\sin(x)^{2}", sin(x) ** 2),
        (r"\sin^{-1}1+\cos 60^{\circ}", pi / 2 + Rational(1, 2)),
        (r"\log 100+\log_{2}8+\ln e", 6),
        (r"\gcd(12,18)+\max(1,2)", 8),
        (r"||-2|-|5||+\lfloor 2.5\rfloor", 5),
        (r"4!+5!!+\binom{5}{2}", 49),
        (r"\sum_{i=1}^{3}i^{2}+1", 15),
        (r"\prod_{k=1}^{n}k", sympy.factorial(n)),
        (r"\sum_{n=0}^{1}a_{n}", sympy.IndexedBase(a)[0] + sympy.IndexedBase(a)[1]),
        (r"\int_{0}^{1}\int_{0}^{2}x+ydydx", 3),
        (r"\int\frac{dx}{x}", sympy.log(x)),
        (r"\int_{0}^{\pi}\sin xdx+1", 3),
        (r"\lim_{x\rightarrow 0}\frac{\sin x}{x}", 1),
        (r"\lim_{x\rightarrow 0^{-}}\frac{|x|}{x}", -1),
        (r"\frac{d^{2}}{dx^{2}}x^{3}+x", 7 * x),
        (r"\frac{\partial^{2}}{\partial x\partial y}(xy)", 1),
        (r"\frac{dy}{dx}-y", Function("y")(x).diff(x) - Function("y")(x)),
        (r"f^{\prime\prime}(x)", f(x).diff(x, 2)),
        (r"\begin{vmatrix} 1 & 2 \\ 3 & 4 \end{vmatrix}", -2),
        (r"\begin{cases} x, & x>0 \\ 0 & else \end{cases}", sympy.Piecewise((x, x > 0), (0, True))),
    ],
)
def test_values(formula, value):
    assert sympy.simplify(export("sympy", formula).doit() - value).is_zero
    if "_{n}" not in formula:  # an indexed letter has to be declared
        assert sympy.simplify(sympy.sympify(exported_text(result_of(formula), "sympy")).doit() - value).is_zero


def test_matrices_keep_their_order():
    formula = r"2\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}^{T}\begin{pmatrix} n \\ 0 \end{pmatrix}"
    assert export("sympy", formula).doit() == Matrix([2 * n, 4 * n])


def test_relations_chains_and_lines():
    assert export("sympy", r"0<x\leq y") == sympy.And(sympy.Lt(0, x), x <= y)
    assert export("sympy", r"\begin{cases} x=1 \\ y=2 \end{cases}") == Eq(x, 1) & Eq(y, 2)
    assert export("sympy", r"x=\pm 2") == Eq(x, 2) | Eq(x, -2)
    assert export("sympy", "e=2", "e") == [Eq(Symbol("e"), 2), Symbol("e")]


def test_nothing_is_evaluated():
    equation = export("sympy", "1+1=2")
    assert (equation.func, equation.lhs.args) == (Eq, (1, 1))
    for formula in (r"T!<\sin T<2T", r"\sum_{i=1}^{T}|T+i|", r"f^{\prime}(T+1)", r"\begin{vmatrix} T \end{vmatrix}"):
        assert export("sympy", formula.replace("T", TOWER)).has(export("sympy", TOWER))


@pytest.mark.parametrize(
    "formula",
    [
        "T",
        "x^{T+1}",
        r"\max(T+1,T+2)",
        r"x=\pm(T+1)",
        r"T\begin{pmatrix} 1 \\ 2 \end{pmatrix}",
        r"\begin{cases} x=T+1 \\ y=T+2 \end{cases}",
    ],
)
@pytest.mark.parametrize(
    ("huge", "printed"),
    [
        (TOWER, "9**(9**(9**(9**9)))"),
        ("9^{99999999999}", "9**99999999999"),
        ("e^{e^{e^{e^{e}}}}", "E**(E**(E**(E**E)))"),
    ],
)
def test_printing_evaluates_nothing(formula, huge, printed):
    assert printed in exported_text(result_of(formula.replace("T", huge)), "sympy")


SHAPES = ["{}+{}", "{}-({})", "-{}-{}", r"{}\times-{}", r"{}\div {}", "({})({})", r"\frac{{{}}}{{{}}}", "({})^{{-2}}{}"]


@settings(max_examples=100)
@given(
    st.recursive(
        st.sampled_from(["2", "1", "x", r"\pi ", r"\sqrt[3]{-8}", "7!"]),
        lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner),
        max_leaves=6,
    ).filter(lambda formula: "(x)" not in formula)  # that would be a call
)
def test_the_printed_source_has_the_value_of_the_objects(formula):
    printed, built = sympy.sympify(exported_text(result_of(formula), "sympy")), export("sympy", formula).doit()
    assert complex(printed.subs(x, 0.37)) == pytest.approx(complex(built.subs(x, 0.37)), nan_ok=True)


def test_a_page_is_printed_a_formula_a_line():
    page = result_of(r"\begin{pmatrix} 1 & 20 \\ 30 & 4 \end{pmatrix}", r"\frac{-1.5}{2a}=x")
    assert exported_text(page, "sympy") == "Matrix([[1, 20], [30, 4]])\nEq((-1.5)/(2*a), x)"


def test_text_is_a_name_and_never_code():
    assert export("sympy", r"\text{exit(1)}") == Symbol("exit(1)")
    for formula, printed in [
        (r"\text{exit(1)}", "Symbol('exit(1)')"),
        (r"y^{\prime}+\lambda", "Symbol(\"y'\") + Symbol('lambda')"),
        (r"f^{-1}(E)", "Function('f^-1')(Symbol('E'))"),
    ]:
        assert exported_text(result_of(formula), "sympy") == printed


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("1+", "something is missing"),
        (r"\frac{1}{}", "something is missing"),
        ("(x", r"'\(' was not expected"),
        (r"A\cup B", "'∪' was not expected"),
        (r"\int x", "needs a differential"),
        (r"\sum x", "needs limits"),
        (r"(a=b)+1", "relation or list stands where a value belongs"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 \end{pmatrix}", "differ in length"),
        (r"\begin{pmatrix} 1 \\ 3 \end{pmatrix}+1", "differ in shape"),
    ],
)
def test_no_meaning(formula, cause):
    with pytest.raises(InkError, match=f"has no meaning in SymPy: .*{cause}"):
        export("sympy", formula)


def test_all_that_the_grammar_prints_is_built_or_refused():
    built = []
    for formula in printed_formulas(8, [*"12xyd+-=,!()|", r"\sum", r"\int", r"\sin", r"\prime", r"\hat"]):
        try:
            built.append(export("sympy", formula))
            compile(exported_text(result_of(formula), "sympy"), formula, "eval")
        except InkError as error:
            assert "\n" not in str(error)
    assert len(built) > 25 and all(isinstance(each, sympy.Basic) for each in built)
