"""The calculator's process: a question a line on stdin, and its answer on stdout."""

import faulthandler
import json
import sys
from contextlib import suppress
from dataclasses import astuple

from .evaluate import answer

MEMORY_LIMIT = 4 * 2**30


def serve(time_limit: float) -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # already lower
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    for formula in ("1+1=", "y=x"):  # SymPy loads more of itself on first use, which is no formula's fault
        answer(formula)
    for request in sys.stdin:
        *equations, formula = json.loads(request)
        # This watchdog needs no interpreter lock, so it ends even one endless multiplication.
        faulthandler.dump_traceback_later(time_limit, exit=True)
        reply = answer(formula, equations)
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(astuple(reply)), flush=True)


if __name__ == "__main__":
    serve(float(sys.argv[1]))
