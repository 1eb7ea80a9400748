"""The controls around the paper."""

from functools import partial
from typing import TYPE_CHECKING

from pygame import Rect

from ..notation import NOTATIONS
from . import commands, paint, theme
from .anatomy import KINDS
from .player import Player
from .ui import Action, Target, Ui

if TYPE_CHECKING:
    from .window import Pad

TOOL_HINTS = {
    "pen": "Write; scribble over ink to erase it (P)",
    "eraser": "Erase whole strokes (E)",
    "select": "Tap or circle ink to correct it or teach it (S)",
    "move": "Move the page (M, or the wheel)",
}


def draw_top(ui: Ui, pad: "Pad") -> None:
    bar = Rect(0, 0, ui.screen.width, theme.BAR_HEIGHT)
    ui.screen.fill(theme.WHITE, bar)
    ui.screen.fill(theme.RULE, (0, bar.bottom - 1, bar.width, 1))
    ui.add(Target(bar))
    roomy, x = bar.width >= 1180, 14
    if roomy:
        ink = paint.place(ui.screen, paint.text("ink", 21), midleft=(20, bar.centery))
        x = paint.place(ui.screen, paint.text("rec", 21, theme.ACCENT), midleft=ink.midright).right + 26
    for number, (domain, notation) in enumerate(NOTATIONS.items(), 1):
        tab = Rect(x, 10, paint.text(notation.title).width + 26, 36)
        hint = f"{notation.invitation} ({number})"
        ui.button(tab, notation.title, partial(pad.switch, domain), hint=hint, active=domain == pad.sheet.domain)
        x = tab.right + 2

    canvas, has_ink = pad.canvas, bool(pad.sheet.strokes)
    buttons: list[tuple[str, str, Action | None, str, bool]] = [
        (
            "Inspect",
            "inspect",
            pad.toggle_inspect,
            "Points, primitives, groups and the parse tree (I)",
            canvas.inspecting,
        ),
        ("Open", "folder", partial(commands.ask_open, pad), "Open an ink file, or drop one here (Ctrl+O)", False),
        ("Save", "save", partial(commands.ask_save, pad) if has_ink else None, "Save the ink (Ctrl+S)", False),
        (
            "Copy",
            "copy",
            partial(commands.ask_copy, pad) if pad.sheet.result.text else None,
            "Copy the result (Ctrl+C)",
            False,
        ),
    ]
    if any(symbol.outline or symbol.text for symbol in pad.sheet.result.symbols):
        buttons.insert(0, ("Tidy", "tidy", pad.toggle_tidy, "Show clean shapes in place of the ink (T)", canvas.tidy))
    labelled, right = bar.width >= 1000, bar.right - 12
    for name, icon, action, hint, active in reversed(buttons):
        rect = Rect(0, 10, paint.text(name).width + 50 if labelled else 44, 36).move_to(right=right)
        ui.button(rect, name, action, icon=icon, label=name if labelled else "", hint=hint, active=active)
        right = rect.left - 4


