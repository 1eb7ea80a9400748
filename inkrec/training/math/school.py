"""Random school mathematics as LaTeX: the short sums and equations that papers and textbooks seldom print."""

import re
from random import Random

_FORMS = {
    "Formula": r"""
        <Sum>=<Number> ¦ <Sum>=<Number> ¦ <Sum>= ¦ <Sum> ¦ <Poly>=<Number> ¦ <Poly>=<Number> ¦ <Poly>=<Poly> ¦ <Poly>=0
        ¦ <Var>=<Number> ¦ <Var>=-<Number> ¦ <Var>=<Poly> ¦ y=<Poly> ¦ f(x)=<Poly> ¦ <Poly><Rel><Poly> ¦ <Poly>
        ¦ <Var>=<Fraction> ¦ <Fraction><Op><Fraction>=<Number> ¦ <Whole>(<Poly>)=<Poly> ¦ (<Poly>)(<Poly>)=0
        ¦ (<Poly>)^{2}=<Poly> ¦ \frac{<Poly>}{<Term>}=<Term> ¦ \sqrt{<Poly>}=<Term> ¦ <Function><Var>=<Number>
        ¦ <Function>(<Poly>)=<Term> ¦ <Number> ¦ <Whole>\%<Op><Number> ¦ <Whole>^{\circ} ¦ <Whole>^{<Poly>}=<Whole>
        ¦ <Capital>=<Term><Var> ¦ <Var>_{<Digit>}=<Number> ¦ |<Poly>|<Rel><Number> ¦ f'(x)=<Poly> ¦ <Whole>:<Whole>""",
    "Sum": r"<Number><Op><Number> ¦ <Number><Op><Number> ¦ <Sum><Op><Number> ¦ (<Sum>)<Op><Number>",
    "Poly": r"<Term><Sign><Number> ¦ <Term><Sign><Term> ¦ <Term> ¦ <Poly><Sign><Term> ¦ -<Term><Sign><Number>",
    "Term": r"<Var> ¦ <Whole><Var> ¦ <Digit><Var> ¦ <Var>^{<Power>} ¦ <Digit><Var>^{<Power>} ¦ <Number> ¦ <Var><Var>",
    "Number": r"""<Whole> ¦ <Whole> ¦ <Whole> ¦ <Whole> ¦ <Whole> ¦ <Whole> ¦ <Whole>.<Digits> ¦ 0.<Digits> ¦ <Fraction>
        ¦ <Whole>^{<Power>} ¦ \sqrt{<Whole>} ¦ <Whole> ¦ <Whole>""",
    "Fraction": r"\frac{<Whole>}{<Whole>} ¦ \frac{<Digit>}{<Digit>} ¦ \frac{<Term>}{<Whole>} ¦ <Digit>/<Whole>",
    "Whole": "<Digit> ¦ <Digit> ¦ <Digit> ¦ <Digit><Digits> ¦ <Digit><Digits>",
    "Digits": "<Digit> ¦ <Digit> ¦ <Digit> ¦ 0 ¦ <Digit><Digits> ¦ 0<Digits>",
    "Digit": "¦".join("123456789"),
    "Power": "¦".join("22222334n"),
    "Var": "<Unknown> ¦ <Unknown> ¦ <Unknown> ¦ <Letter>",
    "Letter": "¦".join("xxxxxxxyyyyzzaabbcdnmktprsuvwhq"),
    "Capital": "¦".join("ABCDEFIKMPQRSTUVW"),
    "Sign": "+ ¦ -",
    "Op": r"+ ¦ + ¦ + ¦ - ¦ - ¦ \times ¦ \times ¦ \div ¦ \cdot",
    "Rel": r"< ¦ > ¦ \leq ¦ \geq ¦ \neq ¦ \approx",
    "Function": r"\sin ¦ \cos ¦ \tan ¦ \log ¦ \ln ¦ \log_{<Digit>} ¦ \exp",
}
_CHOICES = {name: [form.strip() for form in forms.split("¦")] for name, forms in _FORMS.items()}
_SLOT = re.compile(r"<([A-Z][a-z]+)>")


def school_formula(random: Random) -> str:
    choices = _CHOICES | {"Unknown": [random.choice(_CHOICES["Letter"])]}

    def expand(name: str) -> str:
        return _SLOT.sub(lambda slot: expand(slot[1]), random.choice(choices[name])) + " "

    return expand("Formula")


def matrix_formula(random: Random) -> str:
    def cell() -> str:
        return (
            random.choice(entries).replace("#", random.choice("0011223456789")).replace("@", random.choice("abcdxyz"))
        )

    def grid(name: str, columns: int) -> str:
        lines = (" & ".join(cell() for _ in range(columns)) for _ in range(random.choice((2, 2, 2, 3, 3, 4))))
        return rf"\begin{{{name}}}" + r" \\ ".join(lines) + rf"\end{{{name}}}"

    entries = random.choice(
        (
            ["#"],
            ["#", "#", "-#", "##"],
            ["@"],
            ["@_{#}", "@_{##}"],
            ["#", "@", "#@", "-@", "@+#", r"\frac{#}{#}", "@^{2}"],
        )
    )
    if random.random() < 0.15:
        total, chosen = (
            random.choice(["n", "n", "m", "n+1", "n-1", "2n", cell()]),
            random.choice(["k", "r", "k-1", cell()]),
        )
        return rf"\binom{{{total}}}{{{chosen}}}"
    if random.random() < 0.2:
        if random.random() < 0.5:
            return rf"\begin{{cases}}{school_formula(random)} \\ {school_formula(random)}\end{{cases}}"
        first, second = (
            rf"{cell()}{random.choice(',  ')} & x {sign} #".replace("#", "0")
            for sign in random.sample(["<", ">", r"\geq", r"\leq", "="], 2)
        )
        return rf"{random.choice(['f(x)', '|x|', 'y', 'g(t)'])}=\begin{{cases}}{first} \\ {second}\end{{cases}}"
    name = random.choice(("pmatrix", "pmatrix", "bmatrix", "bmatrix", "vmatrix"))
    before = random.choice(("", "", "", "A=", "M=", r"\det", r"\vec{v}=", grid(name, 2) + random.choice(" +=")))
    return (
        before
        + grid(name, random.choice((1, 2, 2, 2, 3, 3, 4)))
        + random.choice(("", "", "", "", "=" + cell(), "^{T}", "^{-1}"))
    )
