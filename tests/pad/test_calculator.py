import math
import time
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkrec import Line, Result
from inkrec.domains.math.exports import EXPORTERS
from inkrec.result_json import exported_text
from inkrec_demo.pad.answer import sides
from inkrec_demo.pad.calculator import OVERRUN, Calculator
from inkrec_demo.pad.evaluate import answer


def answered(page):
    *equations, formula = page.split("; ")
    return answer(formula, equations)


@pytest.mark.parametrize(
    "page, value",
    [
        (r"\frac{1}{2}+\frac{1}{4}=", r"=\frac{3}{4}=0.75"),
        (r"\sqrt{8}=", r"=2 \sqrt{2}\approx 2.828427125"),
        ("0.1+0.2-0.3=", "=0"),
        ("a=3; b=a+1; a=10; ab=", "=40"),
        ("e=2; e^{2}=", "=4"),
        (r"a=-8; \sqrt[3]{a}=", "=-2"),
        (r"x=3; \int_{0}^{2}xdx=", "=2"),
        (r"x=3; \frac{d}{dx}x^{2}=", "=6"),
        (r"n=100; \sum_{i=1}^{n}i=", "=5050"),
        (r"f(x)=x^{2}; p(x)=x+1; f(3)+2p(3)=", "=17"),
        (r"\begin{vmatrix} 1 & 2 \\ 3 & 4 \end{vmatrix}=", "=-2"),
        ("9^{9^{9}}=", r"\approx 4.281247732 \cdot 10^{369693099}"),
        ("10^{5000}+1-10^{5000}=", "=1"),
        ("a=9^{9^{9^{9}}}; 1+1=", "=2"),
        ("2+=", ""),
        ("2+3=6", ""),
    ],
)
def test_values(page, value):
    assert answered(page).latex == value


@pytest.mark.parametrize(
    "page, reason",
    [
        ("9^{9^{9^{9}}}=", "too large"),
        ("9^{9^{9}}+1-9^{9^{9}}=", "too large"),
        (r"\frac{1}{0}=", "no value"),
        ("a=1; a+b=", "value to b"),
    ],
)
def test_no_value_has_a_reason(page, reason):
    assert reason in answered(page).note and not answered(page).latex


@given(*[st.integers(0, 999)] * 3)
def test_arithmetic_agrees_with_python(a, b, c):
    assert int(answered(rf"a={a}; a^{{2}}-{b}\times {c}=").short) == a**2 - b * c


def test_plots():
    parabola = answered("a=2; x=1; y=ax^{2}").plot
    assert (parabola.start, parabola.values[0], min(parabola.values)) == (-6, 72, 0)
    root = answered(r"f(t)=\sqrt{t}").plot
    assert root.variable == "t" and math.isnan(root.values[0]) and root.values[-1] == pytest.approx(6**0.5)
    assert answered("y=ax").plot is answered("a=2").plot is None


def test_copying_as_sympy_computes_nothing():
    result = Result(lines=(Line("2+9^{9^{9^{9}}}", (), (0, 0, 0, 0), 1),), exporters=EXPORTERS)
    assert exported_text(result, "sympy") == "2 + 9**(9**(9**9))"


def test_only_outer_equals_signs_divide():
    assert sides(r"s=\sum_{i=1}^{3}\{i=") == ["s", r"\sum_{i=1}^{3}\{i", ""]


def test_an_endless_formula_is_given_up_and_the_next_is_answered():
    lines = [Line(text, (), (0, 0, 0, 0), 1) for text in (r"\prod_{k=1}^{99999999}k=", "1+1=")]
    with closing(Calculator(time_limit=2)) as calculator:
        calculator.consider(lines)
        while calculator.busy:
            time.sleep(0.02)
            calculator.consider(lines)
        assert [calculator.answer(lines[0]), calculator.answer(lines[1]).short] == [OVERRUN, "2"]
