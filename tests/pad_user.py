"""A user of the pad, and a reader simple enough to tell what the pad must show."""

import pygame
from pygame import Event

from inkrec import Candidate, InkError, Line, Node, Result, Symbol
from inkrec.ink import enclosing
from inkrec_demo.pad import app


class DashReader:
    """A level stroke is a sure "-", any other a doubtful "1", and a closed one a triangle with an outline.

    One that goes to the left is the words "back", and a problem.
    """

    def __init__(self, options):
        self.options = options

    def read(self, strokes, pins=()):
        if any(pin.label == "unknown" for pin in pins):
            raise InkError("no such label")
        groups = {pin.strokes: pin.label for pin in pins}
        groups |= {frozenset([key]): None for key in strokes if not any(key in pin.strokes for pin in pins)}
        symbols = tuple(self.symbol(strokes, sorted(ids), groups[ids]) for ids in sorted(groups, key=min))
        text = "".join(symbol.label for symbol in symbols)
        lines = (Line(text, tuple(strokes), enclosing(s.box for s in symbols), 1.0),) if strokes else ()
        trees = (Node("Row", tuple(strokes), tuple(Node(s.label, s.strokes) for s in symbols)),) if strokes else ()
        exporters = {"latex": lambda result: result.text, "spaced": lambda result: " ".join(result.text)}
        problems = tuple(f"the dash at stroke {s.strokes[0]} runs backwards" for s in symbols if s.text)
        return Result(text, symbols=symbols, lines=lines, problems=problems, trees=trees, exporters=exporters)

    def symbol(self, strokes, ids, label):
        box, points = enclosing(strokes[key].box for key in ids), strokes[ids[0]].xy
        taught = self.options.templates and self.options.templates.classify([strokes[key] for key in ids])
        if label or taught:
            return Symbol(label or taught[0].label, tuple(ids), box, 1.0)
        if len(points) > 3 and (points[0] == points[-1]).all():
            outline = ((box[:2], (box[2], box[1]), box[2:], box[:2]),)
            return Symbol("T", tuple(ids), box, 1.0, outline=outline)
        if points[0, 0] > points[-1, 0] + 100:
            return Symbol("B", tuple(ids), box, 0.6, text="back")
        if box[1] == box[3]:
            return Symbol("-", tuple(ids), box, 1.0)
        return Symbol("1", tuple(ids), box, 0.6, (Candidate("l", 0.3),))


class User:
    def __init__(self, pad):
        self.pad = pad
        self.wait()

    @property
    def text(self):
        return self.pad.sheet.result.text

    @property
    def controls(self):
        return {target.name: target for target in self.pad.ui.targets}

    def wait(self):
        if self.pad.player and self.pad.player.playing:
            app.frame(self.pad)
        else:
            app.settle(self.pad)

    def send(self, kind, **fields):
        self.pad.handle(Event(kind, **fields))

    def drag(self, *points, button=pygame.BUTTON_LEFT):
        self.send(pygame.MOUSEBUTTONDOWN, pos=points[0], button=button)
        for point in points[1:]:
            self.send(pygame.MOUSEMOTION, pos=point)
        self.send(pygame.MOUSEBUTTONUP, pos=points[-1], button=button)
        self.wait()

    def tap(self, *names):
        for name in names:
            self.drag(self.controls[name].rect.center)

    def key(self, key, mod=pygame.KMOD_NONE):
        self.send(pygame.KEYDOWN, key=key, mod=mod)
        self.wait()

    def type(self, text):
        self.send(pygame.TEXTINPUT, text=text)
        self.key(pygame.K_RETURN)

    def pixels(self, colour, rect):
        return pygame.mask.from_threshold(self.pad.ui.screen.subsurface(rect), colour, (20, 20, 20)).count()

    def colour(self, position):
        return "#" + bytes(self.pad.ui.screen.get_at(position)[:3]).hex()
