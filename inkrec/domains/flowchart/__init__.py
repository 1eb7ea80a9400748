"""Flowcharts: nodes, the arrows between them and their words."""

from functools import partial

from inkrec.domains import Options, Reader
from inkrec.domains.diagram.page import PageReader
from inkrec.domains.diagram.parsing import RegionParser
from inkrec.domains.flowchart.chart import RELATIONS, read_chart
from inkrec.domains.flowchart.exports import EXPORTERS, NODES

_BAND = 3.0


def open_reader(options: Options) -> Reader:
    options.allow("flowchart", "grammar", "model")
    parser = RegionParser.open("flowchart", options, RELATIONS, [tuple(NODES)])
    return PageReader(partial(read_chart, parser), EXPORTERS, _BAND)
