"""The commands behind buttons and keys: correcting, teaching, copying, opening and saving."""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from inkrec.result_json import exported_text

from .. import presentation
from ..notation import NOTATIONS, format_name
from .camera import Position
from .cards import percent
from .file_dialogs import OpenDialog, SaveDialog
from .overlays import Dialog, Item, Menu

if TYPE_CHECKING:
    from .window import Pad


def ask_about(pad: "Pad", stroke_ids: Collection[int], dot: Position | None) -> None:
    if pad.player:
        pad.player.playing = False
    pad.canvas.select(stroke_ids)
    sheet, chosen = pad.sheet, frozenset(stroke_ids)
    notation = NOTATIONS[sheet.domain]
    symbol = next((symbol for symbol in sheet.symbols if frozenset(symbol.strokes) == chosen), None)
    readings = [
        Item(
            candidate.label.replace("\n", " "),
            partial(sheet.pin, chosen, candidate.label),
            latex=notation.latex(candidate.label),
            detail=percent(candidate.confidence),
            active=rank == 0,
        )
        for rank, candidate in enumerate(presentation.choices(symbol) if symbol else ())
    ]
    edits = [] if symbol else [Item(f"Read as one {notation.unit}", partial(sheet.pin, chosen, None), "group")]
    other = Dialog(f"What is this {notation.unit}?", notation.label_hint, "Correct", partial(sheet.pin, chosen))
    edits.append(Item("Something else…", partial(pad.show, other), "type"))
    if notation.teachable:
        edits.append(Item("Teach this symbol…", partial(_teach, pad, chosen), "teach"))
    if symbol and symbol.label in (sheet.recognizer.templates or ()):
        edits.append(Item(f"Forget taught {symbol.label}", partial(sheet.forget, symbol.label), "close"))
    if any(pin.strokes & chosen for pin in sheet.recognizer.pins):
        edits.append(Item("Remove correction", partial(sheet.unpin, chosen), "undo"))
    edits.append(Item("Erase", partial(sheet.erase, chosen), "eraser"))
    if dot:
        edits.append(Item("Write a dot here", partial(_write_dot, pad, dot), "dot"))
    pad.show(Menu(pad.canvas.selection_rect.clip(pad.canvas.view), [readings, edits], pad.typesetter))


def ask_teach(pad: "Pad") -> None:
    """About the symbol that was written last."""
    if not NOTATIONS[pad.sheet.domain].teachable:
        teachable = (notation.title for notation in NOTATIONS.values() if notation.teachable)
        pad.notice.tell(f"Symbols can be taught in {' and '.join(teachable)}")
    elif symbol := max(pad.sheet.symbols, key=lambda symbol: max(symbol.strokes, default=-1), default=None):
        pad.canvas.select(symbol.strokes)
        _teach(pad, symbol.strokes)


def ask_copy(pad: "Pad") -> None:
    if pad.sheet.result.text:
        items = [
            Item(format_name(format), partial(copy_as, pad, format), detail="" if rank else "Ctrl+C")
            for rank, format in enumerate(pad.sheet.result.formats)
        ]
        button = next(target for target in pad.ui.targets if target.name == "Copy")
        pad.show(Menu(button.rect, [items], pad.typesetter, width=200))


def copy_as(pad: "Pad", format: str | None = None) -> None:
    result = pad.sheet.result
    if result.text:
        format = format or result.formats[0]
        copy(pad, exported_text(result, format), f"Copied as {format_name(format)}")


def copy(pad: "Pad", text: str, message: str = "Copied") -> None:
    pygame.scrap.put_text(text)
    pad.notice.tell(message)


def ask_open(pad: "Pad") -> None:
    pad.show(OpenDialog(pad.document.folder, pad.open))


def ask_save(pad: "Pad") -> None:
    pad.show(SaveDialog(pad.document.folder, partial(_save, pad)))


def save_again(pad: "Pad") -> None:
    """Only a file that this page was saved to is written without asking: an opened one may hold much else."""
    if pad.document.saved_as:
        _save(pad, pad.document.saved_as)
    else:
        ask_save(pad)


def _save(pad: "Pad", path: Path) -> None:
    pad.document.save(path)
    pad.notice.tell(f"Saved {path}")


def _teach(pad: "Pad", stroke_ids: Collection[int]) -> None:
    def accept(label: str) -> None:
        pad.sheet.teach(stroke_ids, label)
        pad.notice.tell(f"From now on this is read as {label}")

    pad.show(Dialog("Teach this symbol", NOTATIONS[pad.sheet.domain].label_hint, "Teach", accept))


def _write_dot(pad: "Pad", position: Position) -> None:
    pad.sheet.write(*pad.canvas.camera.to_ink(position))
    pad.sheet.lift()
