"""Where the shipped grammars and models are, in every kind of install."""

from importlib.resources import files
from pathlib import Path


def shipped_grammar(name: str) -> Path:
    return Path(str(files("inkrec_grammars"))) / f"{name}.grammar"


def shipped_model(name: str) -> Path:
    return Path(str(files("inkrec_models"))) / name
