"""Handwritten mathematics."""

from pathlib import Path

import numpy as np

from inkrec.classifiers.base import Classifier
from inkrec.domains import Options, Reader
from inkrec.domains.math import latex
from inkrec.domains.math.formula import RELATIONS, FormulaReader
from inkrec.domains.math.language import LANGUAGE_FILE, open_language_model
from inkrec.domains.math.page import PageReader
from inkrec.domains.math.ranking import STRAY
from inkrec.grammar.reader import read_grammar
from inkrec.ink import InkError, Stroke
from inkrec.resources import shipped_grammar, shipped_model


def open_reader(options: Options) -> Reader:
    options.allow("math", "classifier", "alphabet", "grammar", "templates", "model")
    folder, is_network = options.model_folder("math")
    classifier = _open_classifier(options, folder, is_network)
    language = folder / LANGUAGE_FILE
    formulas = FormulaReader(
        classifier,
        read_grammar(options.grammar or shipped_grammar("math"), RELATIONS),
        open_language_model(language if language.exists() else shipped_model("math") / LANGUAGE_FILE),
        None if options.alphabet is None else _alphabet(options, classifier),
    )
    return PageReader(formulas, options.templates)


def _open_classifier(options: Options, folder: Path, is_network: bool) -> Classifier:
    classifier: Classifier
    if is_network:
        from inkrec.classifiers.network import open_network

        classifier = network = open_network(folder)
        if set(network.relations) != set(RELATIONS):
            raise InkError(f"{folder}: not a model of the math domain")
    else:
        from inkrec.classifiers.classic import open_classic

        classifier = open_classic(folder, options.classifier)
    if options.templates is not None:
        from inkrec.classifiers.taught import with_templates

        classifier = with_templates(classifier, options.templates)
    return classifier


def _alphabet(options: Options, classifier: Classifier) -> frozenset[str]:
    known = set(classifier.assess([Stroke(np.zeros((1, 2)))]).labels)
    labels = set()
    for given in options.alphabet or ():
        label = given if given in known else latex.render(latex.parse(given)).removesuffix("{}")
        if label not in known:
            raise InkError(f"the alphabet names {given}, which this classifier does not know")
        labels.add(label)
    if not labels:
        raise InkError("the alphabet is empty")
    return frozenset({*labels, STRAY})
