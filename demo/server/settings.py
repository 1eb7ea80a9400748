"""What the person who started the server chose."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Settings:
    domain: str = "math"  # where the pad starts, and what a request that names none gets
    options: Mapping[str, Any] = field(default_factory=dict)

    def options_for(self, domain: str) -> Mapping[str, Any]:
        """A grammar, model or alphabet fits one domain only."""
        return self.options if domain == self.domain else {}
