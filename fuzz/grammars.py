"""Fuzzes the grammar reader with atheris: python fuzz/grammars.py CORPUS_FOLDER grammars -max_total_time=60

Any text must give a grammar or a one-line error.
"""

import sys

import atheris
from mutation import mutate

with atheris.instrument_imports(include=["inkrec"]):
    from inkrec.grammar.reader import parse_grammar
    from inkrec.ink import InkError

RELATIONS = frozenset({"right", "sup", "sub", "above", "below", "inside"})


def check(data):
    try:
        parse_grammar(data.decode(errors="replace"), "fuzz", RELATIONS)
    except InkError as error:
        assert len(str(error).splitlines()) == 1


if __name__ == "__main__":
    atheris.Setup(sys.argv, check, custom_mutator=mutate)
    atheris.Fuzz()
