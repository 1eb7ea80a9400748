"""Tables with a point per row. The header names the columns; two columns without one are x and y."""

import csv
import io
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice

import numpy as np

from inkrec.formats import limits
from inkrec.formats.reading import Record, collect, located, number, numbers, pages, runs, stroke
from inkrec.ink import Array, Ink, InkError, Stroke

NAMES = {
    "x": {"x"},
    "y": {"y"},
    "time": {"t", "time", "timestamp", "ts"},
    "pressure": {"p", "pressure", "force", "f"},
    "stroke": {"stroke", "strokeid", "strokeindex", "strokeidx", "trace", "traceid"},
    "index": {"idx", "index", "id"},
    "down": {"down", "pendown", "isdown", "penstate", "penstatus", "pen", "contact", "button"},
    "up": {"up", "penup"},
    "event": {"event", "eventtype", "type", "action", "phase", "state"},
    "record": {"page", "pageid", "record", "recordid", "ink", "inkid", "drawing", "drawingid"},
}
SECONDS = {"s", "sec", "seconds"}
QUALIFIERS = {
    "spline",
    "sensor",
    "pos",
    "position",
    "coord",
    "coordinate",
    "no",
    "number",
    "px",
    "pt",
    "mm",
    "cm",
    "ms",
}
STATES = {"1": True, "true": True, "down": True, "yes": True, "0": False, "false": False, "up": False, "no": False}
EVENT = re.compile(r"(?:pointer|mouse|touch|pen|action)?[ _-]?(?:(down|start|began)|moved?|drag|(up|end|ended|cancel))")
DELIMITERS = ("\t", ";", ",", "|", " ")
MAX_TITLE_LINES = 50
Columns = dict[str, int]


def read(data: bytes) -> Iterator[Record]:
    limits.check_ink(points=max(data.count(b"\n"), data.count(b"\r")) - limits.MAX_STROKES - MAX_TITLE_LINES)
    text = io.StringIO(data.decode("utf-8-sig", "replace"), newline=None)
    try:
        delimiter, columns, header, skipped = _layout(list(islice(text, MAX_TITLE_LINES)))
        text.seek(0)
        rows = csv.reader(islice(text, skipped, None), delimiter=delimiter, skipinitialspace=True, strict=True)
        cells: dict[str, list[str]] = {name: [] for name in columns}
        lines: list[int] = []
        units: list[str] = []
        for row in rows:
            if not "".join(row).strip() or row[0].startswith("#") or row == header:
                continue
            if len(row) <= max(columns["x"], columns["y"]) or (header and "".join(row[len(header) :]).strip()):
                raise InkError(f"line {skipped + rows.line_num}: the row does not fit the columns")
            if rows.line_num == 1 and header and not re.search(r"\d", "".join(row)):
                units = row
                continue
            lines.append(skipped + rows.line_num)
            for name, column in columns.items():
                cells[name].append(row[column].strip() if column < len(row) else "")
    except csv.Error as error:
        raise InkError(f"the CSV is cut off or damaged ({error})") from None
    titles = (title for row in (header, units) for column, title in enumerate(row) if column == columns.get("time"))
    return _inks(cells, np.array(lines), in_seconds=not SECONDS.isdisjoint(_words(" ".join(titles))))


def _words(title: str) -> list[str]:
    return re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", title[:100]).lower())


def _layout(lines: list[str]) -> tuple[str, Columns, list[str], int]:
    """The delimiter, the columns, the header and the number of lines before the first point."""
    for position, line in enumerate(lines, 1):
        for delimiter in DELIMITERS:
            row = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            columns: Columns = {}
            for column, title in enumerate(row):
                name = "".join(word for word in _words(title) if word not in QUALIFIERS | SECONDS)
                for role in (role for role, names in NAMES.items() if name in names):
                    columns.setdefault(role, column)
            is_prose = '":' in line or (delimiter == " " and len(columns) < len(row) - 2)
            if {"x", "y"} <= columns.keys() and not is_prose:
                return delimiter, columns, row, position
    first = next((line.strip() for line in lines if line.strip() and not line.startswith("#")), "")
    for delimiter in DELIMITERS:
        row = [cell.strip() for cell in first[:1000].split(delimiter) if cell.strip()]
        if len(row) >= 2 and all(re.fullmatch(r"[-+]?[\d.,]+(e[-+]?\d+)?", cell) for cell in row):
            if len(row) > 2:
                raise InkError("the table needs a header that names its columns, such as stroke,x,y,t")
            return delimiter, {"x": 0, "y": 1}, [], 0
    raise InkError("not an ink format that inkrec reads, nor a table with columns named x and y")


