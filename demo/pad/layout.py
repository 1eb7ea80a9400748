"""One frame: where the parts of the window lie, and the order in which they are drawn."""

from time import monotonic
from typing import TYPE_CHECKING

from pygame import Rect, Surface

from . import bars, theme
from .ui import NOWHERE, Target, Ui

if TYPE_CHECKING:
    from .window import Pad

HINT_DELAY = 0.5  # seconds


def areas(screen: Surface) -> tuple[Rect, Rect]:
    """Of the canvas and of the panel."""
    width = max(300, min(int(screen.width * 0.3), 460))
    view = Rect(0, theme.BAR_HEIGHT, screen.width - width, screen.height - theme.BAR_HEIGHT)
    return view, view.move_to(left=view.right, width=width)


def draw(screen: Surface, pad: "Pad") -> None:
    canvas, gesture = pad.canvas, pad.gesture
    canvas.view, panel = areas(screen)
    ui = pad.ui = Ui(screen, NOWHERE if pad.overlay or (gesture and not gesture.is_tap) else pad.hover)
    pad.typesetter.waiting = False
    canvas.draw(screen)
    pad.panel.draw(ui, panel, canvas.inspecting)
    for line, value in pad.calculator.values():
        canvas.draw_value(screen, line, value, pad.typesetter)
    if gesture:
        gesture.draw(screen)
    bars.draw_top(ui, pad)
    bars.draw_heading(ui, pad, panel)
    bars.draw_zoom(ui, pad)
    if len(pad.document.pages) > 1:
        bars.draw_pages(ui, pad)
    if pad.player:
        bars.draw_transport(ui, pad.player, canvas.view)
    else:
        bars.draw_tools(ui, pad)
        if not (pad.sheet.strokes or pad.sheet.pen):
            bars.draw_invitation(ui, pad)
    if pad.overlay:
        ui.hover = pad.hover
        ui.add(Target(screen.get_rect(), action=pad.overlay.close))
        pad.overlay.draw(ui)
    if monotonic() > pad.moved_at + HINT_DELAY:
        ui.draw_hint()
    if pad.notice.visible:
        bars.draw_notice(ui, pad)
