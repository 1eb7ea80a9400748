"""`inkrec serve`: the browser pad and the HTTP API."""

from contextlib import suppress
from typing import Annotated, Any

import typer

from inkrec.cli.options import Domain, with_reader_options


@with_reader_options
def command(
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets in a tablet that has the printed link.")
    ] = "127.0.0.1",
    workers: Annotated[
        int | None, typer.Option(min=2, metavar="N", help="Recognizing processes; by default from 2 to 5, by cores.")
    ] = None,
    domain: Domain = "math",
    **options: Any,
) -> None:
    """Serve a drawing pad for any browser, and an HTTP API. The recognition options apply to --domain alone."""
    from inkrec_demo.server.launch import serve
    from inkrec_demo.server.settings import Settings

    with suppress(KeyboardInterrupt):
        serve(Settings(domain, options), host, port, workers)
