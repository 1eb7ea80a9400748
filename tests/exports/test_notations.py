import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from math_prints import export, printed_formulas

from inkrec import InkError
from inkrec.domains.math import latex
from inkrec.domains.math.exports import EXPORTERS
from inkrec.domains.math.exports.labels import label_latex
from inkrec.training.math.vocabulary import LABELS

ARITY = dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2) | {"msubsup": 3, "munderover": 3}


def tags(mathml):
    return [(element.tag.partition("}")[2], element) for element in ElementTree.fromstring(mathml).iter()]


def outline(element):
    tag = element.tag.partition("}")[2]
    return f"{tag}({' '.join(map(outline, element))})" if len(element) else element.text or "∅"


def test_latex_comes_first_and_nothing_heavy_is_imported():
    assert list(EXPORTERS) == ["latex", "mathml", "typst", "text", "sympy"]
    check = "import sys, inkrec.domains.math.exports; assert 'sympy' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize(
    ("formula", "mathml", "typst", "text"),
    [
        (r"12.5x_{i}^{2}", "mrow(12.5 msubsup(x i 2))", "12.5 x_i^2", "12.5x_i^2"),
        (r"x^{2}y", "mrow(msup(x 2) y)", "x^2 y", "x^2 y"),
        (r"\frac{a+1}{2b}", "mfrac(mrow(a + 1) mrow(2 b))", "frac(a + 1, 2 b)", "(a + 1)/(2b)"),
        (r"\frac{1}{2}x", "mrow(mfrac(1 2) x)", "frac(1, 2) x", "(1/2)x"),
        (r"2\frac{1}{2}", "mrow(2 mfrac(1 2))", "2 frac(1, 2)", "2 1/2"),
        (r"\frac{a,b}{}", "mfrac(mrow(a , b) ∅)", r'frac(a \, b, "")', "(a, b)/()"),
        (r"\sqrt[3]{\pi}\leq-1", "mrow(mroot(π 3) ≤ − 1)", "root(3, pi) <= - 1", "root(3, π) ≤ -1"),
        (r"(a)^{2}(", "mrow(msup(mrow(( a )) 2) ()", r"(a)^2 \(", "(a)^2 ("),
        (r"\sum_{i}^{n}a", "mrow(munderover(∑ i n) a)", "sum_i^n a", "∑_i^n a"),
        (r"f^{\prime\prime}", "msup(f ″)", "f''", "f''"),
        (r"\vec{v}/|x|", "mrow(mover(v →) / mrow(| x |))", r"arrow(v) \/ abs(x)", "vec(v)/|x|"),
        (r"\binom{5}{k}", "mrow(( mfrac(5 k) ))", "binom(5, k)", "binom(5, k)"),
        (r"\phi\in\mathbb{R}", "mrow(ϕ ∈ ℝ)", "phi.alt in RR", "ϕ ∈ ℝ"),
        (
            r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}",
            "mrow([ mtable(mtr(mtd(1) mtd(2)) mtr(mtd(3) mtd(4))) ])",
            'mat(delim: "[", 1, 2; 3, 4)',
            "[1, 2; 3, 4]",
        ),
        (
            r"\begin{cases} 1 & x \\ 0 & y \end{cases}",
            "mrow({ mtable(mtr(mtd(1) mtd(x)) mtr(mtd(0) mtd(y))))",
            "cases(1 & quad x, 0 & quad y)",
            "{1, x; 0, y",
        ),
    ],
)
def test_notations(formula, mathml, typst, text):
    assert export("latex", formula) == formula
    assert outline(ElementTree.fromstring(export("mathml", formula))) == f"math({mathml})"
    assert export("typst", formula) == typst
    assert export("text", formula) == text


def test_several_lines_and_none():
    assert outline(ElementTree.fromstring(export("mathml", "a", "b"))) == "math(mtable(mtr(mtd(a)) mtr(mtd(b))))"
    assert (export("typst", "a", "b"), export("text", "a", "b")) == (r"a \ b", "a\nb")
    assert (len(tags(export("mathml"))), export("typst"), export("text")) == (1, "", "")


def test_all_that_the_grammar_prints_is_sound_mathml_and_keeps_its_digits():
    for formula in printed_formulas(3):
        elements = tags(export("mathml", formula))
        assert all(len(element) == ARITY[tag] for tag, element in elements if tag in ARITY), formula
        assert "mtext" not in dict(elements), formula
        digits = sorted(atom.name for atom in latex.walk(latex.parse(formula)) if atom.name.isdigit())
        shown = "".join(element.text or "" for _, element in elements)
        for notation in (shown, export("typst", formula), export("text", formula)):
            assert sorted(filter(str.isdigit, notation)) == digits, formula


@given(st.text(st.characters(categories=("L", "N", "P", "S")) | st.sampled_from(' \\{}$&#^_~%"<'), min_size=2))
@example(r"\input{/etc/passwd}")
@example(r"\frac")
@example("</math><script>")
@example('" #panic() "')
def test_a_taught_label_stays_text(label):
    shown = label_latex(label)
    if shown == label:  # a symbol that LaTeX has, or a user's macro
        assert export("text", shown) == label or len(export("text", shown)) == 1
        return
    assert outline(ElementTree.fromstring(export("mathml", shown + "^{2}"))) == f"math(msup({label} 2))"
    assert export("text", shown) == label
    assert export("typst", shown) == '"' + label.replace("\\", "\\\\").replace('"', '\\"') + '"'


def test_a_taught_symbol_stays_a_symbol():
    assert [label_latex(label) for label in (r"\heartsuit", r"\sin", "x")] == [r"\heartsuit", r"\sin", "x"]
    assert export("text", label_latex(r"\mathfrak{g}")) == "𝔤"


@pytest.mark.parametrize(
    ("label", "plain"),
    [(r"\operatorname{sgn}", "sgn"), (r"\mathbf{v}", "v"), (r"\hat{x}", "hat(x)"), (r"\face", r"\face")],
)
def test_harmless_latex_is_printed_as_given(label, plain):
    assert (label_latex(label), export("text", label)) == (label, plain)


@pytest.mark.parametrize("label", [r"\input", r"\write", r"\gdef", r"\catcode", r"\directlua", r"\mathrm{50%}"])
def test_latex_that_could_act_is_text(label):
    assert label_latex(label).startswith(r"\text{\textbackslash{}")


def test_the_models_own_labels_need_no_escape():
    assert {label for label in LABELS if label_latex(label) != label} <= {*latex.ACCENTS, r"\sqrt", "stray"}


def test_a_real_parser_takes_all_that_the_grammar_prints_and_any_label(pytestconfig):
    katex = pytestconfig.rootpath / "tests/diagrams/node_modules/katex"  # Mermaid brings it
    if not katex.is_dir():
        pytest.skip("KaTeX is not installed: npm install --prefix tests/diagrams")
    labels = [*"%}^_'~\\$&#", "a b", r"\input", r"\left", r"\over", r"\bar", r"\underbrace", r"\mathfrak{g}"]
    formulas = [*printed_formulas(3), *(label_latex(label) + "^{2}" for label in labels), "x^{2}^{3}"]
    script = """for (const formula of JSON.parse(fs.readFileSync(0)))
        try { require(process.argv[1]).renderToString(formula) } catch { console.log(formula) }"""
    run = subprocess.run(["node", "-e", script, katex], input=json.dumps(formulas), capture_output=True, text=True)
    assert run.stdout == "x^{2}^{3}\n"


def test_endless_nesting_is_refused():
    with pytest.raises(InkError, match="nested too deeply"):
        export("mathml", "(" * 2000 + ")" * 2000)
