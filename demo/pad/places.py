"""Where the pad keeps things."""

import os
from datetime import datetime
from pathlib import Path

from platformdirs import user_data_path

SAMPLES = Path(__file__).resolve().parents[1] / "samples"


def data_folder(name: str) -> Path:
    """`pages` that are open, `taught` symbols, or `earlier` pages that an opened file replaced."""
    return Path(os.environ.get("INKREC_DATA") or user_data_path("inkrec", appauthor=False)).resolve() / name


def dated_name() -> str:
    return f"ink-{datetime.now():%Y-%m-%d-%H%M%S}"
