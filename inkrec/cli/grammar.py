"""`inkrec grammar`: check a grammar file, or learn a rule from drawings."""

import re
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import inkrec
from inkrec.files import write_atomically
from inkrec.ink import Ink, InkError
from inkrec.resources import shipped_grammar

if TYPE_CHECKING:
    from inkrec.grammar.review import Vocabulary

app = typer.Typer(no_args_is_help=True, help="Check a grammar file, or learn a rule from drawings.")

_DOMAINS = ("shapes", "math", "flowchart", "logic")


@app.command()
def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A grammar file.")],
    domain: Annotated[
        str | None, typer.Option(metavar="D", help=f"One of {', '.join(_DOMAINS)}; by default the one it fits.")
    ] = None,
) -> None:
    """Explain a grammar's errors, and warn of rules that are never used."""
    from inkrec.grammar.reader import grammar_text
    from inkrec.grammar.review import review

    if domain not in (None, *_DOMAINS):
        raise InkError(f"only these domains have a grammar: {', '.join(_DOMAINS)}")
    text = grammar_text(file)
    domain = domain or _likeliest_domain(text)
    findings = review(text, str(file), _vocabulary(domain))
    for finding in findings:
        typer.echo(finding.explained(str(file), text), err=True)
    if any(finding.is_error for finding in findings):
        raise typer.Exit(1)
    print(f"{file}: a valid grammar for the {domain} domain")


@app.command()
def learn(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The label that the symbol is to have.")],
    examples: Annotated[
        list[Path], typer.Argument(metavar="EXAMPLES...", help="Ink files. Each ink in them is one drawing of it.")
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Add the rule to this grammar, or start it.")
    ] = None,
    with_shapes: Annotated[
        bool, typer.Option("--with-shapes", help="Start a new grammar with the usual shapes in it.")
    ] = False,
    any_angle: Annotated[bool, typer.Option("--any-angle", help="Let the symbol be drawn at any angle.")] = False,
) -> None:
    """Infer a symbol's rule from a few drawings, to use with --domain shapes --grammar FILE."""
    from inkrec.grammar import learning
    from inkrec.grammar.learning.notation import NEW_GRAMMAR, with_symbol
    from inkrec.grammar.primitive_lattice import RELATIONS
    from inkrec.grammar.reader import grammar_text, parse_grammar

    text = grammar_text(shipped_grammar("shapes")) if with_shapes else NEW_GRAMMAR
    if output and output.exists() and (existing := grammar_text(output)).strip():
        if "Shape" not in parse_grammar(existing, str(output), RELATIONS).starts and with_shapes:
            raise InkError(f"{output}: --with-shapes starts a new grammar, and this one was made without it")
        text = existing
    drawings = _drawings(name, examples)
    text = with_symbol(text, learnt := learning.learn(name, drawings, any_angle))
    parse_grammar(text, str(output or name), RELATIONS)  # it may have outgrown the limits
    if output:
        write_atomically(output, text.encode())
        typer.echo(f"{output}: learnt {name}; drawings: {len(drawings)}, rules: {len(learnt.rules)}", err=True)
    else:
        print(text, end="")


def _drawings(name: str, paths: list[Path]) -> list[Ink]:
    """Of a file whose inks have several labels, only those labelled `name`."""
    drawings = []
    for path in paths:
        inks = list(inkrec.load_all(path))
        if len({str(ink.annotations.get("label")) for ink in inks}) > 1:
            inks = [ink for ink in inks if ink.annotations.get("label") == name]
        if not inks:
            raise InkError(f"{path}: its inks have several labels, and none is {name!r}")
        drawings += [Ink(ink.strokes, f"{path}:{ink.id}" if len(inks) > 1 else str(path)) for ink in inks]
    return drawings


def _vocabulary(domain: str) -> "Vocabulary":
    from inkrec.domains.shapes.units import ALL_ROLES
    from inkrec.grammar.primitive_lattice import LABELS
    from inkrec.grammar.review import Vocabulary

    relations = frozenset(import_module(f"inkrec.domains.{domain}").RELATIONS)
    return Vocabulary(relations, LABELS, ALL_ROLES) if domain == "shapes" else Vocabulary(relations)


def _likeliest_domain(text: str) -> str:
    """The one whose learnt relations it names most."""
    from inkrec.grammar.constraints import CONSTRAINTS

    called = set(re.findall(r"\b(\w+)\(", re.sub(r"^\s*#.*", "", text, flags=re.MULTILINE))) - CONSTRAINTS.keys()
    return max(_DOMAINS, key=lambda domain: len(called & _vocabulary(domain).relations))
