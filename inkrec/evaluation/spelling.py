"""Normal forms, so that two spellings of one thing compare equal."""

import re

from inkrec.domains.math import latex

CROHME_FUNCTIONS = {r"\sin", r"\cos", r"\tan", r"\log", r"\lim"}  # CROHME spells the others letter by letter
# A formula may swap these for a look-alike, but drawn alone each is a class of its own.
OWN_CLASS = {
    "\\" + name
    for name in re.findall(
        r"\w+",
        "leqslant geqslant gets longleftarrow longleftrightarrow Longleftrightarrow longmapsto dag Box overrightarrow",
    )
}
UPRIGHT_GREEK = re.compile(r"\\[uU]p(?!silon|lus|\w*(arrow|harpoon))")


def formula_tokens(formula: str, source: str = "") -> list[str]:
    """LaTeX tokens in one spelling, without the distinctions that labels from `source` do not make."""
    crohme = source not in ("", "MathWriting")
    row = latex.parse(formula)
    for atom in latex.walk(row):
        if atom.name in {*latex.FUNCTIONS, r"\mod"} and not (crohme and atom.name in CROHME_FUNCTIONS):
            atom.name = atom.name[1:]
        atom.name = {"": " ", r"\cdots": r"\ldots", r"\cdot": "." if crohme else r"\cdot"}.get(atom.name, atom.name)
    spaced = " ".join(re.findall(r"\\(?:begin|end)\{\w+\}|\\[a-zA-Z]+|\\.|\S", latex.render(row)))
    return re.sub(r"(\.|\\cdot) \1 \1(?!\S)", r"\\ldots", spaced).split()


def symbol_class(label: str) -> str:
    """Commands that print the same shape are one class."""
    if label in OWN_CLASS or not label.startswith("\\"):
        return label
    if re.fullmatch(r"\\(cdots|dots\w?)", label):
        return r"\ldots"
    return latex.render(latex.parse(UPRIGHT_GREEK.sub(r"\\", label)))


def word_tokens(text: str) -> list[str]:
    """Words, and each punctuation mark alone, since transcriptions space those at will."""
    return re.findall(r"\w+|[^\w\s]", text)


def circuit_form(formulas: str) -> list[str]:
    """Each output's formula without its name, in capitals, with every gate's inputs sorted."""
    tokens = iter(re.findall(r"\w+\(?|\)", re.sub(r"\w+\s*=|\s+(?=\()", "", formulas).upper()))

    def inputs() -> list[str]:
        found = []
        while (token := next(tokens, ")")) != ")":
            found.append(f"{token}{','.join(sorted(inputs()))})" if token.endswith("(") else token)
        return found

    return inputs()
