"""The `inkrec` command. Each subcommand is a module here, imported only when it is needed."""

import io
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Annotated

import typer

from inkrec.ink import InkError

COMMANDS = ("recognize", "replay", "eval", "convert", "draw", "serve", "teach", "spot", "train", "grammar")
MODULES = {"eval": "evaluate"}  # where a module is not named after its command
EXTRAS = {
    "demo": ("pygame", "ziamath"),
    "sympy": ("sympy",),
    "serve": ("fastapi", "uvicorn", "websockets", "segno", "psutil"),
    "hmm": ("hmmlearn",),
    "train": ("torch", "onnx", "onnxscript", "symspellpy"),
    "dask": ("dask", "distributed"),
}


def main(args: Sequence[str] | None = None) -> None:
    """Run a command and exit. What the user can put right is told in one line, with status 1."""
    args = sys.argv[1:] if args is None else list(args)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console that lacks a character must not end the run
    named = [name for name in args[:1] if name in COMMANDS]
    try:
        build_app(named if named or args == ["--version"] else COMMANDS)(args, prog_name="inkrec")
    except (InkError, OSError) as error:
        sys.exit(f"inkrec: {describe(error)}")
    except ModuleNotFoundError as error:
        package = str(error.name).partition(".")[0]
        for extra, packages in EXTRAS.items():
            if package in packages:
                sys.exit(f'inkrec: this needs {package}; in a checkout of inkrec, run: pip install ".[{extra}]"')
        raise


def build_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in commands:
        module = import_module(f"{__name__}.{MODULES.get(name, name)}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command(name)(module.command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("inkrec", version("inkrec"))
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Offline recognition of pen input: math, symbols, shapes, flowcharts, circuits and text."""


def describe(error: Exception) -> str:
    """An error as one line."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return " ".join(str(error).splitlines())
