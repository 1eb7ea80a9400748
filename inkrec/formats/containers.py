"""From a file to its documents: unpacking, and telling the syntax by content, since suffixes vary and mislead."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from inkrec.formats import limits, table
from inkrec.formats.reading import Record
from inkrec.formats.syntax import parse_json, parse_xml
from inkrec.ink import InkError

BLANKS = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # with byte order marks
IMAGES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"RIFF")
LINE_SUFFIXES = (".jsonl", ".ndjson")
CHUNK = 1 << 16


def read_file(path: Path) -> Iterator[Record]:
    with io.BufferedReader(path.open("rb", buffering=0), CHUNK) as file:
        size = os.fstat(file.fileno()).st_size
        if not file.peek().startswith(b"\x1f\x8b"):
            yield from _read_stream(file, path, size)
            return
        try:
            yield from _read_stream(io.BufferedReader(_Unpacker(file, size), CHUNK), path, size)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InkError("the compressed data is cut off or damaged") from None


class _Unpacker(io.RawIOBase):
    """Gzipped data that may grow only so far."""

    def __init__(self, file: io.BufferedIOBase, size: int) -> None:
        self.source = gzip.GzipFile(fileobj=file)
        self.limit = max(limits.MAX_BYTES, limits.MAX_PACKING * size)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self.source.readinto1(buffer)  # a single read, so that the records before a cut are delivered
        limits.check(self.source.tell(), self.limit, "unpacked bytes")
        return count


def _read_stream(stream: Any, path: Path, size: int) -> Iterator[Record]:
    head = b""
    named_lines = path.name.lower().removesuffix(".gz").endswith(LINE_SUFFIXES)
    if stream.peek().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # its bytes cannot be split into lines
        if named_lines:
            raise InkError("this JSON Lines file is UTF-16; save it as UTF-8")
    elif stream.peek().lstrip(BLANKS).startswith((b"{", b"[")) or (named_lines and b"\n{" in stream.peek()):
        lines = _lines(stream)
        number, head = next(lines)
        if _is_record(head, named_lines):
            yield from _read_lines(chain([(number, head)], lines))
            return
    limits.check(size, limits.MAX_BYTES, "bytes in a file")
    data = bytearray(head)
    while chunk := stream.read(CHUNK):
        data += chunk
        limits.check(len(data), limits.MAX_BYTES, "unpacked bytes")
    document = bytes(data)
    del data
    if document.startswith(b"PK\x03\x04"):
        from inkrec.formats import archive

        yield from archive.read(document, read_document)
    else:
        yield from read_document(document)


def read_document(data: bytes) -> Iterator[Record]:
    start = data.lstrip(BLANKS)[:1]
    if not start:
        raise InkError("the file is empty")
    if data.startswith(IMAGES) or data[4:8] == b"ftyp" or (data[:2], data[6:10]) == (b"BM", bytes(4)):
        raise InkError("this is an image; inkrec reads pen strokes, not pixels")
    if data.startswith(b"%PDF"):
        raise InkError("this is a PDF; inkrec reads the pen strokes in the file that it was exported from")
    if start in b"`/":
        raise InkError("the file starts with a code fence or a comment; remove it")
    if start == b"<":
        yield from table.read("xml", parse_xml(data))
    elif start in b"{[":
        yield from table.read("json", parse_json(data))
    else:
        yield from table.read("bytes", data)


def _lines(stream: Any) -> Iterator[tuple[int, bytes]]:
    number = 0
    while line := stream.readline(limits.MAX_BYTES + 1):
        number += 1
        limits.check(len(line), limits.MAX_BYTES, f"bytes in line {number}")
        if line.strip(BLANKS):
            yield number, line
        else:  # skip a run of blank lines in bulk
            ahead = stream.peek()
            number += stream.read(len(ahead) - len(ahead.lstrip())).count(b"\n")


def _is_record(line: bytes, named_lines: bool) -> bool:
    """Whether a first line begins JSON Lines, as opposed to one JSON document of many lines."""
    if named_lines:
        return line.strip(BLANKS) not in (b"{", b"[")
    try:
        return isinstance(parse_json(line), dict)
    except InkError:
        return False


def _read_lines(lines: Iterator[tuple[int, bytes]]) -> Iterator[Record]:
    for number, line in lines:
        try:
            records = list(table.read("json", parse_json(line.rstrip())))
        except InkError as error:
            records = [error]
        for record in records:
            yield InkError(f"line {number}: {record}") if isinstance(record, InkError) else record
