"""A math result in other notations. Each is written from the layout tree, by a module imported on first use."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from typing import Any

from inkrec.ink import InkError
from inkrec.result import Result


def _latex(result: Result) -> str:
    return result.text


def _export(module: str, result: Result, **options: bool) -> Any:
    from inkrec.domains.math.exports.tree import read

    try:
        return import_module(f"{__name__}.{module}").export([read(line.text) for line in result.lines], **options)
    except RecursionError:
        raise InkError("the formula is nested too deeply to export") from None


EXPORTERS: Mapping[str, Callable[..., Any]] = {
    "latex": _latex,
    "mathml": partial(_export, "mathml"),
    "typst": partial(_export, "typst"),
    "text": partial(_export, "plain"),
    "sympy": partial(_export, "algebra"),
}
