"""Logic circuits: gates, the wires between them and the signals' names."""

from functools import partial

from inkrec.domains import Options, Reader
from inkrec.domains.diagram.page import PageReader
from inkrec.domains.diagram.parsing import RegionParser
from inkrec.domains.logic.circuit import RELATIONS, read_circuit
from inkrec.domains.logic.exports import EXPORTERS
from inkrec.domains.logic.gates import GATES
from inkrec.domains.logic.names import name_reader

_BAND = 3.0


def open_reader(options: Options) -> Reader:
    options.allow("logic", "alphabet", "grammar", "model")
    parser = RegionParser.open("logic", options, RELATIONS, [GATES])
    return PageReader(partial(read_circuit, parser, name_reader(options.alphabet)), EXPORTERS, _BAND)
