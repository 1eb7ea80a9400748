"""Text on the paper. It is drawn every frame, above the tiles, so that it stays sharp."""

from collections.abc import Iterable

from pygame import Rect, Surface

from . import paint, theme
from .camera import Camera
from .scene import Label

TAGS_FROM_ZOOM = 0.3
WORD_SIZES = 6, 64
LINE_HEIGHT = 1.2  # of the font's size


def draw(screen: Surface, labels: Iterable[Label], camera: Camera) -> None:
    """Within the screen's clip."""
    tags: list[Rect] = []
    for label in labels:
        rect = camera.rect(label.box)
        if not rect.colliderect(screen.get_clip()):
            continue
        if label.style == "words":
            _draw_words(screen, label, rect)
        elif label.style == "badge":
            paint.place(screen, paint.badge(int(label.words)), bottomleft=(rect.left + 2, rect.top - 2))
        elif camera.zoom >= TAGS_FROM_ZOOM:
            _draw_tag(screen, label, (rect.left - 5, rect.top - 5 * camera.zoom - 1), tags)


def _draw_words(screen: Surface, label: Label, rect: Rect) -> None:
    """Nearly as tall as the handwriting, and no wider."""
    lines, (least, most) = label.words.splitlines(), WORD_SIZES
    glyphs = [paint.text(line, most).get_bounding_rect() for line in lines]
    width = max(1, *(each.width for each in glyphs)) / most
    height = max(1, *(each.height for each in glyphs)) / most + (len(lines) - 1) * LINE_HEIGHT
    room = max(rect.width, rect.height / 2)  # an I has next to no width
    size = max(least, int(min(rect.height / height * 0.85, room / width, most)))
    for number, line in enumerate(lines):
        words = paint.text(line, size, label.colour)
        place = words.get_rect(
            center=(rect.centerx, rect.centery + (number - (len(lines) - 1) / 2) * size * LINE_HEIGHT)
        )
        if label.highlight:
            paint.box(screen, place.inflate(6, 0), label.highlight, 4)
        screen.blit(words, place)


def _draw_tag(screen: Surface, label: Label, corner: tuple[float, float], taken: list[Rect]) -> None:
    """One that would cover another moves up a row, or is left out."""
    words = paint.text(label.words, 11, label.colour)
    tag = words.get_rect(bottomleft=corner)
    for place in (tag, tag.move(0, -tag.height)):
        if place.collidelist(taken) < 0:
            taken.append(place.inflate(4, 0))
            screen.fill(theme.PAPER, place.clip(screen.get_clip()))
            screen.blit(words, place)
            return
