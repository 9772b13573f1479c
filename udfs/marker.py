"""What a finished shard leaves to say how its parts were made."""

from dataclasses import dataclass, field
from typing import Any

from miner import errors


@dataclass
class Marker:
    shard: str  # its label
    input: str  # its identity
    settings: str  # their digest, which covers the code
    parser: str = "auto"  # "auto" if the run needed none
    counts: dict[str, int] = field(default_factory=dict)
    sizes: dict[str, int | None] = field(default_factory=dict)  # of each table's part; the first release noted none
    unreadable: list[str] = field(default_factory=list)  # why it has to be done again
    not_corpus: list[str] = field(default_factory=list)
    seconds: float = 0.0

    def as_json(self) -> dict[str, Any]:
        return {
            "shard": self.shard,
            "input": self.input,
            "settings": self.settings,
            "parser": self.parser,
            "counts": self.counts,
            errors.UNREADABLE: self.unreadable,
            errors.NOT_CORPUS: self.not_corpus,
            "tables": list(self.sizes),
            "sizes": self.sizes,
            "seconds": self.seconds,
        }

    @classmethod
    def of_json(cls, stored: Any) -> "Marker | None":
        """None for anything of another shape."""
        try:
            return cls(
                str(stored["shard"]),
                str(stored["input"]),
                str(stored["settings"]),
                str(stored.get("parser", "auto")),
                {name: int(count) for name, count in stored["counts"].items()},
                {table: stored.get("sizes", {}).get(table) for table in map(str, stored["tables"])},
                list(map(str, stored[errors.UNREADABLE])),
                list(map(str, stored[errors.NOT_CORPUS])),
                float(stored["seconds"]),
            )
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
            return None
