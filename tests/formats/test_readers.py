"""Each of the smaller formats, on files written here from its specification."""

import gzip
import io
import json
import math
import zipfile

import pytest
import rmscene
from rmscene import CrdtId
from rmscene import scene_items as items
from rmscene.crdt_sequence import CrdtSequenceItem

STROKES = [[[1, 2], [3, 4]], [[5, 6]]]
ARRAYS = [{"x": [1, 3], "y": [2, 4]}, {"x": [5], "y": [6]}]
OBJECTS = [[{"x": x, "y": y} for x, y in stroke] for stroke in STROKES]
JIIX = [{"type": "stroke", "timestamp": f"12:0{n}", "X": s["x"], "Y": s["y"]} for n, s in enumerate(ARRAYS)]
XOURNAL = """<xournal fileversion="4"><page><layer><stroke tool="pen">1 2 3 4</stroke>
    <stroke tool="eraser">0 0</stroke></layer><layer><stroke tool="highlighter">0 0</stroke><stroke>5 6</stroke>
    </layer></page></xournal>"""
INKML = "<ink><trace>1 2, 3 4</trace><trace>5 6</trace></ink>"


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return file.getvalue()


def remarkable(*lines):
    """A page with a line per (pen, points), or a deleted one for None."""
    blocks = list(rmscene.simple_text_document("typed"))
    for number, line in enumerate(lines):
        if line is not None:
            line = items.Line(items.PenColor.BLACK, line[0], [items.Point(x, y, 0, 0, 1, 9) for x, y in line[1]], 1, 0)
        item = CrdtSequenceItem(CrdtId(1, 100 + number), CrdtId(0, 0), CrdtId(0, 0), int(line is None), line)
        blocks.append(rmscene.SceneLineItemBlock(CrdtId(0, 11), item))
    rmscene.write_blocks(file := io.BytesIO(), blocks)
    return file.getvalue()


def freedraw(points, **fields):
    return {"type": "freedraw", "x": 1, "y": 2, "points": points, **fields}


PAGE = remarkable(
    (items.Pen.SHADER, STROKES[0]),
    None,
    (items.Pen.ERASER, [[0, 0]]),
    (items.Pen.HIGHLIGHTER_2, [[0, 0]]),
    (items.Pen.PAINTBRUSH_2, STROKES[1]),
)
SAME_INK = {
    "record": {"id": 1, "strokes": STROKES},
    "bare list": STROKES,
    "quickdraw": {"drawing": [[s["x"], s["y"]] for s in ARRAYS]},
    "mathpix": {"strokes": {"strokes": {"x": [[1, 3], [5]], "y": [[2, 4], [6]]}}},
    "myscript events": {"events": [*ARRAYS, {"pointerType": "ERASER", "x": [0], "y": [0]}]},
    "myscript request": {"strokeGroups": [{"strokes": ARRAYS}, {"penStyle": "Highlighter", "strokes": ARRAYS}]},
    "myscript strokes": {"strokes": ARRAYS},
    "iinkts": [{"pointers": stroke} for stroke in OBJECTS],
    "jiix": {"type": "Math", "version": "3", "expressions": [{"items": JIIX[::-1], "operands": [{"items": JIIX}]}]},
    "signature_pad": [*({"points": s} for s in OBJECTS), {"compositeOperation": "destination-out", "points": [{}]}],
    "signature_pad 2": OBJECTS,
    "excalidraw": {
        "type": "excalidraw",
        "elements": [
            freedraw([[0, 0], [2, 2]]),
            freedraw([[0, 0]], isDeleted=True),
            {"type": "text"},
            freedraw([[4, 4]]),
        ],
    },
    "dollar": '<Gesture><Stroke><Point X="1" Y="2"/><Point X="3" Y="4"/></Stroke><Stroke><Point X="5" Y="6"/></Stroke>'
    "</Gesture>",
    "xournal": gzip.compress(XOURNAL.encode()),
    "xournal zip": zipped({"content.xml": XOURNAL}),
    "word": zipped({"[Content_Types].xml": "", "word/ink/ink1.xml": INKML}),
    "utf-16 xml": INKML.encode("utf-16"),
    "utf-16 json": json.dumps({"strokes": STROKES}, indent=1).encode("utf-16"),
    "blank before the declaration": '\ufeff\r\n<?xml version="1.0"?>' + INKML,
    "remarkable": PAGE,
    "scg": "SCG_INK\r\n2\r\n2\r\n1 2\r\n3 4\r\n1\r\n5 6\r\nANNOTATIONS\r\nanything",
    "unipen": ".VERSION 1.0\n.COORD Y X\n.PEN_DOWN\n-2 1\n-4 3\n.PEN_UP\n0 0\n.PEN_DOWN -6 5",
    "csv": "stroke,x,y\n0,1,2\n0,3,4\n1,5,6\n",
    "csv from a spreadsheet": '\ufeffPen log\r\n\r\nY (mm);"Pos X";Stroke ID\r\n2,0;1;a\r\n;;\r\n4;3,00;\r\n6;5;b\r\n',
    "csv with blank lines": "1 2\n3 4\n\n5 6\n",
    "csv with pen state": "index\ttiltX\tx\ty\tpen_down\n0\t9\t1\t2\t1\n1\t9\t3\t4\t1\n2\t9\t0\t0\t0\n3\t9\t5\t6\tTRUE",
    "csv with hover": "x,y,pressure\n1,2,.5\n3,4,.5\n0,0,0\n5,6,1\n",
}


