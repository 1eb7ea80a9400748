"""The panel beside the paper: the result as a column of cards."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, islice
from time import monotonic
from typing import NamedTuple

from pygame import Rect, Surface

from inkrec import Node, Symbol

from .. import presentation
from ..notation import NOTATIONS
from . import cards, paint, scene, theme
from .calculator import Calculator
from .sheet import Sheet
from .typeset import Typesetter
from .ui import Scroll, Target, Ui

MARGIN, GAP = 16, 10
PATIENCE = 0.25  # seconds for which the old cards stay while the new ones are typeset
MOST_ROWS = 2000  # of a parse tree
EMPTY = "What you write is read after every stroke, and appears here."


class Block(NamedTuple):
    height: int
    picture: Callable[[], Surface]  # called only when the block is in view
    copies: str = ""
    newest: bool = False  # holds the last stroke


class Panel:
    def __init__(
        self, sheet: Sheet, typesetter: Typesetter, calculator: Calculator, copy: Callable[[str], None]
    ) -> None:
        self.blocks: Sequence[Block] = ()
        self.settled = True
        self._sheet, self._typesetter, self._calculator, self._copy = sheet, typesetter, calculator, copy
        self._scroll = Scroll()
        self._shown: object = None
        self._followed: object = None
        self._changed_at = 0.0
        self.doubts: list[Symbol] = []

    def draw(self, ui: Ui, rect: Rect, inspecting: bool) -> None:
        ui.screen.fill(theme.PANEL, rect)
        ui.screen.fill(theme.RULE, rect.move_to(width=1))
        ui.add(Target(rect))
        body = Rect(rect.left + 1, rect.top + 46, rect.width - 1, rect.height - 46)
        self._update(rect.width - 2 * MARGIN, inspecting)
        tops = [0, *accumulate(block.height for block in self.blocks)]
        self._follow_the_pen(tops, body.height)
        with ui.scrolling(body, self._scroll, tops[-1] + MARGIN - GAP) as origin:
            for block, top in zip(self.blocks, tops, strict=False):
                if origin + top < body.bottom and origin + top + block.height > body.top:
                    place = paint.place(ui.screen, block.picture(), topleft=(rect.left + MARGIN, origin + top))
                    if block.copies:
                        ui.add(Target(place, block.copies, partial(self._copy, block.copies), "Tap to copy"))

    def _update(self, width: int, inspecting: bool) -> None:
        sheet, now = self._sheet, monotonic()
        state = (id(sheet.result), sheet.revision, sheet.reading, width, inspecting, self._calculator.revision)
        if state != self._shown:
            self._shown, self.doubts = state, scene.doubtful(sheet)
            if self.settled:
                self._changed_at = now
        elif self.settled:
            return
        blocks = list(self._tree(width) if inspecting else self._result(width))
        self.settled = not self._typesetter.waiting
        if self.settled or now > self._changed_at + PATIENCE:
            self.blocks = blocks

    def _follow_the_pen(self, tops: list[int], height: int) -> None:
        if self.blocks is not self._followed:
            self._followed = self.blocks
            for block, top in zip(self.blocks, tops, strict=False):
                if block.newest:
                    self._scroll.offset = min(top, max(self._scroll.offset, top + block.height - height))

    def _result(self, width: int) -> Iterator[Block]:
        sheet, result = self._sheet, self._sheet.result
        if sheet.failure:
            yield _block(cards.note(f"This ink could not be read: {sheet.failure}", theme.ERROR, width))
        elif not result.text:
            why = EMPTY if not sheet.strokes else "Reading…" if sheet.reading else "Nothing is recognized yet."
            yield _block(cards.note(why, theme.MUTED, width))
        elif sheet.domain == "math":
            yield from self._formulas(width)
        elif sheet.domain == "symbol":
            yield from self._candidates(width)
        elif sheet.domain == "text":
            for line in result.lines:
                yield _block(
                    cards.prose(line.text, 20, width), line.text, max(sheet.strokes, default=-1) in line.strokes
                )
        else:
            yield _block(cards.prose(result.text, 14, width), result.text)
        for number, problem in enumerate(presentation.problems(result), 1):
            yield _block(cards.problem(problem.words, number, width))

    def _formulas(self, width: int) -> Iterator[Block]:
        result, last = self._sheet.result, max(self._sheet.strokes, default=-1)
        for line in result.lines:
            answer = self._calculator.answer(line)
            formula, value = self._typeset(line.text, answer.latex, width - 2 * cards.PADDING)
            if formula:
                parts = (formula, line.text, value, answer.note, answer.plot, width)
                height = cards.formula_height(*parts) + GAP
                yield Block(height, partial(cards.formula, *parts), line.text, last in line.strokes)
        if rivals := presentation.rivals(result):
            yield _block(cards.note("Or perhaps", theme.MUTED, width))
            for rival in rivals:
                sign = self._typesetter.picture(rival.text, 20)
                yield _block(cards.candidate(sign, "", "", rival.confidence, width), rival.text)

    def _typeset(self, formula: str, value: str, room: int) -> tuple[Surface | None, Surface | None]:
        """A value takes the place of the last "=": on the same line if it nearly fits, or else on its own."""
        picture = self._typesetter.picture
        if not value:
            return picture(formula, 28), None
        question = formula.removesuffix("=")
        together = picture(rf"{question}\color{{{theme.ACCENT}}}{value}", 28)
        if together is None or together.width < 1.15 * room:
            return together, None
        return picture(question, 28), picture(value, 28, theme.ACCENT)

    def _candidates(self, width: int) -> Iterator[Block]:
        for symbol in self._sheet.result.symbols:
            for each in presentation.choices(symbol):
                latex = NOTATIONS["symbol"].latex(each.label)
                sign = self._typesetter.picture(latex, 28) if latex else None
                package = f"package {each.package}" if each.package else ""
                yield _block(cards.candidate(sign, each.label, package, each.confidence, width), each.label)

    def _tree(self, width: int) -> Iterator[Block]:
        result = self._sheet.result
        yield _block(cards.note("Parse tree", theme.MUTED, width))
        if not result.trees and result.symbols:
            yield _block(cards.note("This domain has no grammar. These are its groups of strokes.", theme.MUTED, width))
        trees = result.trees or [Node(symbol.label, symbol.strokes) for symbol in result.symbols]
        colours = scene.group_colours(self._sheet)
        for depth, name, leaf in islice(_rows(trees), MOST_ROWS):
            colour = colours.get(leaf.strokes[0], theme.TEXT) if leaf and leaf.strokes else theme.TEXT
            yield Block(cards.TREE_ROW, partial(cards.tree_row, depth, name, leaf.name if leaf else "", colour, width))


def _block(picture: Surface, copies: str = "", newest: bool = False) -> Block:
    return Block(picture.height + GAP, lambda: picture, copies, newest)


def _rows(trees: Sequence[Node]) -> Iterator[tuple[int, str, Node | None]]:
    """Depth, rules and leaf of each row. A chain of only children is one row, and a rule that recurs one list."""
    pending = [(0, tree) for tree in reversed(trees)]
    while pending:
        depth, node = pending.pop()
        names = []
        while len(node.children) == 1:
            names.append(node.name)
            node = node.children[0]
        children = list(node.children)
        while children and children[-1].name == node.name and children[-1].children:
            children[-1:] = children[-1].children
        yield depth, " › ".join([*names, node.name] if children else names), None if children else node
        pending += [(depth + 1, child) for child in reversed(children)]
