"""The pictures in the result panel."""

from functools import lru_cache

from pygame import Rect, Surface

from . import paint, theme
from .answer import Plot
from .plot import draw_plot

PADDING = 16
TREE_ROW = 22
PLOT_HEIGHT = 210
TALLEST_FORMULA = 220


def percent(confidence: float) -> str:
    return f"{confidence:.0%}" if confidence >= 0.005 else "< 1%"


def formula_height(
    typeset: Surface, source: str, value: Surface | None, note: str, plot: Plot | None, width: int
) -> int:
    return _formula_layout(typeset, source, value, note, plot, width)[-1][1].bottom + PADDING - 2


@lru_cache(64)
def formula(typeset: Surface, source: str, value: Surface | None, note: str, plot: Plot | None, width: int) -> Surface:
    card = _card(width, formula_height(typeset, source, value, note, plot, width))
    for part, rect in _formula_layout(typeset, source, value, note, plot, width):
        card.blit(draw_plot(part, rect.size) if isinstance(part, Plot) else part, rect)
    return card


@lru_cache(1024)
def _formula_layout(
    typeset: Surface, source: str, value: Surface | None, note: str, plot: Plot | None, width: int
) -> list[tuple[Surface | Plot, Rect]]:
    inner = width - 2 * PADDING
    parts = [
        paint.shrunk(typeset, inner, TALLEST_FORMULA),
        value and paint.shrunk(value, inner, TALLEST_FORMULA),
        paint.paragraph(note, 13, theme.WARNING, inner) if note else None,
        plot,
        paint.text(source, 12, theme.MUTED, inner),
    ]
    layout, y = [], PADDING
    for part in filter(None, parts):
        rect = Rect((PADDING, y), (inner, PLOT_HEIGHT) if isinstance(part, Plot) else part.size)
        layout.append((part, rect))
        y = rect.bottom + 10
    return layout


@lru_cache(64)
def candidate(sign: Surface | None, label: str, remark: str, confidence: float, width: int) -> Surface:
    card = _card(width, 56)
    share = paint.text(percent(confidence), 12, theme.MUTED)
    room = paint.place(card, share, midright=(width - PADDING, 28)).left - 8
    if sign and label:
        paint.place(card, paint.shrunk(sign, 52, 44), center=(38, 28))
    elif sign:
        paint.place(card, paint.shrunk(sign, room - PADDING, 46), midleft=(PADDING, 28))
    paint.place(card, paint.text(label, 15, theme.TEXT, room - 76), midleft=(76, 19 if remark else 28))
    paint.place(card, paint.text(remark, 12, theme.MUTED, room - 76), midleft=(76, 39))
    return card


@lru_cache(256)
def prose(words: str, size: int, width: int) -> Surface:
    lines = paint.paragraph(words, size, theme.INK, width - 2 * PADDING)
    card = _card(width, lines.height + 2 * PADDING)
    card.blit(lines, (PADDING, PADDING))
    return card


@lru_cache(64)
def note(words: str, colour: str, width: int) -> Surface:
    lines = paint.paragraph(words, 13, colour, width - 4)
    picture = _blank(width, lines.height + 4)
    picture.blit(lines, (2, 4))
    return picture


@lru_cache(256)
def problem(words: str, number: int, width: int) -> Surface:
    """With the number that marks its place on the paper."""
    lines = paint.paragraph(words, 13, theme.WARNING, width - 30)
    picture = _blank(width, lines.height + 6)
    picture.blits([(paint.badge(number), (2, 1)), (lines, (28, 3))])
    return picture


@lru_cache(256)
def tree_row(depth: int, rules: str, leaf: str, colour: str, width: int) -> Surface:
    row, x = _blank(width, TREE_ROW), 2 + 14 * min(depth, 12)
    for guide in range(6, x, 14):
        row.fill(theme.DISABLED, (guide, 0, 1, TREE_ROW))
    label = paint.text(leaf, 15, colour, width // 2)
    if rules:
        words = paint.text(rules, 12, theme.MUTED if leaf else theme.TEXT, width - x - label.width - 8)
        x = paint.place(row, words, midleft=(x, TREE_ROW // 2)).right + 8
    paint.place(row, label, midleft=(x, TREE_ROW // 2))
    return row


def _card(width: int, height: int) -> Surface:
    card = _blank(width, height)
    paint.box(card, card.get_rect(), theme.WHITE, 10, theme.RULE)
    return card


def _blank(width: int, height: int) -> Surface:
    picture = Surface((width, height))
    picture.fill(theme.PANEL)
    return picture
