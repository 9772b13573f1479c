"""What a job does to batches of documents."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import pyarrow as pa

from miner.formats.base import ReadOptions
from miner.formats.reading import read_corpus
from miner.syntax.batch import Batch
from udfs.layout import Shard

Rows = tuple[str, list[Any] | pa.Table]  # a table's name, and rows as tuples, dictionaries or a table


@dataclass(frozen=True)
class Work(ABC):
    reading: ReadOptions
    lists_problems: ClassVar[bool] = True

    @abstractmethod
    def schemas(self) -> dict[str, pa.Schema]:
        """The tables that tasks write, besides `problems`."""

    def batches(self, shard: Shard) -> Iterator[Batch]:
        return read_corpus(shard.files, self.reading)

    @abstractmethod
    def rows(self, batches: Iterable[Batch]) -> Iterator[Rows]:
        """Each batch must be done with before the next is taken."""

    def settings(self) -> dict[str, Any]:
        """All that affects a shard's rows, as JSON."""
        return self.reading.settings()
