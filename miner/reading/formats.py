"""Reading a source, whatever its format."""

from collections.abc import Iterator
from dataclasses import dataclass

from miner.errors import UnreadableError
from miner.reading.batch import Batch, Document, source_name
from miner.reading.gigaword import read_gigaword
from miner.reading.streams import Source, opened


@dataclass(frozen=True)
class Reading:
    """Every choice that affects what is read."""

    include_sources: tuple[str, ...] = ()
    exclude_sources: tuple[str, ...] = ()
    include_types: tuple[str, ...] = ()
    exclude_types: tuple[str, ...] = ()

    def wants(self, document: Document) -> bool:
        source, kind = source_name(document.source or ""), (document.type or "").lower()
        return (
            source in (self.include_sources or (source,))
            and kind in (self.include_types or (kind,))
            and source not in self.exclude_sources
            and kind not in self.exclude_types
        )


def read_source(source: Source, reading: Reading) -> Iterator[Batch]:
    """Raises UnreadableError, after the batches before the fault, if the file cannot be read whole."""
    filtered = reading.include_sources or reading.exclude_sources or reading.include_types or reading.exclude_types
    with opened(source) as stream:
        empty = True
        for batch in read_gigaword(stream):
            empty = False
            for document in batch.documents if filtered else ():
                document.skipped |= not reading.wants(document)
            yield batch
    if empty:
        raise UnreadableError(f"{source.name} holds no Annotated Gigaword document: leave it out.")
