"""Sketched shapes, or any notation of a user's that is made of lines, arcs and ellipses."""

from pathlib import Path

from inkrec.classifiers.roles import open_roles
from inkrec.domains import Options, Reader
from inkrec.domains.shapes.page import PageReader
from inkrec.grammar.primitive_lattice import RELATIONS
from inkrec.grammar.reader import read_grammar
from inkrec.resources import shipped_grammar, shipped_model

__all__ = ["RELATIONS", "open_reader"]


def open_reader(options: Options) -> Reader:
    options.allow("shapes", "grammar", "model")
    grammar = read_grammar(options.grammar or shipped_grammar("shapes"), RELATIONS)
    model = open_roles(Path(options.model or shipped_model("shapes")).resolve())
    return PageReader(grammar, model)
