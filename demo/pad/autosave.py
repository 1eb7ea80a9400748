"""What of the pad is stored after each edit, and put back when it next opens."""

from dataclasses import astuple

from .camera import Camera
from .canvas import Canvas
from .recovery import Recovery


class Autosave:
    def __init__(self, recovery: Recovery, canvas: Canvas) -> None:
        """Brings back the last page. Its corrections hold only in the domain in which they were made."""
        self._recovery, self._canvas = recovery, canvas
        self._kept_revision = -1
        sheet, strokes, state = canvas.sheet, recovery.strokes, recovery.state
        pins = state["pins"] if state.get("domain") == sheet.domain else ()
        sheet.restore(strokes.values(), [([strokes[key] for key in keys], label) for keys, label in pins])
        if strokes:
            canvas.camera = Camera(*state["camera"])

    def keep_edits(self) -> None:
        if self._canvas.sheet.revision != self._kept_revision:
            self.keep()

    def keep(self) -> None:
        sheet = self._canvas.sheet
        self._kept_revision = sheet.revision
        pins = [(sorted(pin.strokes), pin.label) for pin in sheet.recognizer.pins]
        state = {"domain": sheet.domain, "camera": astuple(self._canvas.camera), "pins": pins}
        self._recovery.keep(sheet.strokes, state)
