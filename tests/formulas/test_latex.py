import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkrec.domains.math.latex import parse, render


@pytest.mark.parametrize(
    ("written", "tidy"),
    [
        (r"x ^ 2 _ { i }", "x_{i}^{2}"),
        (r"\left( \dfrac 1 {x} \right) \le \alpha  y", r"(\frac{1}{x})\leq\alpha y"),
        (r"f''(x)", r"f^{\prime\prime}(x)"),
        (r"\sqrt [3] x\,\mathds R", r"\sqrt[3]{x}\mathbb{R}"),
        (r"\binom nk", r"(\begin{matrix} n \\ k \end{matrix})"),
        (r"\begin{bmatrix}1&2\\3&4\\\end{bmatrix}", r"[\begin{matrix} 1 & 2 \\ 3 & 4 \end{matrix}]"),
    ],
)
def test_one_layout_has_one_spelling(written, tidy):
    assert render(parse(written)) == tidy


FORMULAS = st.recursive(
    st.sampled_from(["x", "2", "+", r"\alpha ", r"\sin ", r"\{"]),
    lambda inner: st.builds(
        str.format, st.sampled_from(["{}{}", r"\frac{{{}}}{{{}}}", "{}y^{{{}}}", r"\sqrt[{}]{{{}}}"]), inner, inner
    ),
)


@given(FORMULAS)
def test_rendering_keeps_the_tree(formula):
    assert parse(render(parse(formula))) == parse(formula)
