"""`inkrec convert`: any ink file in, InkML, JSON Lines or SVG out."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import inkrec
from inkrec.cli.options import with_reader_options
from inkrec.domains import DOMAINS
from inkrec.formats import load_all, save
from inkrec.ink import InkError


@with_reader_options
def command(
    source: Annotated[Path, typer.Argument(metavar="IN", help="An ink file in any format that inkrec reads.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="Ends in .inkml, .jsonl or .svg, and perhaps .gz.")],
    recognize: Annotated[
        bool, typer.Option("--recognize", help="Store what is recognized as each ink's label and symbols.")
    ] = False,
    domain: Annotated[
        str | None, typer.Option(metavar="D", help=f"Recognize in this domain: {', '.join(DOMAINS)}.")
    ] = None,
    **options: Any,
) -> None:
    """Write the ink of a file in another format, if asked with the symbols that are recognized in it."""
    if target.exists() and source.exists() and target.samefile(source):
        raise InkError(f"{target}: the output would replace the input")
    inks = list(load_all(source))
    results = None
    if recognize or domain or options:
        results = (inkrec.recognize(ink, domain or "math", **options) for ink in inks)
    save(target, inks, results)
    if not any(ink.strokes for ink in inks):
        print(f"{source}: holds no ink", file=sys.stderr)
