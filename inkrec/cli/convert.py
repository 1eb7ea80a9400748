"""`inkrec convert`: any ink file in, InkML, JSON Lines or SVG out."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from inkrec.batch.sources import Record
from inkrec.cli.options import with_reader_options
from inkrec.domains import DOMAINS, Reader, open_reader
from inkrec.formats import load_all, save
from inkrec.formats.reading import located
from inkrec.ink import Ink, InkError
from inkrec.recognizer import read_ink, resolve_options
from inkrec.result import Result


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
    if recognize or domain or options:
        domain = domain or "math"
        reader = open_reader(domain, resolve_options(options))
        inks = [replace(ink, annotations={**ink.annotations, "domain": domain}) for ink in inks]
        save(target, inks, (_read(reader, source, ink) for ink in inks))
    else:
        save(target, inks)
    if not any(ink.strokes for ink in inks):
        print(f"inkrec: {source}: holds no ink", file=sys.stderr)


def _read(reader: Reader, source: Path, ink: Ink) -> Result:
    with located(Record(source, ink).name):
        return read_ink(reader, ink)
