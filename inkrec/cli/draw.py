"""`inkrec draw`: the drawing pad."""

from pathlib import Path
from typing import Annotated, Any

import typer

from inkrec.cli.options import with_reader_options
from inkrec.domains import DOMAINS


@with_reader_options
def command(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Ink to open, in place of the last page.")
    ] = None,
    domain: Annotated[
        str | None,
        typer.Option(
            metavar="D", help=f"One of {', '.join(DOMAINS)}; by default the last used.", rich_help_panel="Recognition"
        ),
    ] = None,
    **options: Any,
) -> None:
    """Write in a window and see the result after every stroke."""
    from inkrec_demo.pad import draw

    draw(file, domain, **options)
