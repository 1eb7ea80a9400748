"""Models as versioned files of plain arrays."""

import io
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from inkrec.files import write_atomically
from inkrec.ink import Array, InkError

VERSION = 1

Model = TypeVar("Model")


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """Floats are stored at half precision."""
    stored: dict[str, Any] = {name: np.asarray(values) for name, values in arrays.items()}
    stored = {
        name: values.astype(np.float16) if values.dtype.kind == "f" else values for name, values in stored.items()
    }
    buffer = io.BytesIO()
    np.savez_compressed(buffer, version=VERSION, **stored)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, buffer.getvalue())


def load_arrays(path: Path, build: Callable[[dict[str, Array]], Model]) -> Model:
    """What `build` makes of the file's arrays, with floats at single precision."""
    if not path.is_file():
        raise InkError(f"{path.parent}: no {path.name} here; `inkrec train` writes it")
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            if (version := int(stored["version"])) <= VERSION:
                return build({name: _widened(values) for name, values in stored.items()})
    except (KeyError, ValueError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InkError(f"{path}: not a model that inkrec wrote, or damaged") from None
    raise InkError(f"{path}: model version {version} needs a newer inkrec")


def flatten(**parts: Any) -> dict[str, Array]:
    """The fields of dataclasses, as `part.field`."""
    return {f"{name}.{field.name}": getattr(part, field.name) for name, part in parts.items() for field in fields(part)}


def restore(arrays: Mapping[str, Array], name: str, kind: Any) -> Any:
    """One of the parts that `flatten` was given."""
    return kind(*(arrays[f"{name}.{field.name}"] for field in fields(kind)))


def _widened(values: Array) -> Array:
    return values.astype(np.float32) if values.dtype.kind == "f" else values
