"""Reading a grammar file. Every error gives the file, line and column."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from inkrec.grammar import stroke_constraints  # noqa: F401  (importing it offers its constraints)
from inkrec.grammar.constraints import CONSTRAINTS
from inkrec.grammar.rules import Anchor, Constraint, Grammar, LabelSet, Part, Rule, Slot
from inkrec.ink import InkError

FORMAT_VERSION = 1
MAX_CHARACTERS = 200_000
MAX_ODDS = 100
MAX_TEMPLATE = 500  # characters
MAX_PARTS = 16  # of a rule

_SLOT = re.compile(r"\$(?:\$|([^\W\d]\w*)|\{(\w+)(?:\|([^}]*))?\})")
_SPOKEN = {"_BREAK": "a new line", "$END": "the end", "NAME": "a name", "PART_NAME": "a part's name"}
_SPOKEN |= {"NUMBER": "a number", "STRING": "a quoted string", "OTHERS": "'any'", "NEGATED": "'no'"}


class GrammarError(InkError):
    def __init__(self, source: str, line: int, column: int, cause: str) -> None:
        cause = " ".join(cause.splitlines())
        super().__init__(f"{source}:{line}:{column}: {cause}")
        self.source, self.line, self.column, self.cause = source, line, column, cause

    def __reduce__(self) -> tuple[Any, ...]:
        return GrammarError, (self.source, self.line, self.column, self.cause)


def read_grammar(path: str | PathLike[str], relations: Collection[str] = ()) -> Grammar:
    """`relations` are the learnt relations that the rules may name, beside the geometric constraints."""
    return parse_grammar(grammar_text(path), str(path), frozenset(relations))


def grammar_text(path: str | PathLike[str]) -> str:
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            return file.read(MAX_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise InkError(f"{path}: a grammar is a UTF-8 text file") from None


@lru_cache(maxsize=16)
def parse_grammar(text: str, source: str = "<grammar>", relations: frozenset[str] = frozenset()) -> Grammar:
    if len(text) > MAX_CHARACTERS:
        raise InkError(f"{source}: a grammar may have at most {MAX_CHARACTERS:,} characters")
    version = re.search(r"^version[ \t]+(\d+)", text, re.MULTILINE)
    if version and version[1] != str(FORMAT_VERSION):
        cause = f"grammar format {version[1]} needs another version of inkrec"
        raise GrammarError(source, text.count("\n", 0, version.start()) + 1, 1, cause)
    try:
        tree = _syntax().parse(text)
    except UnexpectedToken as error:
        found = _SPOKEN[error.token.type] if error.token.type in ("_BREAK", "$END") else repr(str(error.token))
        cause = f"found {found}, expected {_spoken(error.accepts or error.expected)}"
        raise GrammarError(source, max(error.line, 1), max(error.column, 1), cause) from None
    except UnexpectedCharacters as error:
        cause = (
            "this quote is not closed"
            if error.char in "\"'"
            else f"found {error.char!r}, expected {_spoken(error.allowed)}"
        )
        raise GrammarError(source, error.line, error.column, cause) from None
    return _Builder(source, relations).grammar(tree)


@cache
def _syntax() -> Lark:
    return Lark.open("syntax.lark", rel_to=__file__, parser="lalr")


def _spoken(terminals: Collection[str]) -> str:
    names = (
        _SPOKEN.get(name) or repr(_syntax().get_terminal(name).pattern.value)
        for name in terminals
        if name != "<END-OF-FILE>"
    )
    return " or ".join(sorted(names))


class _Builder:
    """Turns the syntax tree into rules, and checks what the syntax cannot."""

    def __init__(self, source: str, relations: frozenset[str]) -> None:
        self._source, self._relations = source, relations
        self._terminals: dict[str, LabelSet] = {}
        self._rules: list[Rule] = []
        self._used: list[Token] = []
        self._inner_names: list[Token] = []

    def grammar(self, tree: Any) -> Grammar:
        version, *statements = tree.children
        if version.children[0] != str(FORMAT_VERSION):
            raise self._error(version.children[0], f"the version is {FORMAT_VERSION}")
        starts = [name for statement in statements if statement.data == "starts" for name in statement.children]
        for statement in statements:
            if statement.data == "symbols":
                self._add_symbols(*statement.children)
        for statement in statements:
            if statement.data == "rule":
                self._add_rule(*statement.children)
        defined = {*self._terminals, *(rule.name for rule in self._rules)}
        for name in (*starts, *self._used):
            if name not in defined:
                raise self._error(name, f"no rule or symbols line defines {name}")
        part_names = {part.name for rule in self._rules for part in rule.parts}
        for name in self._inner_names:
            if name not in part_names:
                raise self._error(name, f"no rule has a part named {name}; expected one, or head or tail")
        if not starts:
            raise self._error(version.children[0], "the grammar needs a start line, such as: start Formula")
        return Grammar(frozenset(map(str, starts)), self._terminals, tuple(self._rules), self._relations)

    def _error(self, token: Token, cause: str, offset: int = 0) -> GrammarError:
        return GrammarError(self._source, token.line or 1, (token.column or 1) + offset, cause)

    def _add_symbols(self, name: Token, inverted: Token | None, *members: Token) -> None:
        if name in self._terminals:
            raise self._error(name, f"{name} is defined twice")
        labels = set()
        for member in members:
            if member.type == "STRING":
                labels.add(member[1:-1])
            elif member in self._terminals and not self._terminals[member].inverted:
                labels |= self._terminals[member].labels
            else:
                raise self._error(member, f"expected a quoted label or an earlier list of symbols, found {member}")
        self._terminals[str(name)] = LabelSet(frozenset(labels), inverted is not None)

    def _add_rule(self, name: Token, listed: Any, conditions: Any, ends: Any, probability: Any, template: Any) -> None:
        if name in self._terminals:
            raise self._error(name, f"{name} is already a list of symbols")
        if len(listed.children) > MAX_PARTS:
            raise self._error(name, f"a rule may have at most {MAX_PARTS} parts")
        parts = tuple(self._part(*part.children) for part in listed.children)
        tokens = [part.children[1] or part.children[2] for part in listed.children]
        scope = {part.name: Anchor(number) for number, part in enumerate(parts)}
        for number, part in enumerate(parts):
            if scope[part.name].part != number:
                raise self._error(
                    tokens[scope[part.name].part], f"two parts are named {part.name}; name them as in a:{part.name}"
                )
        consumed = [number for number, part in enumerate(parts) if not part.referred]
        if not consumed:
            raise self._error(name, "a rule must consume at least one part")
        constraints = self._constraints(conditions, scope)
        loose = _unconnected(len(parts), constraints)
        if loose is not None:
            raise self._error(tokens[loose], f"no constraint ties {parts[loose].name} to {parts[0].name}")
        head, tail = Anchor(consumed[0]), Anchor(consumed[-1])
        if ends:
            head, tail = (
                self._anchor(ends.children[0], scope),
                self._anchor(ends.children[1] or ends.children[0], scope),
            )
        chance = float(probability.children[0]) if probability else 1.0
        if not 0 < chance <= MAX_ODDS:
            raise self._error(probability.children[0], f"a rule's odds are above 0 and at most {MAX_ODDS}")
        pieces = self._template(template.children[0], scope) if template else tuple(map(Slot, consumed))
        self._rules.append(Rule(str(name), parts, constraints, -math.log(chance), head, tail, pieces))

    def _part(self, referred: Token | None, name: Token | None, kind_token: Token, repetition: Any) -> Part:
        kind = str(kind_token)
        if kind_token.type == "STRING":
            kind = f'"{kind[1:-1]}"'
            self._terminals[kind] = LabelSet(frozenset([kind[1:-1]]))
        else:
            self._used.append(kind_token)
        part = Part(name[:-1] if name else kind.strip('"'), kind, referred is not None)
        return replace(part, kind=self._add_repetition(kind, kind_token, repetition)) if repetition else part

    def _add_repetition(self, kind: str, token: Token, conditions: Any) -> str:
        name = f"{kind}+{len(self._rules)}"
        first, rest = Part("first", kind), Part("rest", name)
        links = self._constraints(conditions, {"prev": Anchor(0), "next": Anchor(1, ("first",))})
        if _unconnected(2, links) is not None:
            raise self._error(token, "a repetition needs a constraint between prev and next")
        self._rules += [
            Rule(name, (first,), (), 0, Anchor(0), Anchor(0), (Slot(0),), repeats=True),
            Rule(name, (first, rest), links, 0, Anchor(0), Anchor(1), (Slot(0), Slot(1)), repeats=True),
        ]
        return name

    def _constraints(self, listed: Any, scope: dict[str, Anchor]) -> tuple[Constraint, ...]:
        return tuple(
            self._constraint(scope, *constraint.children) for constraint in (listed.children if listed else ())
        )

    def _constraint(self, scope: dict[str, Anchor], negated: Token | None, name: Token, *arguments: Any) -> Constraint:
        if name in self._relations:
            usage = [["part"]] if negated else [["part", "part"]]
        elif name == "root" and not negated:
            usage = [["part"]]
        elif name in CONSTRAINTS:
            usage = CONSTRAINTS[name].usages
        else:
            known = ", ".join(sorted({*self._relations, *CONSTRAINTS}))
            raise self._error(name, f"unknown constraint {name}; expected one of {known}")
        given = ["part" if isinstance(a, Tree) else "number" if a.type == "NUMBER" else "label" for a in arguments]
        if given not in usage:
            forms = " or ".join(f"{'no ' if negated else ''}{name}({', '.join(form)})" for form in usage)
            raise self._error(name, f"expected {forms}")
        anchors = tuple(self._anchor(argument, scope) for argument in arguments if isinstance(argument, Tree))
        values = tuple(float(a) if a.type == "NUMBER" else a[1:-1] for a in arguments if isinstance(a, Token))
        if not all(isinstance(value, str) or math.isfinite(value) for value in values):
            raise self._error(name, "a number is too large")
        return Constraint(str(name), anchors, values, negated is not None)

    def _anchor(self, tree: Any, scope: dict[str, Anchor]) -> Anchor:
        name, *path = tree.children
        if name not in scope:
            raise self._error(name, f"unknown part {name}; expected one of {', '.join(scope)}")
        end = str(path.pop()) if path[-1:] in (["head"], ["tail"]) else None
        self._inner_names += path
        return Anchor(scope[name].part, (*scope[name].path, *map(str, path)), end)

    def _template(self, token: Token, scope: dict[str, Anchor]) -> tuple[str | Slot, ...]:
        if len(token) > MAX_TEMPLATE:
            raise self._error(token, f"a template may have at most {MAX_TEMPLATE} characters")
        pieces: list[str | Slot] = []
        text, done = token[1:-1], 0
        for match in _SLOT.finditer(text):
            name = match[1] or match[2]
            if name and name not in scope:
                raise self._error(token, f"unknown part {name}; expected one of {', '.join(scope)}", match.start() + 1)
            pieces += [text[done : match.start()], Slot(scope[name].part, match[3] or "") if name else "$"]
            done = match.end()
        slots = [piece.part for piece in pieces if isinstance(piece, Slot)]
        if len(slots) != len(set(slots)):  # nested, such a rule's text would grow exponentially
            raise self._error(token, "a template prints each part at most once")
        return tuple(piece for piece in (*pieces, text[done:]) if piece)


def _unconnected(count: int, constraints: Sequence[Constraint]) -> int | None:
    """A part that no chain of constraints ties to the first."""
    reached = {0}
    for _ in range(count):
        for constraint in constraints:
            parts = {anchor.part for anchor in constraint.anchors}
            reached |= parts if parts & reached else set()
    return next((part for part in range(count) if part not in reached), None)
