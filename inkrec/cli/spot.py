"""`inkrec spot`: find a sketched symbol in pages of ink."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

import inkrec
from inkrec.files import write_atomically
from inkrec.ink import Ink, InkError

FORMATS = ("text", "jsonl")


def command(
    query: Annotated[Path, typer.Argument(metavar="QUERY", help="An ink file that holds the symbol alone.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Ink files or folders to search.")],
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="Print only the best N hits.")] = None,
    threshold: Annotated[float | None, typer.Option(min=0, max=1, help="The least score; 0.02 by default.")] = None,
    any_angle: Annotated[bool, typer.Option("--any-angle", help="Find the symbol however it is turned.")] = False,
    format: Annotated[str, typer.Option(metavar="F", help=f"One of {', '.join(FORMATS)}.")] = "text",
    draw: Annotated[Path | None, typer.Option(metavar="SVG", help="Draw the hits on their pages.")] = None,
    model: Annotated[Path | None, typer.Option(metavar="FOLDER", help="A model from `inkrec train spotting`.")] = None,
) -> None:
    """Find a sketched symbol in pages. Each hit is a line, best first: score, page, box and strokes."""
    from inkrec.batch.sources import Record, records_in
    from inkrec.spotting import DEFAULT_THRESHOLD, spot
    from inkrec.spotting.picture import draw_hits

    if format not in FORMATS:
        raise InkError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    if draw and draw.suffix.lower() != ".svg":
        raise InkError(f"{draw}: the picture's name must end in .svg")
    if draw and draw.resolve() in (path.resolve() for path in (query, *files)):
        raise InkError(f"{draw}: the picture would replace an input")
    sketch = _sketch(query)
    searched: list[tuple[Record, Ink]] = []
    failures = []

    def pages() -> Iterator[Ink]:
        for record in records_in(files, ignore=draw.resolve() if draw else None):
            if isinstance(ink := record.ink, InkError):
                failures.append(ink)
                typer.echo(f"inkrec: {ink}", err=True)
            else:
                kept = ink if draw else Ink(id=ink.id)  # only a picture needs the strokes again
                searched.append((record._replace(ink=kept), kept))
                yield ink

    least = DEFAULT_THRESHOLD if threshold is None else threshold
    hits = spot(sketch, pages(), top=top, threshold=least, any_angle=any_angle, model=model)
    for hit in hits:
        record, ink = searched[hit.page]
        if format == "jsonl":
            place = {"file": str(record.file), "id": ink.id, "strokes": hit.strokes, "box": hit.box}
            print(json.dumps(place | {"score": round(hit.score, 4)}))
        else:
            box, strokes = " ".join(f"{side:g}" for side in hit.box), " ".join(map(str, hit.strokes))
            print(f"{hit.score:.3f}", record.name, box, strokes, sep="\t")
    if draw:
        inks, names = [ink for _, ink in searched], [record.name for record, _ in searched]
        write_atomically(draw, draw_hits(sketch, inks, hits, names).encode())
    if failures:
        raise typer.Exit(1)


def _sketch(path: Path) -> Ink:
    from inkrec.spotting.query import check

    sketch, *others = islice(inkrec.load_all(path), 2)
    try:
        if others:
            raise InkError("holds several inks, and a query is one")
        check(sketch.strokes)
    except InkError as error:
        raise InkError(f"{path}: {error}") from None
    return sketch
