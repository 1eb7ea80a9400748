"""Offline recognition of pen input."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from inkrec.ink import Ink, InkError, Stroke
from inkrec.recognizer import Recognizer, recognize
from inkrec.result import Alternative, Candidate, Edge, Line, Node, Result, Symbol

if TYPE_CHECKING:
    from inkrec.classifiers.templates import Templates
    from inkrec.formats import load, load_all, save
    from inkrec.spotting import spot

__all__ = [
    "Alternative",
    "Candidate",
    "Edge",
    "Ink",
    "InkError",
    "Line",
    "Node",
    "Recognizer",
    "Result",
    "Stroke",
    "Symbol",
    "Templates",
    "load",
    "load_all",
    "recognize",
    "save",
    "spot",
]

_IMPORTED_ON_FIRST_USE = {
    "Templates": "inkrec.classifiers.templates",
    "load": "inkrec.formats",
    "load_all": "inkrec.formats",
    "save": "inkrec.formats",
    "spot": "inkrec.spotting",
}


def __getattr__(name: str) -> Any:
    if name not in _IMPORTED_ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_IMPORTED_ON_FIRST_USE[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
