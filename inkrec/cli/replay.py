"""`inkrec replay`: recorded ink, written again through the live API."""

import sys
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer

from inkrec.cli.options import Domain, with_reader_options
from inkrec.formats import load_all
from inkrec.ink import Ink, InkError
from inkrec.recognizer import Recognizer
from inkrec.replay import paced, timeline


@with_reader_options
def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An ink file. Its pages or records play in turn.")],
    speed: Annotated[float, typer.Option(metavar="X", help="Times the recorded speed; inf does not wait.")] = 1.0,
    window: Annotated[bool, typer.Option("--window", help="Play in a window, with pause and a scrubber.")] = False,
    domain: Domain = "math",
    **options: Any,
) -> None:
    """Play ink back as it was written, and show the result growing."""
    if not speed > 0:
        raise InkError("--speed must be above 0")
    inks = load_all(file)
    if window:
        from inkrec_demo.pad import replay

        replay(list(inks), domain, speed, **options)
        return
    first = list(islice(inks, 2))
    for ink in chain(first, inks):
        if len(first) > 1:
            print(f"# {ink.id}")
        if not ink.strokes:
            print(f"inkrec: {file}: holds no ink", file=sys.stderr)
        elif sys.stdout.isatty():
            _draw(ink, Recognizer(domain, **options), speed)
        else:
            pad = Recognizer(domain, on_result=lambda result: print(result.text, flush=True), **options)
            for event in paced(timeline(ink), speed):
                event.send(pad)


def _draw(ink: Ink, pad: Recognizer, speed: float) -> None:
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    from inkrec.cli.braille import Canvas

    console = Console()
    canvas = Canvas(ink, columns=min(console.width, 100), rows=max(2, min(console.height // 2, 14)))

    def view() -> Text:
        return Text.assemble((f"{canvas}\n", "cyan"), (pad.result.text, "bold"))

    with Live(console=console, get_renderable=view, refresh_per_second=25, vertical_overflow="crop"):
        for event in paced(timeline(ink), speed):
            canvas.plot(event)
            event.send(pad)