def _inks(cells: dict[str, list[str]], lines: Array, in_seconds: bool) -> Iterator[Record]:
    if not len(lines):
        return iter(())
    channels = {name: _numbers(cells[name], lines) for name in ("x", "y")}
    if all(cells.get("time", [""])):
        channels["t"] = _times(cells["time"], lines, in_seconds)
    if all(cells.get("pressure", [""])):
        channels["pressure"] = _numbers(cells["pressure"], lines)
    presses, down = _events(cells) or (lines < 0, _pen_down(cells, lines))
    index = cells.get("index")
    if index and len(index) > 1 and len(set(index)) == len(index):  # it counts rows
        index = None
    stroke_names, record_names = cells.get("stroke") or index, cells.get("record")
    if down is None and not stroke_names and "pressure" in channels and channels["pressure"].any():
        down = channels["pressure"] > 0
    # Where no column tells strokes apart, a blank line does.
    starts = _changes(stroke_names) if stroke_names else np.diff(lines, prepend=0) > 1 if down is None else lines < 0
    starts |= presses
    records = np.split(np.arange(len(lines)), np.flatnonzero(_changes(record_names)) if record_names else [])

    def strokes(rows: Array) -> Iterator[Stroke | None]:
        breaks = np.flatnonzero(starts[rows])
        limits.check_ink(len(breaks), len(rows))
        for part in np.split(rows, breaks):
            for span in [slice(None)] if down is None else runs(down[part]):
                yield stroke(**{name: values[part[span]] for name, values in channels.items()})

    return pages("record", records, lambda rows: Ink(collect(strokes(rows))))


def _changes(names: list[str]) -> Array:
    """Where a new name begins. An empty cell continues the name above it."""
    changes = np.zeros(len(names), bool)
    previous = names[0]
    for row, name in enumerate(names):
        if name and name != previous:
            changes[row], previous = True, name
    return changes


def _events(cells: dict[str, list[str]]) -> tuple[Array, Array] | None:
    """From a log of down, move and up events: the rows that press the pen, and the rows that are ink."""
    for name in ("event", "down"):
        words = [cell.lower() for cell in cells.get(name, ())]
        matches = {word: EVENT.fullmatch(word) for word in set(words)}
        kinds = {word: match.lastindex or 0 for word, match in matches.items() if match}  # move 0, down 1, up 2
        if not {0, 1} <= set(kinds.values()):  # with no moves, "down" and "up" are states
            continue
        events = np.array([kinds.get(word, -1) for word in words])
        latest = events[np.maximum.accumulate(np.where(events > 0, np.arange(len(events)), 0))]
        was_down = np.append(False, latest[:-1] == 1)
        return events == 1, (events == 1) | was_down
    return None


def _pen_down(cells: dict[str, list[str]], lines: Array) -> Array | None:
    for name in ("down", "up"):
        states = [STATES.get(cell.lower().removesuffix(".0")) for cell in cells.get(name, ())]
        if states and None not in states:
            return np.array(states) == (name == "down")
        if any(state is not None for state in states):
            row = states.index(None)
            raise InkError(f"line {lines[row]}: the pen state {cells[name][row][:40]!r} is neither 0 nor 1")
    return None


def _times(cells: list[str], lines: Array, in_seconds: bool) -> Array:
    if ":" not in cells[0]:
        times = _numbers(cells, lines)
        is_unix_time = 1e9 < times[0] < 4e9 and len(times) > 1 and np.median(np.diff(times)) < 0.5
        return times * (1000 if in_seconds or (is_unix_time and (times % 1).any()) else 1)
    try:
        moments = [datetime.fromisoformat(cell) for cell in cells]
    except ValueError:
        raise InkError("a time is neither a number nor an ISO 8601 date and time") from None
    return np.array([moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000 for moment in moments])


def _numbers(cells: list[str], lines: Array) -> Array:
    """A column as spreadsheets spell it: with a decimal point or comma, and perhaps grouped digits."""
    try:
        return numbers(cells)
    except InkError:
        cells = [re.sub(r"[\s'’]", "", cell).replace("−", "-") for cell in cells]
    readings = []
    for group, point in (",.", ".,"):
        pattern = re.compile(rf"[-+]?(\d*|[1-9]\d{{0,2}}(\{group}\d{{3}})+)(\{point}\d*)?([eE][-+]?\d+)?")
        fault = next((row for row, cell in enumerate(cells) if not pattern.fullmatch(cell)), len(cells))
        readings.append((fault, [cell.replace(group, "").replace(point, ".") for cell in cells[:fault]]))
    fault, plain = max(readings, key=lambda reading: reading[0])
    if fault < len(cells):
        raise InkError(f"line {lines[fault]}: {cells[fault][:40]!r} is not a number")
    if readings[0][0] == readings[1][0] and readings[0][1] != readings[1][1]:
        row = next(row for row, cell in enumerate(cells) if "," in cell)
        raise InkError(f"line {lines[row]}: the comma in {cells[row]!r} is ambiguous; save with decimal points")
    values = []
    for line, cell in zip(lines, plain, strict=True):
        with located(f"line {line}"):
            values.append(number(cell or None))
    return np.array(values)
