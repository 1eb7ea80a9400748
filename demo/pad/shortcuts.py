"""The keyboard."""

from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import Event

from ..notation import NOTATIONS
from . import commands
from .tools import TOOLS
from .ui import Action

if TYPE_CHECKING:
    from .window import Pad

PAN_STEP = 80


def action_for(event: Event, pad: "Pad") -> Action | None:
    """Command counts as Ctrl."""
    name = pygame.key.name(event.key)
    if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
        shifted = f"ctrl+shift+{name}" if event.mod & pygame.KMOD_SHIFT else ""
        return _bindings(pad).get(shifted) or _bindings(pad).get(f"ctrl+{name}")
    return _bindings(pad).get(name)


def _bindings(pad: "Pad") -> dict[str, Action]:
    canvas, player = pad.canvas, pad.player
    keys: dict[str, Action] = {
        "ctrl+c": partial(commands.copy_as, pad),
        "ctrl+shift+c": partial(commands.ask_copy, pad),
        "ctrl+o": partial(commands.ask_open, pad),
        "ctrl+s": partial(commands.save_again, pad),
        "ctrl+shift+s": partial(commands.ask_save, pad),
        "ctrl+q": pad.quit,
        "ctrl+w": pad.quit,
        "ctrl+0": canvas.fit,
        "i": pad.toggle_inspect,
        "t": pad.toggle_tidy,
        "page up": partial(pad.turn_page, -1),
        "page down": partial(pad.turn_page, 1),
    }
    keys |= dict.fromkeys(("ctrl+=", "ctrl++", "ctrl+[+]"), partial(canvas.zoom, 1.25))
    keys |= dict.fromkeys(("ctrl+-", "ctrl+[-]"), partial(canvas.zoom, 0.8))
    keys |= {str(number): partial(pad.switch, domain) for number, domain in enumerate(NOTATIONS, 1)}
    if player:
        return keys | {
            "space": player.toggle,
            "left": partial(player.seek, player.position - 1),
            "right": partial(player.seek, player.position + 1),
            "home": partial(player.seek, 0),
            "end": partial(player.seek, player.duration),
            "up": partial(player.change_speed, 1),
            "down": partial(player.change_speed, -1),
        }
    for name, right, down in (("left", 1, 0), ("right", -1, 0), ("up", 0, 1), ("down", 0, -1)):
        keys[name] = partial(canvas.pan, right * PAN_STEP, down * PAN_STEP)
    keys |= {tool[0]: partial(pad.take, tool) for tool in TOOLS}
    return keys | {
        "ctrl+z": pad.sheet.undo,
        "ctrl+shift+z": pad.sheet.redo,
        "ctrl+y": pad.sheet.redo,
        "ctrl+n": pad.clear,
        "ctrl+t": partial(commands.ask_teach, pad),
    }
