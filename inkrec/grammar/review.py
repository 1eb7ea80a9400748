"""Explaining a grammar file's errors, and finding the faults that do not stop it from loading."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from inkrec.grammar.constraints import CONSTRAINTS
from inkrec.grammar.reader import GrammarError, parse_grammar
from inkrec.grammar.rules import Grammar
from inkrec.grammar.usage import buildable, restricted

_RANGED = ("turns", "heads", "bends", "wiggles", "apart", "length_ratio", "elongated", "count")
_SHOWN = 100  # characters of a line, on each side of the fault


class Vocabulary(NamedTuple):
    """What a domain's lattice offers. Labels that depend on the model are not listed."""

    relations: frozenset[str]
    labels: Collection[str] = ()
    roles: Collection[str] = ()


class Finding(NamedTuple):
    line: int
    column: int
    cause: str
    is_error: bool = True

    def explained(self, source: str, text: str) -> str:
        """The cause, then the line with a mark under the fault."""
        line = "".join(c if c.isprintable() else " " for c in text.split("\n")[self.line - 1])
        start = max(0, self.column - _SHOWN)
        heading = f"{source}:{self.line}:{self.column}: {'error' if self.is_error else 'warning'}: {self.cause}"
        return f"{heading}\n    {line[start : self.column + _SHOWN]}\n    {'^':>{self.column - start}}"


def review(text: str, source: str, vocabulary: Vocabulary) -> list[Finding]:
    """In the order of the file. An error that stops the reading is the only finding."""
    try:
        grammar = parse_grammar(text, source, vocabulary.relations)
    except GrammarError as error:
        return [Finding(error.line, error.column, error.cause + _suggestion(error, text, vocabulary))]
    code = re.sub(r"""("[^"\n]*"|'[^'\n]*')|#.*""", lambda match: match[1] or "", text)
    findings = set()
    for pattern, cause, is_error in _faults(grammar, vocabulary):
        found = re.search(pattern, code, re.MULTILINE)
        before = code[: found.start() if found else 0]
        findings.add(Finding(before.count("\n") + 1, len(before) - before.rfind("\n"), cause, is_error))
    return sorted(findings)


def _faults(grammar: Grammar, vocabulary: Vocabulary) -> Iterator[tuple[str, str, bool]]:
    """Each with a pattern that finds it in the text, and whether it is an error."""
    named = {rule.name for rule in grammar.rules if not rule.repeats}
    for name in named - buildable(grammar):
        yield rf"^{name}\b", f"no ink can be read as {name}: each of its rules needs a part that is never built", True
    for name in named - {rule.name for rule in restricted(grammar, grammar.starts).rules}:
        yield rf"^{name}\b", f"{name} is never used; list it after start, or make it a part of another rule", False
    for label in {label for listed in grammar.terminals.values() for label in listed.labels}:
        if vocabulary.labels and label not in vocabulary.labels:
            yield _quoted(label), f"no ink has the label {label!r}; expected {_either(vocabulary.labels)}", True
    for each in (each for rule in grammar.rules for each in rule.constraints if each.name not in grammar.relations):
        for role in each.values if each.name == "drawn_as" and vocabulary.roles else ():
            if role not in vocabulary.roles:
                yield _quoted(str(role)), f"no stroke has the role {role!r}; expected {_either(vocabulary.roles)}", True
        least, most, *_ = (*map(float, each.values), 1e300) if each.name in _RANGED else (0, 0)
        if least > most:
            cause = f"{each.name} runs from {least:g} down to {most:g}; give the least value first"
            yield rf"\b{each.name}\([^)]*{least:g}\s*,\s*{most:g}", cause, True


def _suggestion(error: GrammarError, text: str, vocabulary: Vocabulary) -> str:
    word = re.match(r"\w*", text.split("\n")[error.line - 1][error.column - 1 :])
    if error.cause.startswith("unknown constraint"):
        known = [*CONSTRAINTS, *vocabulary.relations]
    else:
        known = re.findall(r"^(?:symbols\s+)?(\w+)\s*(?:->|=)", text, re.MULTILINE) * error.cause.startswith(
            "no rule or"
        )
    return "".join(f". Did you mean {match}?" for match in get_close_matches(word[0] if word else "", known, 1))


def _quoted(label: str) -> str:
    return rf"""(?<!=> )["']{re.escape(label)}["']"""


def _either(words: Collection[str]) -> str:
    return "one of " + ", ".join(f'"{word}"' for word in words)
