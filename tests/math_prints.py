"""Formulas that the math grammar can print, and results that hold them."""

import random

from inkrec import Line, Result
from inkrec.domains.math import latex
from inkrec.domains.math.exports import EXPORTERS
from inkrec.domains.math.formula import RELATIONS
from inkrec.grammar.reader import read_grammar
from inkrec.resources import shipped_grammar
from inkrec.training.math.vocabulary import LABELS


def result_of(*formulas):
    lines = tuple(Line(formula, (), (0, 0, 1, 1), 1.0) for formula in formulas)
    return Result(r" \\ ".join(formulas), lines=lines, exporters=EXPORTERS)


def export(format, *formulas):
    return result_of(*formulas).export(format)


def printed_formulas(each, labels=LABELS):
    """`each` random derivations of every rule, and every label that may stand alone."""
    grammar, chance = read_grammar(shipped_grammar("math"), RELATIONS), random.Random(1)
    accepted = {name: [label for label in labels if label in terminal] for name, terminal in grammar.terminals.items()}

    def derive(rule, depth):
        return latex.join(
            piece if isinstance(piece, str) else expand(rule.parts[piece.part].kind, depth + 1, piece.separator)
            for piece in rule.template
        )

    def expand(kind, depth, separator):
        if kind in accepted:
            return chance.choice(accepted[kind] or sorted(grammar.terminals[kind].labels))
        rules = [rule for rule in grammar.rules if rule.name == kind]
        if rules[0].repeats:
            elements = [expand(rules[0].parts[0].kind, depth, "") for _ in range(chance.randint(1, 3))]
            return (separator or " ").join(elements)
        if depth > 5 and kind in ("Row", "Term", "Atom"):
            return chance.choice(accepted["Ordinary"])
        return derive(chance.choice(rules), depth)

    whole = [rule for rule in grammar.rules if not rule.repeats and rule.name not in ("Line", "Grid")]
    alone = [label for kind in ("Ordinary", "Large", "Opening", "Closing") for label in accepted[kind]]
    return alone + [derive(rule, chance.randint(1, 5)) for rule in whole for _ in range(each)]
