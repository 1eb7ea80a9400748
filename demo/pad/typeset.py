"""LaTeX as pictures, made by ziamath in a thread so that no frame waits for them."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache

from pygame import Surface

from . import paint, theme

LONGEST = 2000  # characters


class Typesetter:
    def __init__(self) -> None:
        self.waiting = False  # whether a picture was asked for too early; the caller resets it
        self._worker = ThreadPoolExecutor(1, "typeset")
        self._order = lru_cache(4096)(self._submit)
        self._order("x", 20, theme.TEXT)  # loads the fonts while the user is still writing

    def picture(self, latex: str, size: int, colour: str = theme.INK) -> Surface | None:
        """None until it is ready. What cannot be typeset is shown as its source."""
        future = self._order(latex, size, colour)
        if not future.done():
            self.waiting = True
            return None
        return paint.text(latex, size * 2 // 3, colour) if future.exception() else future.result()

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    def _submit(self, latex: str, size: int, colour: str) -> Future[Surface]:
        return self._worker.submit(_typeset, latex, size, colour)


def _typeset(latex: str, size: int, colour: str) -> Surface:
    import ziamath

    if len(latex) > LONGEST:
        raise ValueError("too long to typeset")
    ziamath.config.svg2 = False  # SDL reads no <use>
    formula = ziamath.Latex(latex, size=size, color=colour, margin=2)
    if max(formula.getsize()) > 200 * size:  # a taught label may ask for any size
        raise ValueError("too large to typeset")
    return paint.rasterize(formula.svg())
