"""The symbols that the math network knows, and where each one's glyphs and proportions come from."""

from string import ascii_lowercase, ascii_uppercase, digits

from inkrec.domains.math.latex import ACCENTS, GREEK
from inkrec.domains.math.ranking import STRAY


def _listed(text: str) -> list[str]:
    return text.split()


STYLED = [rf"\mathbb{{{letter}}}" for letter in ascii_uppercase] + [rf"\mathcal{{{letter}}}" for letter in "ABDFHLMNOP"]
LETTERS = [*ascii_lowercase, *ascii_uppercase, *GREEK, *STYLED]
LETTERS += _listed(r"\partial \nabla \emptyset \hbar \ell \aleph \Re \wp \infty")
OPERATORS = _listed(
    r"""+ - \times \div \pm \mp \cdot * / \backslash \circ \bullet \star \oplus \otimes \odot \ominus \cap \cup \wedge
    \vee"""
)
COMPARISONS = _listed(
    r"""= \neq < > \leq \geq \ll \gg \approx \sim \simeq \cong \equiv \propto \in \notin \ni \subset \supset \subseteq
    \supseteq \subsetneq \perp \vdash \models \prec \succ \preceq \succeq \triangleq \lesssim \gtrsim \rightarrow
    \leftarrow \leftrightarrow \Rightarrow \Leftarrow \Leftrightarrow \mapsto \uparrow \downarrow \hookrightarrow
    \rightleftharpoons"""
)
BRACKETS = {"(": ")", "[": "]", r"\{": r"\}", "|": "|", r"\langle": r"\rangle", r"\lfloor": r"\rfloor"}
BRACKETS[r"\lceil"] = r"\rceil"
SUMS = _listed(r"\sum \prod \bigcup \bigcap \bigoplus \bigotimes \bigvee \bigwedge")
INTEGRALS = [r"\int", r"\oint"]
WORDS = _listed(r"\sin \cos \tan \log \lim \ln")  # often joined up, so read whole; the grammar spells other names
PREFIXES = _listed(r"\forall \exists \neg \angle \therefore \square \# \$")
SUFFIXES = _listed(r"! ? \% \prime \dagger \top")
PUNCTUATION = _listed(r". , ; : \& \ldots \cdots \vdots \ddots")
LABELS = tuple(
    dict.fromkeys(
        [
            *digits, *LETTERS, *OPERATORS, *COMPARISONS, *BRACKETS, *BRACKETS.values(), *SUMS, *INTEGRALS, *WORDS,
            *PREFIXES, *SUFFIXES, *PUNCTUATION, r"\sqrt", *ACCENTS, STRAY,
        ]
    )
)  # fmt: skip

# Sized by their width, as their height says little.
FLAT = frozenset(
    _listed(
        r"""- = . \cdot \ldots \cdots \sim \approx \simeq \equiv \neg \infty \propto \rightarrow \leftarrow \mapsto
        \leftrightarrow \Rightarrow \Leftarrow \Leftrightarrow \hookrightarrow \rightleftharpoons"""
    )
)

# A symbol that real formulas seldom show sits on the line as its model does, at this share of its size.
_LIKE = {
    ("a", 1.0): r"""c e m n o r s u v w x \alpha \epsilon \iota \kappa \nu \pi \sigma \tau \upsilon \omega \varsigma :
        \cos""",
    ("y", 1.0): r"g p q \gamma \eta \mu \rho \varrho \varphi \chi ;",
    ("f", 1.0): r"j \beta \zeta \xi \phi \psi \wp",
    ("+", 1.1): r"""\div \pm \mp \oplus \otimes \odot \ominus \cap \cup \wedge \vee < > \ll \gg \in \ni \subset \supset
        \prec \succ \therefore \square \cong \times""",
    ("+", 0.8): r"* \star",
    ("+", 0.5): r"\circ",
    ("+", 0.35): r"\bullet",
    (r"\leq", 1.0): r"""\geq \neq \notin \subseteq \supseteq \subsetneq \preceq \succeq \triangleq \lesssim \gtrsim
        \vdash \models \perp \angle""",
    ("=", 1.1): r"\sim \approx \simeq \equiv \neg \propto",
    ("=", 1.7): r"""\rightarrow \leftarrow \mapsto \leftrightarrow \Rightarrow \Leftarrow \Leftrightarrow \infty
        \hookrightarrow \rightleftharpoons \cdots""",
    ("(", 1.0): r"[ ] \{ \} | \langle \rangle \lfloor \rfloor \lceil \rceil / \backslash",
    (r"\sum", 1.0): " ".join(SUMS),
    (r"\int", 1.0): r"\oint",
    ("1", 0.75): r"\prime",
}
LIKE = dict.fromkeys(LABELS, ("2", 1.0)) | {
    label: model
    for model, labels in _LIKE.items()
    for label in (model[0], *labels.split())
    if model[1] == 1 or label != model[0]
}

# Labels of the isolated-symbol sets whose drawings also serve for a label here.
BORROWED = {
    r"\hat": r"^ \textasciicircum \wedge",
    r"\tilde": r"~ \sim",
    r"\vec": r"\rightarrow \rightharpoonup",
    r"\dot": r". \cdot",
    r"\overline": "-",
    r"\underline": "-",
    STRAY: ".",
    ".": r"\cdot",
    r"\cdot": ".",
    r"\cdots": r"\ldots",
    r"\ldots": r"\cdots",
    r"\prime": "'",
    r"\{": "{",
    r"\}": "}",
    r"\%": "%",
    r"\#": "#",
    r"\&": "&",
    r"\$": "$",
    r"\backslash": "\\",
    r"\sim": r"~ \thicksim",
    r"\approx": r"\thickapprox",
    r"\Sigma": r"\sum",
    r"\Pi": r"\prod",
    r"\prod": r"\Pi",
    r"\Delta": r"\triangle",
    r"\nabla": r"\triangledown",
    r"\Lambda": r"\bigwedge",
    r"\bigcup": r"\cup",
    r"\bigcap": r"\cap",
    r"\bigoplus": r"\oplus",
    r"\bigotimes": r"\otimes",
    r"\cup": r"\bigcup",
    r"\cap": r"\bigcap",
    r"\oplus": r"\bigoplus",
    r"\otimes": r"\bigotimes",
    r"\circ": r"\degree \ocircle",
    r"\hbar": r"\hslash",
    r"\kappa": r"\varkappa",
    r"\models": r"\vDash",
    r"\propto": r"\varpropto",
    r"\emptyset": r"\diameter",
    r"\top": "T",
}