def draw_heading(ui: Ui, pad: "Pad", panel: Rect) -> None:
    canvas, y = pad.canvas, panel.top + 25
    if canvas.inspecting:
        for number, detail in enumerate(("points", "primitives")):
            rect = Rect(panel.left + 16 + number * 96, y - 16, 92, 32)
            ui.button(rect, detail.title(), partial(setattr, canvas, "detail", detail), active=canvas.detail == detail)
        if canvas.detail == "primitives":
            _draw_legend(ui, canvas.view)
        return
    options = ", ".join(value if name == "classifier" else name for name, value in pad.sheet.options.items())
    heading = paint.text(f"Result · {options}" if options else "Result", 13, theme.MUTED, panel.width // 2)
    paint.place(ui.screen, heading, midleft=(panel.left + 18, y))
    if doubts := pad.panel.doubts:
        label = f"{len(doubts)} doubtful"
        chip = Rect(0, 0, paint.text(label).width + 22, 28).move_to(midright=(panel.right - 16, y))
        hint = "Tap yellow ink to correct it, or here for the most doubtful"
        action = partial(commands.ask_about, pad, min(doubts, key=lambda symbol: symbol.confidence).strokes, None)
        ui.button(chip, "Doubtful", action, label=label, hint=hint, fill=theme.DOUBT)


def _draw_legend(ui: Ui, view: Rect) -> None:
    rect = Rect(view.right - 106, view.top + 14, 92, 20 * len(KINDS) + 16)
    ui.card(rect)
    for number, (kind, colour) in enumerate(KINDS.items()):
        paint.place(
            ui.screen, paint.text(f"— {kind}", 13, colour), midleft=(rect.left + 12, rect.top + 18 + 20 * number)
        )


def draw_tools(ui: Ui, pad: "Pad") -> None:
    sheet = pad.sheet
    rail = Rect(14, pad.canvas.view.top + 14, 64, 7 * 54 + 21)
    ui.card(rail)
    slot = Rect(rail.left + 6, rail.top + 6, 52, 52)
    for tool, hint in TOOL_HINTS.items():
        ui.button(slot, tool.title(), partial(pad.take, tool), icon=tool, hint=hint, active=tool == pad.tool)
        slot = slot.move(0, 54)
    ui.screen.fill(theme.RULE, (rail.left + 10, slot.top + 4, rail.width - 20, 1))
    slot = slot.move(0, 11)
    for name, action, enabled, hint in (
        ("Undo", sheet.undo, sheet.can_undo, "Ctrl+Z"),
        ("Redo", sheet.redo, sheet.recognizer.can_redo, "Ctrl+Shift+Z"),
        ("Clear", pad.clear, bool(sheet.strokes), "A fresh page; Undo brings this one back (Ctrl+N)"),
    ):
        ui.button(slot, name, action if enabled else None, icon=name.lower(), hint=hint)
        slot = slot.move(0, 54)


def draw_zoom(ui: Ui, pad: "Pad") -> None:
    canvas = pad.canvas
    rect = Rect(0, 0, 172, 44).move_to(right=canvas.view.right - 14, bottom=canvas.view.bottom - 14)
    if pad.player:
        rect.y -= 62
    ui.card(rect)
    slot = Rect(rect.left + 4, rect.top + 4, 36, 36)
    ui.button(slot, "Zoom out", partial(canvas.zoom, 0.8), icon="minus", label="", hint="Zoom out (Ctrl+−)")
    actual = partial(canvas.zoom, 1 / canvas.camera.zoom)
    ui.button(slot.move(36, 0).move_to(width=56), "Actual size", actual, label=f"{canvas.camera.zoom:.0%}")
    ui.button(slot.move(92, 0), "Zoom in", partial(canvas.zoom, 1.25), icon="plus", label="", hint="Zoom in (Ctrl++)")
    ui.button(slot.move(128, 0), "Fit", canvas.fit, icon="fit", label="", hint="Show all the ink (Ctrl+0)")


def draw_pages(ui: Ui, pad: "Pad") -> None:
    document = pad.document
    rect = Rect(14, pad.canvas.view.bottom - (120 if pad.player else 58), 190, 44)
    ui.card(rect)
    for name, step, left in (("Previous", -1, rect.left + 4), ("Next", 1, rect.right - 40)):
        action = partial(pad.turn_page, step) if document.has_page(step) else None
        ui.button(Rect(left, rect.top + 4, 36, 36), name, action, icon=name.lower(), label="", hint=f"{name} page")
    paint.place(ui.screen, paint.text(f"{document.page + 1:,} of {len(document.pages):,}", 13), center=rect.center)


def draw_transport(ui: Ui, player: Player, view: Rect) -> None:
    bar = Rect(view.left + 14, view.bottom - 66, view.width - 28, 52)
    ui.card(bar)
    name = "Pause" if player.playing else "Play"
    button = Rect(bar.left + 6, bar.top + 6, 44, 40)
    ui.button(button, name, player.toggle, icon=name.lower(), label="", hint=f"{name} (Space)", fill=theme.ACCENT)
    speed = Rect(bar.right - 70, bar.top + 6, 64, 40)
    faster = partial(player.change_speed, 1)
    ui.button(speed, "Speed", faster, label=f"{player.speed:g}×", hint="Speed (↑ and ↓)", fill=theme.HOVER)
    clock = paint.text(f"{player.position:.1f} / {player.duration:.1f} s", 13, theme.MUTED)
    paint.place(ui.screen, clock, midright=(speed.left - 12, bar.centery))
    track = Rect(button.right + 20, bar.centery - 2, speed.left - button.right - 156, 4)
    knob = track.left + track.width * (player.position / player.duration if player.duration else 1)
    paint.box(ui.screen, track, theme.RULE, 2)
    ui.screen.fill(theme.ACCENT, track.move_to(width=knob - track.left))
    paint.box(ui.screen, Rect(knob - 8, bar.centery - 8, 16, 16), theme.ACCENT, 8)

    def scrub(position: tuple[float, float]) -> None:
        player.playing = False
        player.seek((position[0] - track.left) / track.width * player.duration)

    ui.add(Target(track.inflate(20, 40), "Scrubber", drag=scrub))


def draw_invitation(ui: Ui, pad: "Pad") -> None:
    notation, (x, y) = NOTATIONS[pad.sheet.domain], pad.canvas.clear_area.center
    paint.place(ui.screen, paint.text(notation.invitation, 28, theme.DISABLED), midbottom=(x, y))
    tip = paint.paragraph(notation.tip, 14, theme.MUTED, pad.canvas.clear_area.width)
    paint.place(ui.screen, tip, midtop=(x, y + 12))


def draw_notice(ui: Ui, pad: "Pad") -> None:
    view = ui.screen.get_rect() if pad.overlay else pad.canvas.view
    words = paint.paragraph(pad.notice.message, 14, theme.WHITE, min(640, view.width - 220))
    rect = words.get_rect().inflate(32, 22).move_to(midtop=(view.centerx, view.top + 16))
    paint.box(ui.screen, rect, pad.notice.colour, 10, raised=True)
    paint.place(ui.screen, words, center=rect.center)
