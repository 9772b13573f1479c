"""What a job does to batches of documents."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any

import pyarrow as pa

from miner.formats.base import ReadOptions
from miner.syntax.batch import Batch

Rows = tuple[str, list[Any]]  # a table's name, and rows as tuples or dictionaries


@dataclass(frozen=True)
class Work(ABC):
    reading: ReadOptions

    @abstractmethod
    def schemas(self) -> dict[str, pa.Schema]:
        """The tables that tasks write, besides `problems`."""

    @abstractmethod
    def rows(self, batches: Iterable[Batch]) -> Iterator[Rows]:
        """Each batch must be done with before the next is taken."""

    def settings(self) -> dict[str, Any]:
        """All that affects the tables, as JSON."""
        chosen = asdict(self.reading).items()
        return {name: ",".join(value) if isinstance(value, tuple) else value for name, value in chosen if name != "gpu"}
