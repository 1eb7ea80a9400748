"""What `inkrec train` hands to a domain's trainer."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Job:
    domain: str
    data: tuple[Path, ...]
    out: Path  # the model's folder; a checkpoint found there is resumed
    classifier: str = "network"
    seed: int = 0
    steps: int | None = None  # the trainer's own default if None
    compile: bool = False  # use torch.compile, which needs a C++ compiler
