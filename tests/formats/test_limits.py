import gzip
import os
import subprocess
import sys

import pytest

from inkrec.formats import limits, save
from inkrec.ink import Ink, InkError

THREE_STROKES_OF_TWO_POINTS = [
    "<ink>" + "<trace>0 0, 1 1</trace>" * 3 + "</ink>",
    "<xournal><page>" + "<stroke>0 0 1 1</stroke>" * 3 + "</page></xournal>",
    '<svg stroke="red">' + '<path d="M0 0 1 1"/>' * 3 + "</svg>",
    "<Gesture>" + '<Stroke><Point X="0" Y="0"/><Point X="1" Y="1"/></Stroke>' * 3 + "</Gesture>",
    {"strokes": [[[0, 0], [1, 1]]] * 3},
    {"drawing": [[[0, 1], [0, 1]]] * 3},
    [{"x": [0, 1], "y": [0, 1]}] * 3,
    "x,y\n" + "0,0\n1,1\n\n" * 3,
    "SCG_INK 3" + " 2 0 0 1 1" * 3,
    ".PEN_DOWN 0 0\n1 1\n" * 3,
]


def doubling(template):
    return "".join(template.format(n + 1, n) for n in range(40))


@pytest.mark.parametrize("content", THREE_STROKES_OF_TWO_POINTS, ids=lambda content: str(content)[:12])
@pytest.mark.parametrize(("name", "count", "noun"), [("MAX_STROKES", 3, "strokes"), ("MAX_POINTS", 6, "points")])
def test_an_ink_may_reach_a_limit_but_not_pass_it(monkeypatch, points, refusal, content, name, count, noun):
    monkeypatch.setattr(limits, name, count)
    assert len(points(content)) == 3
    monkeypatch.setattr(limits, name, count - 1)
    assert f"over the limit of {count - 1} {noun}" in refusal(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<!DOCTYPE ink [<!ENTITY e0 "x">' + doubling('<!ENTITY e{0} "&e{1};&e{1};">') + "]><ink/>", "entities"),
        ('<!DOCTYPE ink [<!ENTITY e SYSTEM "other.txt">]><ink><trace>&e;</trace></ink>', "entities"),
        ('<!DOCTYPE ink [<!ATTLIST trace a CDATA "long">]><ink/>', "default attributes"),
        ("<ink>" + "<traceGroup>" * 200, "nesting"),
        ("[" * 100_000, "nesting"),
        ('{"strokes": [], "a": ' + "[" * 200 + "]" * 200 + "}", "nesting"),
        ('<ink><traceView id="a" traceDataRef="a"/></ink>', "nesting"),
        ('<ink><context id="a" contextRef="a"/></ink>', "nesting"),
        ('<svg><g id="a"><use href="#a"/></g></svg>', "nesting"),
        ("<svg>" + doubling('<g id="{0}"><use href="#{1}"/><use href="#{1}"/></g>') + "</svg>", "SVG elements"),
        (
            "<ink>"
            + doubling('<traceGroup id="{0}">' + '<traceView traceDataRef="{1}"/>' * 2 + "</traceGroup>")
            + "</ink>",
            "references",
        ),
        ('<svg><polyline points="' + "1" * 5000 + '"/></svg>', "digits"),
        ('<svg><path d="M0 0' + "l1 1z" * 5000 + '"/></svg>', "closes"),
        ('<svg><g transform="' + "scale(1)" * 5000 + '"/></svg>', "characters"),
        ("<svg><style>" + "path{fill:none}" * 5000 + "</style></svg>", "characters"),
        (".PEN_DOWN 0 0\n.SEGMENT WORD " + "0," * 2000, "references"),
    ],
    ids=lambda value: value[:25],
)
def test_small_files_that_would_take_long(monkeypatch, refusal, content, cause):
    monkeypatch.setattr(limits, "MAX_REFERENCES", 1000)
    assert cause in refusal(content)


def test_size_limits_spare_json_lines(monkeypatch, refusal, inks):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    assert "1,000 bytes in a file" in refusal("<ink/>" + " " * 1000)
    assert "unpacked bytes" in refusal(gzip.compress(b"<ink/>" + b" " * 1000))
    assert "bytes in line 1" in refusal('{"strokes": [' + " " * 1000)
    assert len(inks('{"strokes": []}\n' * 1000)) == 1000


def test_what_could_not_be_read_back_is_not_written(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_STROKES", 1)
    with pytest.raises(InkError, match="over the limit"):
        save(tmp_path / "a.inkml", Ink.of([[(0, 0)]] * 2))
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_ten_packed_gigabytes_are_refused_under_a_cap(write):
    path = write(gzip.compress(b"<xournal>") + gzip.compress(b" " * 10_000_000) * 1000, "big.xopp")
    script = """import resource, sys, inkrec.formats
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
print(*inkrec.formats.read_records(sys.argv[1]))"""
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}  # each thread's buffer would count as memory
    run = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True, env=environment)
    assert "over the limit of 256,000,000 unpacked bytes" in run.stdout
