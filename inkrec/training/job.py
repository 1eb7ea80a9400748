"""What `inkrec train` hands to a domain's trainer."""

import hashlib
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

    def fingerprint(self) -> str:
        """Equal for runs that may resume each other."""
        digest = hashlib.sha256(f"{self.domain} {self.seed}".encode())
        for path in self.data:
            for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
                digest.update(file.read_bytes())
        return digest.hexdigest()
