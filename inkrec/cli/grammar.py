"""`inkrec grammar`: check a grammar file, or learn a rule from drawings."""

import typer

app = typer.Typer(no_args_is_help=True, help="Check a grammar file, or learn a rule from drawings.")
