"""reMarkable pages (version 6), through rmscene."""

import io
import logging
import re
from collections.abc import Iterator

import numpy as np
from rmscene import SceneTree, UnreadableBlock, build_tree, read_blocks
from rmscene.crdt_sequence import CrdtSequence
from rmscene.scene_items import Group, Line, Pen, Text
from rmscene.tagged_block_common import HEADER_V6, CrdtId
from rmscene.text import expand_text_items

from inkrec.formats import limits
from inkrec.formats.reading import collect, stroke
from inkrec.ink import Ink, InkError, Stroke

NOT_WRITING = {Pen.ERASER, Pen.ERASER_AREA, Pen.HIGHLIGHTER_1, Pen.HIGHLIGHTER_2}
INK_BLOCKS = {1, 2, 4, 5}  # the tree of groups, and the lines in it
POINT_BYTES = 24  # at most
LINE_HEIGHT = 70
TEXT_TOP, TEXT_BOTTOM = CrdtId(0, 0xFFFFFFFFFFFE), CrdtId(0, 0xFFFFFFFFFFFF)

logging.getLogger("rmscene").addHandler(logging.NullHandler())  # it warns of every field that it does not know


def read(data: bytes) -> list[Ink]:
    version = re.search(rb"version=(\d+)", data[: len(HEADER_V6)])
    if not version or version[1] != b"6":
        name = f"version {version[1].decode()}" if version else "an unknown version"
        raise InkError(f"this reMarkable file has {name}; inkrec reads version 6, which software 3 writes")
    limits.check_ink(points=len(data) // POINT_BYTES)
    try:
        tree = _tree(data)
        return [Ink(collect(_strokes(tree.root, _anchors(tree.root_text), (0, 0), set(), 0)))]
    except InkError:
        raise
    except Exception:  # rmscene has no one class for its errors
        raise InkError("the reMarkable file is cut off or damaged") from None


def _tree(data: bytes) -> SceneTree:
    file, end = io.BytesIO(data), len(HEADER_V6)
    blocks = []
    for block in read_blocks(file):
        if isinstance(block, UnreadableBlock) and block.get_block_type() in INK_BLOCKS:
            raise InkError(f"some reMarkable ink is damaged or from newer software ({block.error[:80]})")
        blocks.append(block)
        limits.check(len(blocks), limits.MAX_REFERENCES, "reMarkable blocks")
        end = file.tell()
    if end != len(data) or not blocks:
        raise EOFError
    tree = SceneTree()
    build_tree(tree, blocks)
    return tree


def _anchors(text: Text | None) -> dict[CrdtId, float]:
    """The height of each typed character. Ink beside typed text is stored relative to one."""
    if text is None:
        return {}
    items = text.items.sequence_items()
    length = sum(item.deleted_length + len(str(item.value)) for item in items)
    limits.check(length, limits.MAX_STROKES, "typed characters on a page")
    y = text.pos_y
    heights = {TEXT_TOP: y}
    characters: CrdtSequence[str | int] = CrdtSequence(expand_text_items(items))
    for key, character in characters.items():
        y += LINE_HEIGHT * (character == "\n")
        heights[key] = y
    return heights | {TEXT_BOTTOM: y}


def _strokes(
    group: Group, anchors: dict[CrdtId, float], origin: tuple[float, float], seen: set[CrdtId], depth: int
) -> Iterator[Stroke | None]:
    limits.check_nesting(depth)
    if group.node_id in seen or not group.visible.value:
        return
    seen.add(group.node_id)
    if group.anchor_id is not None and group.anchor_origin_x is not None:
        origin = origin[0] + group.anchor_origin_x.value, origin[1] + anchors.get(group.anchor_id.value, 0)
    for item in group.children.values():  # a deleted one is None
        if isinstance(item, Group):
            yield from _strokes(item, anchors, origin, seen, depth + 1)
        elif isinstance(item, Line) and item.tool not in NOT_WRITING and item.points:
            x, y, pressure = np.array([(point.x, point.y, point.pressure) for point in item.points]).T
            yield stroke(x + origin[0], y + origin[1], None, pressure)
