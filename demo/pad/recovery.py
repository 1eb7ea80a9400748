"""The page as it is now, kept in SQLite so that it outlives a crash. Each edit writes only what it changed."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from inkrec import InkError, Stroke

VERSION = 1
_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS strokes (id INTEGER PRIMARY KEY, xy BLOB NOT NULL, t BLOB, pressure BLOB);
    CREATE TABLE IF NOT EXISTS state (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
    PRAGMA user_version = {VERSION};
"""


class Recovery:
    """Holds the newest page that no other pad has open, or else a new one. An unreadable file is left as it is."""

    def __init__(self, folder: Path) -> None:
        self.strokes: Mapping[int, Stroke] = {}
        self.state: dict[str, Any] = {}
        self.problems: list[str] = []
        self._database: sqlite3.Connection | None = None
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            pages = sorted(folder.glob("page-*.sqlite"), key=_last_change, reverse=True)
        except OSError as error:
            self.problems.append(f"This page will not come back after closing: {folder}: {error.strerror}")
            return
        unused = next(path for number in count(1) if (path := folder / f"page-{number}.sqlite") not in pages)
        for path in [*pages, unused]:
            try:
                self._open(path)
                return
            except (sqlite3.Error, ValueError) as error:
                if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                    self.problems.append(f"{path}: {error}")

    def keep(self, strokes: Mapping[int, Stroke], state: dict[str, Any]) -> None:
        if self._database is None:
            return
        gone = [(key,) for key in self.strokes.keys() - strokes.keys()]
        new = [(key, *_packed(stroke)) for key, stroke in strokes.items() if self.strokes.get(key) is not stroke]
        try:
            with self._database as database:
                database.executemany("DELETE FROM strokes WHERE id = ?", gone)
                database.executemany("REPLACE INTO strokes VALUES (?, ?, ?, ?)", new)
                database.execute("REPLACE INTO state VALUES (0, ?)", [json.dumps(state)])
        except sqlite3.Error as error:
            raise InkError(f"This page will not come back after closing: {error}") from None
        self.strokes, self.state = strokes, state

    def close(self) -> None:
        if self._database is not None:
            self._database.close()

    def _open(self, path: Path) -> None:
        with ExitStack() as on_failure:
            database = sqlite3.connect(path, timeout=0)
            on_failure.callback(database.close)
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            if database.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                raise InkError("this page needs a newer inkrec")
            database.executescript(_SCHEMA)
            strokes = {key: _unpacked(*rest) for key, *rest in database.execute("SELECT * FROM strokes ORDER BY id")}
            (state,) = database.execute("SELECT json FROM state").fetchone() or ["{}"]
            self.strokes, self.state, self._database = strokes, json.loads(state), database
            on_failure.pop_all()


def _last_change(page: Path) -> float:
    return max(file.stat().st_mtime for file in page.parent.glob(f"{page.name}*"))  # a crash leaves a log beside it


def _packed(stroke: Stroke) -> list[bytes | None]:
    return [
        None if values is None else values.astype("<f8").tobytes() for values in (stroke.xy, stroke.t, stroke.pressure)
    ]


def _unpacked(xy: bytes, *extras: bytes | None) -> Stroke:
    channels = (None if data is None else np.frombuffer(data, "<f8") for data in extras)
    return Stroke(np.frombuffer(xy, "<f8").reshape(-1, 2), *channels)
