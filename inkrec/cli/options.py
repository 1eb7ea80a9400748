"""The options that every recognizing command shares.

@with_reader_options
def command(file: Path, domain: Domain = "math", **options: Any) -> None:
    inkrec.recognize(inkrec.load(file), domain, **options)
"""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from inkrec.domains import CLASSIFIERS, DOMAINS


def _option(help: str, metavar: str) -> Any:
    return typer.Option(help=help, metavar=metavar, show_default=False, rich_help_panel="Recognition")


Domain = Annotated[str, typer.Option(help=f"One of {', '.join(DOMAINS)}.", metavar="D", rich_help_panel="Recognition")]

READER_OPTIONS = {
    "classifier": Annotated[str | None, _option(f"One of {', '.join(CLASSIFIERS)}; the first by default.", "C")],
    "alphabet": Annotated[str | None, _option('The only labels to use, such as "0 1 2 x".', "LABELS")],
    "grammar": Annotated[Path | None, _option("A grammar in place of the domain's own.", "FILE")],
    "templates": Annotated[Path | None, _option("Symbols taught with `inkrec teach`.", "FILE")],
    "model": Annotated[Path | None, _option("A model written by `inkrec train`.", "FOLDER")],
    "words": Annotated[str | None, _option('Text: words to add to the word list, such as "inkrec ONNX".', "WORDS")],
    "dictionary": Annotated[str | None, _option('Text: another word list, or "none".', "FILE")],
}


def with_reader_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `READER_OPTIONS`. Those the user sets reach its `**options`, ready for `Recognizer`."""

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        if arguments["dictionary"] == "none":
            arguments["dictionary"] = False
        unset = {name for name in READER_OPTIONS if arguments[name] is None}
        command(**{name: value for name, value in arguments.items() if name not in unset})

    signature = inspect.signature(command, eval_str=True)
    parameters = [own for own in signature.parameters.values() if own.kind is not own.VAR_KEYWORD] + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in READER_OPTIONS.items()
    ]
    wrapper.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
