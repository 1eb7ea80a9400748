"""How much a file may hold. Readers check before they do the work that a limit guards."""

from inkrec.ink import InkError

MAX_BYTES = 256_000_000  # of a file, packed or unpacked, or of one line of JSON Lines
MAX_PACKING = 100  # gzipped JSON Lines may pass MAX_BYTES, up to this many times its packed size
MAX_NESTING = 100
MAX_XML_ITEMS = 5_000_000
MAX_JSON_VALUES = 12_000_000
MAX_SVG_ELEMENTS = 200_000
MAX_SVG_SETTING = 5_000
MAX_REFERENCES = 1_000_000  # uses of ink that is stored once, which could multiply a small file
MAX_PAGES = 100_000  # of a file that is read whole
MAX_STROKES = 100_000  # of one ink
MAX_POINTS = 2_000_000  # of one ink


def check(count: int, limit: int, noun: str) -> None:
    if count > limit:
        raise InkError(f"over the limit of {limit:,} {noun}")


def check_nesting(depth: int) -> None:
    check(depth, MAX_NESTING, "levels of nesting")


def check_pages(count: int) -> None:
    check(count, MAX_PAGES, "pages or records in one document")


def check_ink(strokes: int = 0, points: int = 0) -> None:
    check(strokes, MAX_STROKES, "strokes in one ink")
    check(points, MAX_POINTS, "points in one ink")


def check_xml(data: bytes) -> None:
    check(data.count(b"<") + data.count(b"="), MAX_XML_ITEMS, "XML tags and attributes")
