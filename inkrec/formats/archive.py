"""Zip files with ink inside: Xournal++ packages, reMarkable notebooks and Office documents."""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from inkrec.formats import limits
from inkrec.formats.reading import Record
from inkrec.formats.syntax import json_objects, parse_json
from inkrec.ink import Ink, InkError

OFFICE_INK = re.compile(r"(?:word|ppt|xl)/ink/ink(\d{1,9})\.xml")


def read(data: bytes, read_document: Callable[[bytes], Iterator[Record]]) -> Iterator[Record]:
    limits.check(data.count(b"PK\x01\x02"), limits.MAX_PAGES, "files in a zip")
    try:
        package = ZipFile(io.BytesIO(data))
        names = _ink_members(package)
        limits.check(sum(package.getinfo(name).file_size for name in names), limits.MAX_BYTES, "unpacked bytes")
        members = {name: _unpack(package, name) for name in names}
    except InkError:
        raise
    except (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError):
        raise InkError("the zip is cut off, damaged or encrypted") from None
    for name, member in members.items():
        try:
            yield from read_document(member)
        except InkError as error:
            yield InkError(f"{name}: {error}")
    if not members:
        yield Ink()


def _unpack(package: ZipFile, name: str) -> bytes:
    member = package.getinfo(name)
    limits.check(member.file_size, limits.MAX_BYTES, "unpacked bytes")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile cannot bound what the others unpack to
        raise InkError("the zip uses another compression than deflate")
    with package.open(member) as file:
        return file.read(member.file_size)


def _ink_members(package: ZipFile) -> list[str]:
    names = package.namelist()
    if "content.xml" in names:
        return ["content.xml"]
    if "[Content_Types].xml" in names:
        return [name for _, name in sorted((int(m[1]), m[0]) for m in map(OFFICE_INK.fullmatch, names) if m)]
    if index := next((name for name in names if name.endswith(".content")), None):
        files = {PurePosixPath(name).stem: name for name in names if name.endswith(".rm")}
        return [files.pop(page) for page in _page_order(_unpack(package, index)) if page in files]
    raise InkError("this zip is not a Xournal++, reMarkable or Office document; unpack it first")


def _page_order(index: bytes) -> list[str]:
    """The ids of a reMarkable notebook's pages, without the deleted ones."""
    lists = [item["pages"] for item in json_objects([parse_json(index)]) if isinstance(item.get("pages"), list)]
    if not lists:
        raise InkError("the reMarkable notebook has no list of pages")
    pages = [page if isinstance(page, dict) else {"id": page} for page in max(lists, key=len)]

    def value(page: dict[str, object], key: str) -> object:
        field = page.get(key)
        return field.get("value") if isinstance(field, dict) else field

    pages.sort(key=lambda page: str(value(page, "idx")))
    return [str(page.get("id")) for page in pages if not value(page, "deleted")]
