"""Anti-aliased pictures of text, icons, boxes and paths. SDL's SVG rasterizer does the smoothing."""

from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO

import numpy as np
import pygame
from pygame import Rect, Surface

from inkrec.ink import Array

from . import theme
from .icons import ICONS

SHADOW = 10  # pixels around a raised box
LONGEST_TEXT = 400  # characters in one line; no window shows more


def rasterize(svg: str) -> Surface:
    return pygame.image.load(BytesIO(svg.encode()), "picture.svg")


def picture(size: tuple[int, int], body: str) -> Surface:
    return rasterize(f'<svg width="{size[0]}" height="{size[1]}">{body}</svg>')


def stroked(path: str, colour: str, width: float, dashed: bool = False) -> str:
    style = f'fill="none" stroke="{colour}" stroke-width="{width:.2f}" stroke-linecap="round" stroke-linejoin="round"'
    dashes = f'stroke-dasharray="{4 * width:.1f}"' if dashed else ""
    return f'<path d="{path}" {style} {dashes}/>'


def path_of(step: str, rows: Array) -> str:
    """`step`, such as "L# #", once for each row, with the row's numbers in place of the marks."""
    return step.replace("#", "%.2f") * len(rows) % tuple(np.ravel(rows).tolist())


def dots(points: Array, colour: str, radius: float) -> str:
    return path_of(f'<circle cx="#" cy="#" r="{radius:.2f}"/>', points).join((f'<g fill="{colour}">', "</g>"))


def polyline(points: Array) -> str:
    return path_of("M# #", points[:1]) + path_of("L# #", points[1:])


@cache
def font(size: int) -> pygame.Font:
    return pygame.Font(str(files("ziafont") / "fonts" / "DejaVuSans.ttf"), size)


@lru_cache(4096)
def text(words: str, size: int = 14, colour: str = theme.TEXT, width: int | None = None) -> Surface:
    """One line, cut short with an ellipsis if it is wider than `width`."""
    words = _printable(words[:LONGEST_TEXT].replace("\n", " "))
    if width is not None and (full := font(size).size(words)[0]) > width:
        words = words[: len(words) * max(width, 0) // full + 2]
        while words and font(size).size(words + "…")[0] > width:
            words = words[:-1]
        words += "…"
    return font(size).render(words, True, colour)


@lru_cache(512)
def paragraph(words: str, size: int, colour: str, width: int) -> Surface:
    return font(size).render(_printable(words[: 5 * LONGEST_TEXT]) or " ", True, colour, wraplength=width)


@cache
def icon(name: str, colour: str, size: int = 22) -> Surface:
    return picture((size, size), f'<g transform="scale({size / 24})">{stroked(ICONS[name], colour, 1.7)}</g>')


@lru_cache(256)
def badge(number: int) -> Surface:
    disc = picture((18, 18), dots(np.array([[9, 9]]), theme.WARNING, 9))
    place(disc, text(str(number), 11, theme.WHITE), center=(9, 9))
    return disc


def box(
    surface: Surface, rect: Rect, fill: str, radius: int = 8, border: str = "none", *, raised: bool = False
) -> None:
    surface.blit(_box(rect.size, fill, radius, border, raised), rect.move(-SHADOW, -SHADOW))


def place(surface: Surface, image: Surface, **anchor: tuple[float, float]) -> Rect:
    """Blit by a point of the image, such as `center=` or `midleft=`."""
    rect = image.get_rect(**anchor)
    surface.blit(image, rect)
    return rect


def shrunk(image: Surface, width: float, height: float) -> Surface:
    factor = min(width / max(image.width, 1), height / max(image.height, 1))
    return pygame.transform.smoothscale_by(image, factor) if factor < 1 else image


@lru_cache(256)
def _box(size: tuple[int, int], fill: str, radius: int, border: str, raised: bool) -> Surface:
    def rect(grown: float, drop: int, style: str) -> str:
        corner = f'x="{SHADOW - grown}" y="{SHADOW - grown + drop}" rx="{radius + grown}"'
        return f'<rect {corner} width="{size[0] + 2 * grown}" height="{size[1] + 2 * grown}" {style}/>'

    shadow = [rect(grown, 2, f'fill="{theme.INK}" opacity="0.018"') for grown in (1, 2.5, 4.5, 7) if raised]
    face = rect(0 if border == "none" else -0.5, 0, f'fill="{fill}" stroke="{border}"')
    return picture((size[0] + 2 * SHADOW, size[1] + 2 * SHADOW), "".join(shadow) + face)


def _printable(words: str) -> str:
    return "".join(character if character.isprintable() or character == "\n" else " " for character in words)