@pytest.mark.parametrize("name", SAME_INK)
def test_the_same_ink_in_every_format(points, name):
    assert points(SAME_INK[name]) == STROKES


@pytest.mark.parametrize("name", [name for name in SAME_INK if not name.startswith(("csv", "unipen", "scg"))])
def test_a_cut_off_file_is_refused(write, refusal, name):
    refused = refusal(write(SAME_INK[name]).read_bytes()[:-6])
    assert "cut off" in refused


@pytest.mark.parametrize(
    "content",
    ["<ink/>", "[]", '{"strokes": []}', "<xournal><page/></xournal>", "<svg/>", "x,y\n", "SCG_INK 0", remarkable()],
)
def test_a_valid_file_may_hold_no_ink(points, content):
    assert points(content) == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "empty"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        (b"%PDF-1.7", "PDF"),
        ("Dear reader, hello", "not an ink format"),
        ('// pen\n[{"x": 1, "y": 2}]', "comment"),
        ('pen\n[{"x":1,"y":2}]', "not an ink format"),
        ("<html/>", "<html>"),
        ({"name": "x"}, "no strokes"),
        ({"id": 1, "symbols": []}, "no list of strokes"),
        ({"strokes": [[[1, "abc"]]]}, "'abc' is not a number"),
        ({"strokes": [[[1, True]]]}, "True is not a number"),
        ({"strokes": [[[1, math.nan]]]}, "nan is not a number"),
        ({"strokes": [[[1, None]]]}, "missing"),
        ({"drawing": [[[1, 2], [3]]]}, "2 values for x and 1 for y"),
        ({"inkrec": 2, "strokes": []}, "version 2"),
        ({"type": "excalidraw", "version": 3, "elements": []}, "version 3"),
        ({"type": "Text", "version": "3", "words": [{"label": "a"}]}, "export.jiix.strokes"),
        ('<xournal fileversion="9"/>', "version '9'"),
        (".VERSION 2.0\n", "version '2.0'"),
        (PAGE.replace(b"version=6", b"version=7"), "version 7"),
        (PAGE.replace(b"\x14\x17\0\0\0", b"\x14\x63\0\0\0"), "newer software"),
        ('.INCLUDE a.dat\n.SEGMENT WORD 0-3 ? "a"', ".INCLUDE"),
        ("SCG_INK\n2\n1\n0 0\n", "cut off"),
        ("x,y\n1,2\n3,four\n", "line 3: 'four' is not a number"),
        ("x,y\n1,2\n3\n", "line 3"),
        ("x;y\n1,234;2\n", "ambiguous"),
        ("0,1,2\n0,3,4\n", "header"),
        (zipped({"a.txt": ""}), "unpack it"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals_name_the_cause(refusal, content, cause):
    assert cause in refusal(content)


def test_excalidraw_rotates_about_the_centre(points):
    scene = {"type": "excalidraw", "elements": [freedraw([[0, 0], [4, 0]], angle=math.pi / 2)]}
    assert points(scene) == [[[3, 0], [3, 4]]]


def test_times_become_milliseconds(inks):
    iam = '<WhiteboardCaptureSession><Stroke><Point x="1" y="2" time="1.5"/></Stroke></WhiteboardCaptureSession>'
    for content in (iam, "x,y,time (s)\n1,2,1.5", "x,y,t\n1,2,1970-01-01T00:00:01.5Z", 'x,y,t\n1,2,"1,500.0"'):
        assert inks(content)[0].strokes[0].t.tolist() == [1500]
    assert inks("x,y,t\nmm,mm,s\n1,2,1.5")[0].strokes[0].t.tolist() == [1500]
    assert inks("x,y,t\n1,2,1700000000\n1,2,1700000000.25")[0].strokes[0].t.tolist() == [1.7e12, 1.7e12 + 250]
    assert inks({"events": [{"x": [1], "y": [2], "t": [-1]}]})[0].strokes[0].t is None


def test_unipen_segments(inks):
    found = inks(
        """.COORD X Y\n.X_POINTS_PER_MM 10\n.Y_POINTS_PER_INCH 508\n.HIERARCHY WORD CHARACTER
.SEGMENT CHARACTER 0 ? "c"\n.SEGMENT WORD 0:1-2:0 OK "say \\"a\\""
.PEN_DOWN 0 0 1 2\n.PEN_UP\n.PEN_UP 9 9\n.PEN_DOWN 2 4 3 6\n.PEN_DOWN 7 0
.START_SET\n.SEGMENT WORD 0 ? "b"\n.PEN_DOWN 5 0\n.SEGMENT WORD ? ? "c"\n.PEN_DOWN 6 0"""
    )
    assert [(ink.annotations.get("label"), [stroke.xy.tolist() for stroke in ink.strokes]) for ink in found] == [
        ('say "a"', [[[1, -1]], [[2, -2]]]),
        ("b", [[[5, 0]]]),
        ("c", [[[6, 0]]]),
        (None, [[[7, 0]]]),
    ]


def test_pages_are_numbered_and_blank_ones_kept(inks):
    found = inks("<xournal><page/><page><stroke>1 2</stroke></page></xournal>", "book.xopp")
    assert [(ink.id, len(ink.strokes)) for ink in found] == [("book#1", 0), ("book#2", 1)]
    assert [len(ink.strokes) for ink in inks("page,stroke,x,y\n1,0,1,1\n1,1,1,1\n2,1,1,1")] == [2, 1]


def test_a_remarkable_notebook_is_read_in_page_order(inks):
    pages = [{"id": "a", "idx": {"value": "bb"}}, {"id": "b", "idx": {"value": "ba"}}]
    index = json.dumps({"cPages": {"pages": [*pages, {"id": "c", "deleted": {"value": 1}}]}})
    members = {"n.content": index, "n/a.rm": PAGE, "n/b.rm": remarkable(), "n/c.rm": PAGE}
    assert [len(ink.strokes) for ink in inks(zipped(members))] == [0, 2]


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("event", "down move up"),
        ("type", "pointerdown pointermove pointerup"),
        ("action", "ACTION_DOWN ACTION_MOVE ACTION_UP"),
        ("pen_state", "touchstart touchmove touchend"),
    ],
)
def test_a_csv_log_of_pen_events(points, title, words):
    down, move, up = words.split()
    rows = "".join(f"{x},0,{event}\n" for x, event in enumerate([move, down, move, up, move, down, up, down, move]))
    assert [[x for x, _ in stroke] for stroke in points(f"x,y,{title}\n{rows}")] == [[1, 2, 3], [5, 6], [7, 8]]
