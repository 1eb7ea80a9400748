"""The figures in docs/formats.md: reading speed, and what a refusal costs under a cap on memory and time.

python benchmarks/formats.py DATA
"""

import gzip
import io
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

from inkrec.formats import limits, load_all, save

MEMORY_CAP = 1 << 30
SECONDS_CAP = 10
CHILD = """
import re, sys, time
from inkrec.formats import read_records
error = next((record for record in read_records(sys.argv[1]) if isinstance(record, Exception)), ": NOT REFUSED")
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024
print(f"{time.process_time():4.1f} s {peak:4} MB  {str(error).partition(': ')[2]}")
"""


def packed(head: bytes, filler: bytes) -> bytes:
    return gzip.compress(head) + gzip.compress(filler * 10_000_000) * 100


def zipped() -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        package.writestr("content.xml", bytes(limits.MAX_BYTES + 1))
    return file.getvalue()


def nested(template: bytes) -> bytes:
    return b"".join(template.replace(b"N", b"%d" % (n + 1)).replace(b"M", b"%d" % n) for n in range(40))


POINTS, STROKES = limits.MAX_POINTS + 1, limits.MAX_STROKES + 1
FILES: dict[str, Callable[[], bytes]] = {
    "gigabyte.xopp": lambda: packed(b"<xournal>", b" "),
    "gigabyte.jsonl.gz": lambda: packed(b'{"strokes": []}', b"\n"),
    "one-line.jsonl.gz": lambda: packed(b'{"strokes": [', b" "),
    "zip.xopp": zipped,
    "entities.inkml": lambda: b'<!DOCTYPE ink [<!ENTITY e0 "x">%s]><ink/>' % nested(b'<!ENTITY eN "&eM;&eM;">'),
    "deep.inkml": lambda: b"<ink>" + b"<traceGroup>" * 1_000_000,
    "deep.json": lambda: b"[" * 1_000_000,
    "tags.inkml": lambda: b"<ink>" + b"<a/>" * limits.MAX_XML_ITEMS,
    "values.json": lambda: b"[" + b"[]," * limits.MAX_JSON_VALUES,
    "views.inkml": lambda: (
        b'<ink><trace id="0">0 0</trace>%s</ink>'
        % nested(b'<traceGroup id="N"><traceView traceDataRef="M"/><traceView traceDataRef="M"/></traceGroup>')
    ),
    "use.svg": lambda: b"<svg>%s</svg>" % nested(b'<g id="N"><use href="#M"/><use href="#M"/></g>'),
    "segments.unp": lambda: b".PEN_DOWN 0 0\n" * 1000 + b'.SEGMENT WORD 0-999 ? "a"\n' * 10_000,
    "strokes.inkml": lambda: b"<ink>" + b"<trace>0 0</trace>" * STROKES + b"</ink>",
    "strokes.jsonl": lambda: b'{"strokes": [%s[[0,0]]]}' % (b"[[0,0]]," * STROKES),
    "strokes.svg": lambda: b'<svg stroke="red">' + b'<path d="M0 0 1 1"/>' * STROKES + b"</svg>",
    "strokes.unp": lambda: b".PEN_DOWN 0 0\n" * STROKES,
    "points.inkml": lambda: b"<ink><trace>" + b"0 0," * POINTS + b"</trace></ink>",
    "points.jsonl": lambda: b'{"strokes": [[%s[0,0]]]}' % (b"[0,0]," * POINTS),
    "points.xopp": lambda: b"<xournal><page><stroke>" + b"0 0 " * POINTS + b"</stroke></page></xournal>",
    "points.csv": lambda: b"x,y\n" + b"0,0\n" * POINTS,
    "points.svg": lambda: b'<svg><path stroke="red" d="M' + b"0 0 " * POINTS + b'"/></svg>',
}


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))


def refusals(folder: Path) -> None:
    for name, make in FILES.items():
        (path := folder / name).write_bytes(make())
        run = subprocess.run([sys.executable, "-c", CHILD, path], preexec_fn=cap, capture_output=True, text=True)
        print(f"{name:18} {run.stdout.strip() or 'STOPPED BY THE CAP ' + run.stderr[-200:]}")


def speed(data: Path, folder: Path) -> None:
    inks = list(load_all(data / "math/crohme2016-test.jsonl.gz"))
    for suffix in ("jsonl", "inkml", "svg"):
        path = folder / f"speed.{suffix}"
        for count in (100, 1000):
            start = time.process_time()
            save(path, inks[:100] * (count // 100))
            middle = time.process_time()
            points = sum(len(stroke) for ink in load_all(path) for stroke in ink.strokes)
            write, read = middle - start, time.process_time() - middle
            print(f"{suffix:6}{count:5} expressions, {points:7} points: write {write:.2f} s, read {read:.2f} s")


def notebook(folder: Path) -> None:
    page = b"<page>%s</page>" % (b"<stroke>%s</stroke>" % (b"123.45678 234.56789 " * 40) * 1000)
    (path := folder / "notebook.xopp").write_bytes(gzip.compress(b"<xournal>%s</xournal>" % (page * 100), 1))
    start = time.process_time()
    points = sum(len(stroke) for ink in load_all(path) for stroke in ink.strokes)
    print(f"a notebook of 100 pages, {points} points: read {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        speed(Path(sys.argv[1]), Path(scratch))
        notebook(Path(scratch))
        refusals(Path(scratch))
