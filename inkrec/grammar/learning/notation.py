"""Learnt rules as the text of a grammar file."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from inkrec.grammar.reader import FORMAT_VERSION, MAX_ODDS
from inkrec.ink import InkError

CURVED = "Curved"
WHOLE_STROKE = 3.0  # the cost of taking a stroke whole that is as large as its symbol
NEW_GRAMMAR = f"""# A notation for the shapes domain: inkrec recognize FILE --domain shapes --grammar THIS_FILE
version {FORMAT_VERSION}
start Ink

# A stroke that no rule explains stays ink. With higher odds, fewer drawings are taken for symbols.
Ink -> s:"stroke" if drawn_as(s, "writing")  @0.1  => "ink"
"""

_CURVED_LIST = f'symbols {CURVED} = "line" "arc" "curve"'
_LONGEST_NAME = 60


class RuleText(NamedTuple):
    parts: Sequence[str]
    constraints: Sequence[Sequence[str]]  # per part, those that tie it to the parts before it
    drawings: int = 0  # that it was learnt from
    usual_cost: float = 0.0  # of those

    def body(self) -> str:
        lines = ",\n       ".join(", ".join(line) for line in self.constraints if line)
        return " ".join(self.parts) + (f"\n    if {lines}" if lines else "")


class Learnt(NamedTuple):
    label: str
    drawings: int
    rules: Sequence[RuleText]


def trial_grammar(rule: RuleText) -> str:
    header = f"version {FORMAT_VERSION}\nstart Found\n{_CURVED_LIST}\n"
    return f"{header}Found -> Pattern if whole(Pattern)\nPattern -> {rule.body()}\n"


def check_label(label: str) -> None:
    if not (label.strip() == label and 0 < len(label) <= _LONGEST_NAME and label.isprintable() and '"' not in label):
        raise InkError(f"a symbol's name is 1 to {_LONGEST_NAME} printable characters without a double quote")
    if label == "ink":
        raise InkError("the name ink is kept for strokes that are no symbol")


def with_symbol(grammar: str, learnt: Learnt) -> str:
    """The grammar's text with the symbol's rules at its end, in place of any that were learnt for it before."""
    opening, closing = f'# Learnt: "{learnt.label}"', f'# End of "{learnt.label}"'
    earlier = rf"\n?^{re.escape(opening)}.*?^{re.escape(closing)}$\n?"
    grammar = re.sub(earlier, "", grammar, flags=re.MULTILINE | re.DOTALL).rstrip("\n") + "\n"
    needs_list = any(part.endswith(CURVED) for rule in learnt.rules for part in rule.parts)
    if needs_list and not re.search(rf"^symbols\s+{CURVED}\b", grammar, re.MULTILINE):
        grammar += f"\n{_CURVED_LIST}\n"
    name, printed = _free_name(learnt.label, grammar), learnt.label.replace("$", "$$")
    lines = [
        f"{opening}, from {learnt.drawings} drawing{'s' * (learnt.drawings > 1)}",
        f"start {name}",
        f'{name} -> s:{name}Parts if whole(s)  => "{printed}"',
    ]
    for rule in learnt.rules:
        # The odds make up for what its parts usually cost, so that a symbol of many parts can win.
        vague = rule.parts[0].endswith('"stroke"')
        credit = 0.6 * min(rule.usual_cost, 2 * len(rule.parts)) + 0.4 * len(rule.parts) - WHOLE_STROKE * vague - 2.5
        odds = math.exp(min(credit, math.log(MAX_ODDS))) * math.sqrt(rule.drawings / learnt.drawings)
        lines.append(
            f"{name}Parts -> {rule.body()}\n    @{float(f'{odds:.2g}'):g}  # fits {rule.drawings} of the drawings"
        )
    return "\n".join([grammar, *lines, closing, ""])


def _free_name(label: str, grammar: str) -> str:
    stem = "".join(re.findall(r"[A-Za-z0-9]+", label.title()))
    stem = name = stem if stem[:1].isalpha() else f"Symbol{stem}"
    taken, number = {CURVED, *re.findall(r"\w+", re.sub(r'#.*|"[^"\n]*"', "", grammar))}, 1
    while not taken.isdisjoint((name, f"{name}Parts")):
        number += 1
        name = f"{stem}{number}"
    return name
