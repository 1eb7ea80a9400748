"""One drawing in; ranked characters and LaTeX commands out."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from inkrec.domains import Options
from inkrec.domains.symbol.catalogue import open_catalogue
from inkrec.domains.symbol.jury import Jury
from inkrec.domains.symbol.reader import Model, SymbolReader
from inkrec.ink import InkError
from inkrec.resources import shipped_model


def open_reader(options: Options) -> SymbolReader:
    options.allow("symbol", "classifier", "alphabet", "templates", "model")
    folder, is_network = options.model_folder("symbol")
    model = _open_network(folder) if is_network else _open_classic(folder, options.classifier)
    catalogue = open_catalogue(folder if is_network else shipped_model("symbol"))
    alphabet = None
    if options.alphabet is not None:
        known = {*model.labels, *(options.templates.labels if options.templates else ())}
        alphabet = frozenset(_known_spelling(label, known) for label in options.alphabet)
        if not alphabet:
            raise InkError("the alphabet is empty")
        if is_network and options.model is None:
            model = Jury(model, _open_classic(shipped_model("symbol-dtw").resolve(), "dtw"))
    return SymbolReader(model, catalogue, alphabet, options.templates)


@cache
def _open_network(folder: Path) -> Model:
    from inkrec.classifiers.lone import LoneNetwork

    return LoneNetwork(folder, open_catalogue(folder).labels)


def _open_classic(folder: Path, classifier: str) -> Model:
    from inkrec.classifiers.isolated import open_symbol_model

    return open_symbol_model(folder, classifier)


def _known_spelling(label: str, known: Collection[str]) -> str:
    if label in known:
        return label
    from inkrec.domains.math import latex

    usual = latex.render(latex.parse(label))
    if usual not in known:
        raise InkError(f"the alphabet names {label}, which this classifier does not know")
    return usual
