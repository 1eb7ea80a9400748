"""The menus for correcting a symbol and for copying the result."""

from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING

from inkrec import Candidate

from ..notation import NOTATIONS, format_name
from .camera import Position
from .overlays import Dialog, Item, Menu

if TYPE_CHECKING:
    from .window import Pad

MOST_CANDIDATES = 6


def about_strokes(pad: "Pad", stroke_ids: Collection[int], dot: Position | None) -> Menu:
    sheet, chosen = pad.sheet, frozenset(stroke_ids)
    notation = NOTATIONS[sheet.domain]
    symbol = next((symbol for symbol in sheet.symbols if frozenset(symbol.strokes) == chosen), None)
    candidates = [Candidate(symbol.text or symbol.label, symbol.confidence), *symbol.alternatives] if symbol else []
    readings = [
        Item(
            candidate.label.replace("\n", " "),
            partial(sheet.pin, chosen, candidate.label),
            latex=notation.latex(candidate.label),
            detail=f"{candidate.confidence:.0%}" if candidate.confidence >= 0.005 else "< 1%",
            active=rank == 0,
        )
        for rank, candidate in enumerate(candidates[:MOST_CANDIDATES])
    ]
    edits = [] if symbol else [Item(f"Read as one {notation.unit}", partial(sheet.pin, chosen, None), "group")]
    other = Dialog(f"What is this {notation.unit}?", notation.label_hint, "Correct", partial(sheet.pin, chosen))
    edits.append(Item("Something else…", partial(pad.show, other), "type"))
    if notation.teachable:
        edits.append(Item("Teach this symbol…", partial(teach, pad, chosen), "teach"))
    if symbol and symbol.label in (sheet.recognizer.templates or ()):
        edits.append(Item(f"Forget taught {symbol.label}", partial(sheet.forget, symbol.label), "close"))
    if any(pin.strokes & chosen for pin in sheet.recognizer.pins):
        edits.append(Item("Remove correction", partial(sheet.unpin, chosen), "undo"))
    edits.append(Item("Erase", partial(sheet.erase, chosen), "eraser"))
    if dot:
        edits.append(Item("Write a dot here", partial(_write_dot, pad, dot), "dot"))
    return Menu(pad.canvas.selection_rect.clip(pad.canvas.view), [readings, edits], pad.typesetter)


def teach(pad: "Pad", stroke_ids: Collection[int]) -> None:
    def accept(label: str) -> None:
        pad.sheet.teach(stroke_ids, label)
        pad.tell(f"From now on this is read as {label}")

    pad.show(Dialog("Teach this symbol", NOTATIONS[pad.sheet.domain].label_hint, "Teach", accept))


def copy_menu(pad: "Pad") -> Menu:
    items = [
        Item(format_name(format), partial(pad.copy_as, format), detail="" if rank else "Ctrl+C")
        for rank, format in enumerate(pad.sheet.result.formats)
    ]
    button = next(target for target in pad.ui.targets if target.name == "Copy")
    return Menu(button.rect, [items], pad.typesetter, width=200)


def _write_dot(pad: "Pad", position: Position) -> None:
    pad.sheet.write(*pad.canvas.camera.to_ink(position))
    pad.sheet.lift()
